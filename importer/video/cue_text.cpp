#include "importer/video/cue_text.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <gumbo.h>

#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view alphanumerics =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
constexpr std::string_view hard_space = "\u00A0";
constexpr std::size_t ass_event_fields = 9;  // of which the text is the last

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Something in angle brackets.
struct CueTag {
  std::string_view whole;
  std::string_view spelling;  // of its name
  std::string name;           // in lower case
  std::string_view rest;      // classes, attributes or more words
  bool closing = false;
};

std::optional<CueTag> tag_at(std::string_view text) {
  if (!text.starts_with('<')) return std::nullopt;
  const std::size_t end = text.find_first_of("<>\n", 1);
  if (end == std::string_view::npos || text[end] != '>') return std::nullopt;
  CueTag tag{.whole = text.substr(0, end + 1)};
  std::string_view inside = trim(text.substr(1, end - 1));
  tag.closing = inside.starts_with('/');
  if (tag.closing) inside = trim(inside.substr(1));
  tag.spelling = inside.substr(0, inside.find_first_not_of(alphanumerics));
  tag.name = to_lower(tag.spelling);
  tag.rest = trim(inside.substr(tag.spelling.size()));
  return tag;
}

// Tells the tags of one cue from words in brackets, such as a key's name or a sound.
class TagJudge {
 public:
  TagJudge(std::string_view cue, bool webvtt) : webvtt_(webvtt) {
    for (; !cue.empty(); cue.remove_prefix(1)) {
      if (const auto tag = tag_at(cue)) (tag->closing ? closed_ : opened_).insert(tag->name);
    }
  }

  bool is_markup(const CueTag& tag) const {
    if (tag.name.empty()) return false;
    if (is_timestamp(tag)) return true;
    const bool annotated = tag.name == "v" || tag.name == "lang";
    const bool well_formed = annotated || tag.rest.empty() || tag.rest == "/" ||
                             tag.rest.starts_with('.') || tag.rest.find('=') != std::string::npos;
    if (!well_formed) return false;
    if (opened_.contains(tag.name) && closed_.contains(tag.name)) return true;
    const bool known = is_among(tag.name, {"b", "i", "u", "s", "font", "br"}) ||
                       (webvtt_ && is_among(tag.name, {"c", "v", "lang", "ruby", "rt", "rp"}));
    const bool is_key = tag.whole.size() == 3 && tag.spelling != tag.name;  // as in "Press <B>"
    return known && !is_key && tag.whole[1] != ' ';
  }

 private:
  static bool is_timestamp(const CueTag& tag) {
    const std::string_view inside = tag.whole.substr(1, tag.whole.size() - 2);
    return inside.find_first_not_of("0123456789:.") == std::string_view::npos &&
           tag.rest.starts_with(':') && inside.rfind('.') + 4 == inside.size();
  }

  bool webvtt_;
  std::set<std::string> opened_;
  std::set<std::string> closed_;
};

// What SRT borrows from other formats: {\an8}, {y:i}, and {i} where {/i} follows.
class BraceJudge {
 public:
  explicit BraceJudge(std::string_view cue) : unclosed_(cue.size() - (cue.rfind('}') + 1)) {
    for (const char letter : {'b', 'i', 'u'}) {
      if (cue.find(std::string{'{', '/', letter, '}'}) != std::string_view::npos) paired_ += letter;
    }
  }

  // `text` is the rest of the cue. 0 when it does not start with markup.
  std::size_t markup_length(std::string_view text) const {
    if (!text.starts_with('{') || text.size() <= unclosed_ || text.size() < 3) return 0;
    const auto is_in = [](std::string_view set, char c) { return set.find(c) != set.npos; };
    const std::string_view style = text.substr(text[1] == '/' ? 2 : 1, 2);
    const bool markup = text[1] == '\\' || (is_in("CcFfoPSsYy", text[1]) && text[2] == ':') ||
                        (is_in(paired_, style[0]) && style.ends_with('}'));
    return markup ? text.find('}') + 1 : 0;
  }

 private:
  std::size_t unclosed_;  // how much of the cue's end has no closing brace
  std::string paired_;
};

// The "&eacute;" or "&#233;" that `text` starts with, and the character after it if that is "=".
std::string_view reference_at(std::string_view text) {
  const std::size_t name = text.starts_with("&#") ? 2 : 1;
  const std::size_t end = std::min(text.find_first_not_of(alphanumerics, name), text.size());
  return text.substr(
      0, end + (text.substr(end).starts_with(';') || text.substr(end).starts_with('=')));
}

