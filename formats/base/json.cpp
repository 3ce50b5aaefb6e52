#include "formats/base/json.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/base/limits.hpp"

namespace flipbook::core {
namespace {

// Builds a Json from the parser's events, and stops at the first fault.
class JsonBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(std::string_view text, const std::string& file, RepeatedFields repeated)
      : text_(text), file_(file), repeated_(repeated) {}

  Result<Json> take() {
    if (fault_) return *fault_;
    return std::move(root_);
  }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(true); }
  bool start_array(std::size_t /*size*/) override { return open(false); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    Open& parent = open_.back();
    parent.fields.emplace_back(name, Json());
    if (repeated_ == RepeatedFields::keep || parent.names.insert(name).second) return true;
    fault_ = Error{ErrorCode::invalid, file_, path(), "this field is written twice; keep one"};
    return false;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const nlohmann::json::exception& cause) override {
    const std::string_view before = text_.substr(0, std::max<std::size_t>(read, 1) - 1);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    fault_ = Error{ErrorCode::invalid, file_,
                   fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                               std::ranges::count_if(line, starts_character) + 1),
                   explain(cause.what(), before)};
    return false;
  }

 private:
  struct Open {
    bool is_object = false;
    Json::Array items;
    Json::Object fields;
    std::unordered_set<std::string> names;
  };

  // The parser's own sentence, or a plainer one for the mistakes that people make most.
  std::string explain(std::string_view what, std::string_view before) const {
    const std::string_view rest = text_.substr(before.size());
    if (what.find("UTF-8") != std::string_view::npos ||
        text_.find('\0') != std::string_view::npos) {
      return "the file is not UTF-8 text; save it as UTF-8";
    }
    if (text_.find_first_not_of(" \t\r\n") == std::string_view::npos) return "the file is empty";
    if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with('\'')) {
      return "JSON needs straight double quotes (\")";
    }
    if (rest.starts_with("\u00A0")) return "this is a no-break space; type a plain one";
    const std::size_t last = before.find_last_not_of(" \t\r\n");
    if ((rest.starts_with('}') || rest.starts_with(']')) && last != std::string_view::npos &&
        before[last] == ',') {
      return fmt::format("JSON allows no comma before '{}'", rest[0]);
    }
    if (what.find("after backslash") != std::string_view::npos) {
      return R"(a backslash in JSON is written \\; in a path, write /)";
    }
    const std::size_t dash = what.find(" - ");
    what.remove_prefix(dash != std::string_view::npos ? dash + 3 : what.find(' ') + 1);
    return fmt::format("invalid JSON: {}", what.substr(0, what.find("; last read")));
  }

  std::string path() const {
    std::string text;
    for (const Open& parent : open_) {
      text += parent.is_object ? (text.empty() ? "" : ".") + parent.fields.back().first
                               : fmt::format("[{}]", parent.items.size());
    }
    return text;
  }

  bool add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().is_object) {
      open_.back().fields.back().second = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  bool open(bool is_object) {
    if (open_.size() == max_json_depth) {
      fault_ = Error{ErrorCode::limit, file_, "",
                     fmt::format("nesting is deeper than the limit of {}", max_json_depth)};
      return false;
    }
    open_.push_back({is_object});
    return true;
  }

  bool close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    return add(done.is_object ? Json(std::move(done.fields)) : Json(std::move(done.items)));
  }

  std::string_view text_;
  const std::string& file_;
  RepeatedFields repeated_;
  std::vector<Open> open_;
  Json root_;
  std::optional<Error> fault_;
};

std::string json_quote(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

bool Json::operator==(const Json& other) const {
  return value_ == other.value_;
}

const Json* Json::find(std::string_view key) const {
  const Object* fields = object();
  if (fields == nullptr) return nullptr;
  const auto found = std::ranges::find(*fields, key, &Object::value_type::first);
  return found == fields->end() ? nullptr : &found->second;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json absent;
  const Json* found = find(key);
  return found != nullptr ? *found : absent;
}

std::span<const Json::Object::value_type> Json::fields() const {
  return object() ? *object() : std::span<const Object::value_type>();
}

void Json::set(std::string_view key, Json value) {
  Object& fields = object() ? std::get<Object>(value_) : value_.emplace<Object>();
  const auto found = std::ranges::find(fields, key, &Object::value_type::first);
  if (found == fields.end()) {
    fields.emplace_back(key, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

void Json::erase(std::string_view key) {
  if (auto* fields = std::get_if<Object>(&value_)) {
    std::erase_if(*fields, [&](const auto& field) { return field.first == key; });
  }
}

Result<Json> parse_json(std::string_view text, const std::string& file, RepeatedFields repeated) {
  if (text.size() > max_json_bytes) {
    return Error{
        ErrorCode::limit, file, "",
        fmt::format("the text is larger than the limit of {} MiB", max_json_bytes / mebibyte)};
  }
  // The parser would skip the mark too, but it must not count as a column.
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  JsonBuilder builder(text, file, repeated);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take();
}

Result<Json> read_json(const FileSource& files, const std::string& path, RepeatedFields repeated) {
  Bytes bytes;
  if (const Status read = read_file(files, path, max_json_bytes, bytes); !read) return read.error();
  return parse_json(as_letters(bytes), path, repeated);
}

void append_json_line(const Json& json, bool spaced, std::string& out) {
  const char* separator = "";
  if (const auto* items = json.array()) {
    out += '[';
    for (const Json& item : *items) {
      out += std::exchange(separator, spaced ? ", " : ",");
      append_json_line(item, spaced, out);
    }
    out += ']';
  } else if (const auto* fields = json.object()) {
    const bool padded = spaced && !fields->empty();
    out += padded ? "{ " : "{";
    for (const auto& [name, value] : *fields) {
      out += std::exchange(separator, spaced ? ", " : ",");
      out += json_quote(name) + (spaced ? ": " : ":");
      append_json_line(value, spaced, out);
    }
    out += padded ? " }" : "}";
  } else if (const auto* text = json.string()) {
    out += json_quote(*text);
  } else if (const auto* number = json.number(); number && std::isfinite(*number)) {
    out += fmt::format("{}", *number);
  } else if (const auto* flag = json.boolean()) {
    out += *flag ? "true" : "false";
  } else {
    out += "null";
  }
}

std::string format_json_line(const Json& json) {
  std::string text;
  append_json_line(json, false, text);
  return text;
}

}  // namespace flipbook::core
