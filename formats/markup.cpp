#include "formats/markup.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core {
namespace {

// Those from `color` on take a value, and those from `img` on have no closing tag.
enum class TagKind { b, i, u, color, size, font, img, pause };
constexpr std::array<std::string_view, 8> tag_names{"b",    "i",    "u",   "color",
                                                    "size", "font", "img", "pause"};
constexpr double largest_size = 4096;  // as a style's
constexpr double longest_pause_ms = 60'000;

// The tag or placeholder that `rest` starts with, brackets included; empty when it has no end.
std::string_view bracketed(std::string_view rest) {
  const bool is_tag = rest[0] == '[';
  const std::size_t last =
      rest.substr(0, max_markup_tag_bytes).find_first_of(is_tag ? "[]\n" : "[]{}\n", 1);
  const bool ends = last != std::string_view::npos && rest[last] == (is_tag ? ']' : '}');
  return rest.substr(0, ends ? last + 1 : 0);
}

// Commas are kept for what may follow a name.
bool is_placeholder(std::string_view braced) {
  return braced.size() > 2 && braced.find(',') == std::string_view::npos;
}

// A few letters to know a place by.
std::string_view opening_of(std::string_view rest) {
  std::size_t end = std::min({rest.size(), rest.find('\n'), std::size_t{16}});
  while (end < rest.size() && (rest[end] & 0xc0) == 0x80) ++end;
  return rest.substr(0, end);
}

class MarkupParser {
 public:
  explicit MarkupParser(std::string_view source) : rest_(source) {}

  Result<Markup> run() && {
    while (!rest_.empty()) {
      if (const Status read = read_next(); !read) return read.error();
    }
    if (!open_.empty())
      return refuse("{} is never closed; end it with [/{}]", open_.back().typed, open_.back().name);
    return std::move(out_);
  }

 private:
  struct OpenTag {
    std::string_view typed, name;
    TextRun outer;  // the look to go back to
  };

  static Error refuse(std::string_view message, std::string_view first = {},
                      std::string_view second = {}) {
    return {.message = fmt::format(fmt::runtime(message), first, second)};
  }

  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Status read_next() {
    const char first = rest_[0];
    const bool opens = first == '[' || first == '{';
    const bool is_doubled = rest_.size() > 1 && rest_[1] == first;
    std::size_t& escapes = unanswered_escapes_[first == '[' || first == ']' ? 0 : 1];
    if (is_doubled && (opens || ((first == ']' || first == '}') && escapes > 0))) {
      opens ? ++escapes : --escapes;
      add(take(2).substr(1));
    } else if (opens) {
      return first == '[' ? read_tag() : read_placeholder();
    } else {
      if ((first == ']' || first == '}') && escapes > 0) --escapes;
      add(take(rest_.find_first_of("[]{}", 1)));
    }
    return {};
  }

  // It lengthens the last run where it can, so that a pause or an escape parts no letters.
  void add(std::string_view text) {
    const std::size_t begin = out_.text.size();
    out_.text += text;
    if (look_ == TextRun()) return;
    TextRun run = look_;
    run.begin = out_.runs.empty() ? 0 : out_.runs.back().begin;
    run.end = begin;
    if (out_.runs.empty() || out_.runs.back() != run)
      out_.runs.emplace_back(std::move(run)).begin = begin;
    out_.runs.back().end = out_.text.size();
  }

  Status read_placeholder() {
    const std::string_view braced = bracketed(rest_);
    if (!is_placeholder(braced)) {
      return refuse(R"("{}" is not a placeholder such as {{name}}; write {{{{ for a plain brace)",
                    braced.empty() ? opening_of(rest_) : braced);
    }
    out_.placeholders.push_back({out_.text.size(), out_.text.size() + braced.size()});
    add(take(braced.size()));
    return {};
  }

