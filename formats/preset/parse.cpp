// Reads what a shader declares about itself.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/preset/preset.hpp"

namespace flipbook::core {
namespace {

struct ShaderLine {
  std::string code;
  std::string comment;  // after `//`
};

std::vector<ShaderLine> split_shader(std::string_view text) {
  enum class In { code, line_comment, block_comment } in = In::code;
  std::vector<ShaderLine> lines(1);
  const auto take = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  take("\xef\xbb\xbf");
  while (!text.empty()) {
    if (take("\r\n") || take("\n") || take("\r")) {
      lines.emplace_back();
      if (in == In::line_comment) in = In::code;
    } else if (in == In::code && take("//")) {
      in = In::line_comment;
    } else if (in == In::code && take("/*")) {
      in = In::block_comment;
    } else if ((in == In::block_comment && take("*/")) || (in == In::code && take("\xc2\xa0"))) {
      in = In::code;
      lines.back().code += ' ';  // also for the no-break space of code pasted from a web page
    } else {
      if (in == In::code) lines.back().code += text.front();
      if (in == In::line_comment) lines.back().comment += text.front();
      text.remove_prefix(1);
    }
  }
  return lines;
}

// Words, numbers and single marks, one at a time.
class ShaderWords {
 public:
  explicit ShaderWords(std::string_view code) : rest_(trim(code)) {}

  bool done() const { return rest_.empty(); }

  std::string_view next() {
    const std::size_t length = std::max<std::size_t>(rest_.find_first_of(" \t#=(),;[]"), 1);
    const std::string_view word = rest_.substr(0, length);
    rest_ = trim(rest_.substr(word.size()));
    return word;
  }

  bool take(std::string_view word) {
    ShaderWords ahead = *this;
    if (ahead.next() != word) return false;
    *this = ahead;
    return true;
  }

 private:
  std::string_view rest_;
};

std::optional<float> glsl_number(std::string_view word) {
  if (word.ends_with('f') || word.ends_with('F')) word.remove_suffix(1);
  const auto number = parse_number(word);
  return number ? std::optional(static_cast<float>(*number)) : std::nullopt;
}

// `8.0`, `vec2(1, 2)` or `vec4(0.5)`.
std::optional<Uniform> glsl_value(ShaderWords& words, std::string_view type, std::size_t count) {
  const bool wrapped = words.take(type) && words.take("(");
  if (!wrapped && count > 1) return {};
  Uniform value{};
  std::size_t given = 0;
  do {
    const auto number = glsl_number(words.next());
    if (!number || given == count) return {};
    value[given++] = *number;
  } while (wrapped && words.take(","));
  if ((wrapped && !words.take(")")) || (given != 1 && given != count)) return {};
  std::fill(value.begin() + given, value.begin() + count, value[0]);
  return value;
}

// What follows `uniform`.
Status add_param(ShaderWords& words, std::string_view doc, Preset& preset) {
  const std::string_view type = words.next();
  const std::size_t count = type == "float" ? 1 : type == "vec2" ? 2 : type == "vec4" ? 4 : 0;
  if (count == 0) {
    return Error{.message = fmt::format(
                     "a param is a float, a vec2 or a vec4 (a colour), not \"{}\"", type)};
  }
  using Type = PresetParam::Type;
  PresetParam param{.name = std::string(words.next()),
                    .type = count == 1 ? Type::number : (count == 2 ? Type::point : Type::color),
                    .doc = std::string(trim(doc))};
  const auto initial = words.take("=") ? glsl_value(words, type, count) : Uniform{};
  if (!initial || !words.take(";")) {
    return Error{.message = fmt::format("write the param \"{0}\" on one line with plain numbers, "
                                        "as in \"uniform {1} {0} = {2};\"",
                                        param.name, type,
                                        count == 1 ? "0.5" : fmt::format("{}(0.5)", type))};
  }
  param.initial = *initial;
  preset.params.push_back(std::move(param));
  return {};
}

Status read_params(const ShaderLine& line, Preset& preset) {
  for (ShaderWords words(line.code); !words.done();) {
    const std::string_view word = words.next();
    if (word == "vec4" && words.take("before_blur")) preset.has_before_blur = true;
    if (word != "uniform") continue;
    if (Status added = add_param(words, line.comment, preset); !added) return added;
  }
  return {};
}

Status read_pragma(const ShaderLine& line, Preset& preset) {
  ShaderWords words(line.code);
  if (!words.take("#") || !words.take("pragma")) return {};
  const std::string_view pragma = words.next();
  if (pragma == "local") preset.is_local = true;
  if (pragma != "blur" && pragma != "spill") return {};
  const std::string_view name = words.next();
  const auto param = std::ranges::find(preset.params, name, &PresetParam::name);
  if (param == preset.params.end() || param->type != PresetParam::Type::number) {
    return Error{.message = fmt::format(
                     "\"#pragma {}\" needs the name of a float param, not \"{}\"", pragma, name)};
  }
  (pragma == "blur" ? preset.blur_param : preset.spill_param) = param - preset.params.begin();
  return {};
}

}  // namespace

Result<std::shared_ptr<const Preset>> parse_preset(std::string name, std::string file,
                                                   std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    return Error{.file = file, .message = "the file is not UTF-8 text; save it as UTF-8"};
  }
  Preset preset{.name = std::move(name), .file = std::move(file)};
  const std::vector<ShaderLine> lines = split_shader(text);
  for (const auto read : {read_params, read_pragma}) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (const Status status = read(lines[i], preset); !status) {
        return Error{ErrorCode::invalid, preset.file, fmt::format("line {}", i + 1),
                     status.error().message};
      }
    }
  }
  for (const ShaderLine& line : lines) {
    // The renderer supplies the version; a file may have one to please an editor.
    ShaderWords words(line.code);
    if (!words.take("#") || !words.take("version")) preset.source += line.code;
    preset.source += '\n';
  }
  preset.hash = std::hash<std::string>()(preset.source);
  return std::make_shared<const Preset>(std::move(preset));
}

}  // namespace flipbook::core
