#include "formats/markup.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pseudo.hpp"

namespace flipbook::core {
namespace {

// Those from `color` on take a value, and those from `img` on have no closing tag.
enum class TagKind { b, i, u, color, size, font, img, pause };
constexpr std::array<std::string_view, 8> tag_names{"b",    "i",    "u",   "color",
                                                    "size", "font", "img", "pause"};
constexpr double largest_size = 4096;  // as a style's
constexpr double longest_pause_ms = 60'000;

constexpr std::string_view markup_blanks = " \t\r\n";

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

// A placeholder that stands alone has none; its value may.
bool has_words(std::string_view text) {
  return !text.empty() && !(text[0] == '{' && bracketed(text) == text && is_placeholder(text));
}

// A few letters to know a place by.
std::string_view opening_of(std::string_view rest) {
  std::size_t end = std::min({rest.size(), rest.find('\n'), std::size_t{16}});
  while (end < rest.size() && (rest[end] & 0xc0) == 0x80) ++end;
  return rest.substr(0, end);
}

class MarkupParser {
 public:
  MarkupParser(std::string_view source, bool reads_tags, bool in_pseudo)
      : rest_(source), reads_tags_(reads_tags), in_pseudo_(in_pseudo && has_words(source)) {}

  Result<Markup> run() && {
    // A line end at the very end adds no line, but would with a bracket after it.
    const std::string_view tail =
        in_pseudo_ ? rest_.substr(rest_.find_last_not_of("\r\n") + 1) : "";
    rest_.remove_suffix(tail.size());
    if (in_pseudo_) add("[");
    if (const Status read = read_words(); !read) return read.error();
    if (in_pseudo_) add("]");
    out_.text += tail;
    return std::move(out_);
  }

 private:
  using Kind = Markup::Placeholder::Kind;

  struct OpenTag {
    std::string_view typed, name;
    TextRun outer;  // the look to go back to
  };
  // The whole text, or a form of a plural. What opens in one closes in it.
  struct Scope {
    std::size_t depth = 0;       // of plurals
    std::size_t plural = 0;      // the innermost, among the placeholders
    std::size_t outer_tags = 0;  // that were open as it began
    // Of [[ and of {{. One may be answered by ]] or }}, which is then one character too.
    std::array<std::size_t, 2> unanswered_escapes{};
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

  // Up to the end of the text, or to the brace that ends a form.
  Status read_words() {
    while (!rest_.empty() && !is_at_end_of_form()) {
      if (Status read = read_next(); !read) return read;
    }
    if (open_.size() == scope_.outer_tags) return {};
    return refuse(scope_.depth > 0 ? "{} is not closed within its form; end it with [/{}]"
                                   : "{} is never closed; end it with [/{}]",
                  open_.back().typed, open_.back().name);
  }

  bool is_at_end_of_form() const {
    return scope_.depth > 0 && rest_[0] == '}' &&
           !(scope_.unanswered_escapes[1] > 0 && rest_.starts_with("}}"));
  }