// It is read as an attribute's value, where the "&sect" of "?a=1&section=2" is no reference.
std::string resolve_reference(std::string_view reference) {
  constexpr std::size_t longest_numeric = 11;  // Gumbo does not check for overflow
  const bool overlong =
      reference.size() > longest_numeric - (to_lower(reference.substr(0, 3)) == "&#x");
  if (reference.size() < 3 || (reference[1] == '#' && overlong)) return std::string(reference);
  const std::string page = "<html a=\"" + std::string(reference) + "\">";
  GumboOutput* parsed = gumbo_parse(page.c_str());
  std::string text = gumbo_get_attribute(&parsed->root->v.element.attributes, "a")->value;
  gumbo_destroy_output(&kGumboDefaultOptions, parsed);
  return text;
}

// The number of the last such override in `block`: 1 for \p1, and nothing for \pos.
std::optional<double> ass_override(std::string_view block, char name) {
  std::optional<double> value;
  const std::vector<std::string_view> overrides = split_fields(block, '\\');
  for (const std::string_view entry : std::span(overrides).subspan(1)) {
    if (!entry.starts_with(name)) continue;
    if (const auto number = parse_number(trim(entry.substr(1)))) value = number;
  }
  return value;
}

}  // namespace

std::string plain_cue(std::string_view cue, bool webvtt) {
  const TagJudge tags(cue, webvtt);
  const BraceJudge braces(cue);
  std::string text;
  bool in_reading = false;  // of ruby, which would run into the words that it explains
  while (!cue.empty()) {
    std::size_t length = 1;
    std::string words(1, cue.front());
    if (const auto tag = tag_at(cue); tag && tags.is_markup(*tag)) {
      if (is_among(tag->name, {"rt", "rp", "ruby"}))
        in_reading = !tag->closing && tag->name != "ruby";
      length = tag->whole.size();
      words = tag->name == "br" ? "\n" : "";
    } else if (webvtt && cue.starts_with('&')) {
      length = reference_at(cue).size();
      words = resolve_reference(cue.substr(0, length));
    } else if (const std::size_t markup = webvtt ? 0 : braces.markup_length(cue); markup > 0) {
      length = markup;
      words.clear();
    }
    if (!in_reading) text += words;
    cue.remove_prefix(length);
  }
  return tidy_lines(text);
}

std::string plain_ass(std::string_view cue, AssKind kind) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"\\N", "\n"}, {"\\h", hard_space}, {"\\{", "{"},
      {"\\}", "}"},  {"\\\u2060", "\\"},  {"{}", ""}};
  const bool script = kind != AssKind::decoded;
  const std::size_t unclosed = cue.size() - (cue.rfind('}') + 1);
  bool unwrapped = kind == AssKind::unwrapped_script;
  bool drawing = false;
  std::string text;
  while (!cue.empty()) {
    std::size_t length = 1;
    std::string_view words = cue.substr(0, 1);
    const auto* escape = std::ranges::find_if(
        escapes, [&](const auto& known) { return cue.starts_with(known.first); });
    if (escape != std::end(escapes)) {
      length = escape->first.size();
      words = escape->second;
    } else if (cue.starts_with(script ? "{" : "{\\") && cue.size() > unclosed) {
      length = cue.find('}') + 1;
      words = "";
      const std::string_view block = cue.substr(1, length - 2);
      if (const auto scale = ass_override(block, 'p')) drawing = *scale > 0;
      if (const auto wrapping = ass_override(block, 'q')) unwrapped = *wrapping == 2;
    } else if (script && cue.starts_with("\\n")) {
      length = 2;
      words = unwrapped ? "\n" : " ";
    }
    if (!drawing) text += words;
    cue.remove_prefix(length);
  }
  return tidy_lines(text);
}

std::string plain_ass_event(std::string_view event, AssKind kind) {
  return plain_ass(split_fields(event, ',', ass_event_fields).back(), kind);
}

std::string tidy_lines(std::string_view text) {
  std::string tidy;
  for (std::string_view line : split_lines(text)) {
    // Hard spaces at either end only place a line.
    for (line = trim(line); line.starts_with(hard_space);)
      line = trim(line.substr(hard_space.size()));
    while (line.ends_with(hard_space)) line = trim(line.substr(0, line.size() - hard_space.size()));
    if (!line.empty()) tidy.append(tidy.empty() ? "" : "\n").append(line);
  }
  return tidy;
}

}  // namespace flipbook::core::importer