  Status read_tag() {
    if (++tags_ > max_markup_tags) return refuse("the text is past the limit of 100,000 tags");
    const std::string_view typed = take(bracketed(rest_).size());
    if (typed.empty()) {
      return refuse(R"(the tag at "{}" has no ] to end it; write [[ for a plain bracket)",
                    opening_of(rest_));
    }
    const std::string_view inside = typed.substr(1, typed.size() - 2);
    if (inside.starts_with('/')) return close(typed, inside.substr(1));

    const std::string_view name = inside.substr(0, inside.find('='));
    const auto known = std::ranges::find(tag_names, name);
    if (known == tag_names.end()) {
      const std::vector<std::string> names(tag_names.begin() + 3, tag_names.end());
      const std::string advice = did_you_mean(name, names);
      return refuse("unknown tag {}{}", typed,
                    advice.empty() ? "; write [[ for a plain bracket" : advice);
    }
    const auto kind = static_cast<TagKind>(known - tag_names.begin());
    if (kind < TagKind::color && name != inside) return refuse("{} takes no value", typed);
    if (typed == "[img]") {  // as Godot has it
      const std::string_view path = take(rest_.find('['));
      if (rest_.starts_with("[/img]")) return refuse("write [img={}], with no [/img]", path);
    }
    if (kind < TagKind::img) open_.push_back({typed, name, look_});
    if (open_.size() > max_markup_depth) return refuse("tags nest past the limit of 32 deep");
    const Status applied =
        apply(kind, trim(inside.substr(std::min(name.size() + 1, inside.size()))));
    return applied ? applied : refuse("in {}, {}", typed, applied.error().message);
  }

  Status close(std::string_view typed, std::string_view name) {
    if (std::ranges::count(open_, name, &OpenTag::name) == 0)
      return refuse("{} closes no tag", typed);
    if (open_.back().name != name)
      return refuse("{} comes before {} is closed", typed, open_.back().typed);
    look_ = std::move(open_.back().outer);
    open_.pop_back();
    return {};
  }

  Status apply(TagKind kind, std::string_view value) {
    const double number = parse_number(value).value_or(-1);
    switch (kind) {
      case TagKind::color:
        look_.color = parse_color(value);
        return look_.color ? Status() : refuse("a colour must be #rgb, #rrggbb or #rrggbbaa");
      case TagKind::size:
        if (number < 1 || number > largest_size) return refuse("a size must be from 1 to 4096");
        look_.size = number;
        return {};
      case TagKind::font:
        return assign(look_.font, project_path("", value));
      case TagKind::img:
        look_.icon = static_cast<std::uint32_t>(out_.images.size());
        add(icon_mark);
        look_.icon.reset();
        return assign(out_.images.emplace_back(), project_path("", value));
      case TagKind::pause:
        if (number < 0 || number > longest_pause_ms)
          return refuse("a pause must be from 0 to 60000 milliseconds");
        out_.pauses.push_back({out_.text.size(), from_ms(number)});
        return {};
      default:
        (kind == TagKind::b   ? look_.bold
         : kind == TagKind::i ? look_.italic
                              : look_.underline) = true;
        return {};
    }
  }

  std::string_view rest_;
  Markup out_;
  TextRun look_;
  std::vector<OpenTag> open_;
  std::size_t tags_ = 0;
  // Of [[ and of {{. One may be answered by ]] or }}, which is then one character too.
  std::array<std::size_t, 2> unanswered_escapes_{};
};

}  // namespace

std::vector<std::string> Markup::fonts() const {
  std::set<std::string> paths;
  for (const TextRun& run : runs) {
    if (!run.font.empty()) paths.insert(run.font);
  }
  return {paths.begin(), paths.end()};
}

Markup parse_markup(std::string_view source) {
  auto parsed = MarkupParser(source).run();
  if (parsed) return std::move(*parsed);
  Markup plain = as_typed(source);
  plain.fault = parsed.error().message;
  return plain;
}

Markup as_typed(std::string_view source) {
  Markup plain{.text = std::string(source)};
  for (std::size_t at = source.find('{'); at < source.size(); at = source.find('{', at + 1)) {
    const std::string_view rest = source.substr(at);
    const std::string_view braced = bracketed(rest);
    if (is_placeholder(braced)) plain.placeholders.push_back({at, at + braced.size()});
    if (rest.starts_with("{{")) ++at;
  }
  return plain;
}

}  // namespace flipbook::core