  Status read_next() {
    const char first = rest_[0];
    const bool opens = first == '{' || (first == '[' && reads_tags_);
    const bool is_doubled = rest_.size() > 1 && rest_[1] == first;
    std::size_t& escapes = scope_.unanswered_escapes[first == '[' || first == ']' ? 0 : 1];
    if (is_doubled && (opens || ((first == ']' || first == '}') && escapes > 0))) {
      opens ? ++escapes : --escapes;
      add(take(2).substr(reads_tags_ ? 1 : 0));
    } else if (opens) {
      return first == '['                      ? read_tag()
             : reads_tags_ || scope_.depth > 0 ? read_braces()
                                               : try_braces();
    } else if (first == '#' && scope_.depth > 0) {
      add_sign(is_doubled ? Kind::number_sign : Kind::number, take(is_doubled ? 2 : 1));
    } else {
      if ((first == ']' || first == '}') && escapes > 0) --escapes;
      const std::string_view words =
          take(rest_.find_first_of(scope_.depth > 0 ? "[]{}#" : "[]{}", 1));
      in_pseudo_ ? add(pseudo_piece(words)) : add(words);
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

  void add_placeholder(Kind kind, std::string_view typed, std::string_view name) {
    const std::size_t at = out_.text.size();
    const auto offset = static_cast<std::size_t>(name.data() - typed.data());
    out_.placeholders.push_back({at, at + typed.size(), at + offset, name.size(), kind});
    add(typed);
  }

  // It stands for the number of the plural that it is in.
  void add_sign(Kind kind, std::string_view typed) {
    const Markup::Placeholder plural = out_.placeholders[scope_.plural];
    const std::size_t at = out_.text.size();
    out_.placeholders.push_back({at, at + typed.size(), plural.name_begin, plural.name_size, kind});
    add(typed);
  }

  // Without markup, a brace that starts nothing is only a brace. No byte is read more often than
  // plurals can nest.
  Status try_braces() {
    const std::string_view from = rest_;
    const std::size_t text = out_.text.size();
    const std::size_t placeholders = out_.placeholders.size();
    const std::size_t forms = out_.forms.size();
    if (read_braces()) return {};
    rest_ = from;
    out_.text.resize(text);
    out_.placeholders.resize(placeholders);
    out_.forms.resize(forms);
    add(take(1));
    return {};
  }

  Status read_braces() {
    const std::string_view braced = bracketed(rest_);
    if (is_placeholder(braced)) {
      const std::string_view name = braced.substr(1, braced.size() - 2);
      if (scope_.depth > 0 && name == out_.name(out_.placeholders[scope_.plural])) {
        add_sign(Kind::number, take(braced.size()));
      } else {
        add_placeholder(Kind::value, take(braced.size()), name);
      }
      return {};
    }
    const std::string_view head = rest_.substr(0, max_markup_tag_bytes);
    const auto fields = split_fields(head.substr(1, head.find_first_of("[]{}", 1) - 1), ',', 3);
    const std::string_view type = fields.size() == 3 ? trim(fields[1]) : "";
    if (type.empty() || trim(fields[0]).empty()) {
      return refuse(
          R"("{}" is not a placeholder such as {{name}} or {{name, plural, other {{#}}}}; )"
          "write {{{{ for a plain brace",
          braced.empty() ? opening_of(rest_) : braced);
    }
    const std::string_view name = trim(fields[0]);
    if (type != "plural")
      return refuse(R"("{}" cannot follow {{{}: only "plural" can)", type, name);
    add_placeholder(Kind::plural, take(fields[0].size() + fields[1].size() + 3), name);
    const Scope outer = scope_;
    Status read = read_forms(name, {outer.depth + 1, out_.placeholders.size() - 1, open_.size()});
    scope_ = outer;
    return read;
  }

  Status read_forms(std::string_view name, const Scope& within) {
    if (within.depth > max_plural_depth) return refuse("plurals nest past the limit of 8 deep");
    const auto refuse_plural = [&](std::string_view fault, std::string_view form = {}) {
      return refuse("the plural of {} {}", name, refuse(fault, form).message);
    };
    std::vector<Markup::Form> forms;
    bool has_other = false;
    for (add(take(rest_.find_first_not_of(markup_blanks))); !rest_.starts_with('}');
         add(take(rest_.find_first_not_of(markup_blanks)))) {
      const std::string_view typed = take(rest_.find_first_of("{}"));
      const std::string_view key = trim(typed);
      if (rest_.empty())
        return refuse_plural("is never closed; end each form with }}, and then it");
      const auto category = std::ranges::find(plural_names, key);
      Markup::Form form;
      if (key.starts_with('=')) form.exact = parse_decimal(key.substr(1));
      if (category != plural_names.end()) {
        form.category = static_cast<Plural>(category - plural_names.begin());
      } else if (!form.exact) {
        return refuse_plural(
            R"(has "{}" where zero, one, two, few, many, other or a number such as =0 should be)",
            opening_of(key));
      }
      if (rest_[0] != '{') return refuse_plural(R"(has no {{words}} after "{}")", key);
      for (const Markup::Form& earlier : forms) {
        if (earlier.category == form.category && earlier.exact == form.exact)
          return refuse_plural(R"(has "{}" twice)", key);
      }
      if (forms.size() == max_plural_forms) return refuse_plural("is past the limit of 32 forms");
      has_other |= key == "other";
      add(typed);
      add(take(1));
      form.begin = out_.text.size();
      scope_ = within;
      if (Status read = read_words(); !read) return read;
      form.end = out_.text.size();
      forms.push_back(form);
      add(take(1));
    }
    if (!has_other) return refuse_plural(R"(has no "other" form, which every plural needs)");
    add(take(1));
    Markup::Placeholder& plural = out_.placeholders[within.plural];
    plural.end = out_.text.size();
    plural.first_form = out_.forms.size();
    plural.form_count = forms.size();
    for (const Markup::Form& form : forms) out_.forms.push_back(form);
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
    if (open_.size() == scope_.outer_tags)
      return refuse("{} is within a form of a plural, but its tag opens outside", typed);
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
  bool reads_tags_;  // else it drops nothing, and cannot fail
  bool in_pseudo_;
  Markup out_;
  TextRun look_;
  std::vector<OpenTag> open_;
  std::size_t tags_ = 0;
  Scope scope_;
};

}  // namespace

std::vector<std::string> Markup::fonts() const {
  std::set<std::string> paths;
  for (const TextRun& run : runs) {
    if (!run.font.empty()) paths.insert(run.font);
  }
  return {paths.begin(), paths.end()};
}

const Markup::Form& Markup::form_for(Placeholder plural, std::string_view number,
                                     std::string_view language) const {
  const std::optional<double> value = parse_decimal(number);
  const Plural category = plural_of(number, language);
  const auto rank = [&](const Form& form) {
    if (form.exact) return form.exact == value ? 3 : 0;
    return form.category == category ? 2 : form.category == Plural::other ? 1 : 0;
  };
  return *std::ranges::max_element(forms_of(plural), {}, rank);
}

Markup parse_markup(std::string_view source, bool in_pseudo) {
  auto parsed = MarkupParser(source, /*reads_tags=*/true, in_pseudo).run();
  if (parsed) return std::move(*parsed);
  Markup plain = as_typed(source, in_pseudo);
  plain.fault = parsed.error().message;
  return plain;
}

Markup as_typed(std::string_view source, bool in_pseudo) {
  return std::move(*MarkupParser(source, /*reads_tags=*/false, in_pseudo).run());
}

}  // namespace flipbook::core
