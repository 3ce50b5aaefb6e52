#include "tools/translation/erase_fields.hpp"

#include <algorithm>
#include <vector>

#include "formats/base/json.hpp"

namespace flipbook::core {
namespace {

// Where a field is in the text. The last has no comma, and so 0.
struct FieldExtent {
  std::size_t begin = 0, name_end = 0, end = 0, comma = 0;
};

// Past the comment, the string or else the one byte at `at`.
std::size_t past_piece(std::string_view text, std::size_t at) {
  if (text.substr(at, 2) == "/*") return text.find("*/", at + 2) + 2;
  if (text[at] == '/') return std::min(text.find_first_of("\r\n", at), text.size());
  if (text[at] != '"') return at + 1;
  for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

std::vector<FieldExtent> outer_fields(std::string_view text) {
  std::vector<FieldExtent> fields;
  int depth = 0;
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    next = past_piece(text, at);
    const char first = text[at];
    depth += int(first == '{' || first == '[') - int(first == '}' || first == ']');
    if (depth == 0 || std::string_view("/ \t\r\n").find(first) != std::string_view::npos) continue;
    if (fields.empty() || fields.back().comma > 0) {
      if (first == '"') fields.push_back({at, next});
    } else if (depth == 1 && first == ',') {
      fields.back().comma = at;
    } else {
      fields.back().end = next;
    }
  }
  return fields;
}

}  // namespace

std::string erase_fields(std::string_view text, const std::set<std::string>& names) {
  if (names.empty()) return std::string(text);
  constexpr char gone = '\0';  // which no JSON holds
  std::string marked(text);
  std::size_t last_comma = 0;  // of the fields that stay
  for (const FieldExtent& field : outer_fields(text)) {
    const auto name = parse_json(text.substr(field.begin, field.name_end - field.begin), "");
    if (!name || !names.contains(name->text())) {
      last_comma = field.comma;
      continue;
    }
    if (field.comma > 0) marked[field.comma] = gone;
    std::size_t begin = field.begin;
    // A line that holds nothing else goes with it.
    const std::size_t before = text.find_last_not_of(" \t", begin - 1);
    const char after = text[text.find_first_not_of(", \t", field.end)];
    if (after == '\r' || after == '\n') {
      begin = before + 1;
      if (text[before] == '\n') begin -= text[before - 1] == '\r' ? 2 : 1;
    }
    marked.replace(begin, field.end - begin, field.end - begin, gone);
  }
  if (last_comma > 0) marked[last_comma] = gone;
  std::erase(marked, gone);
  return marked;
}

}  // namespace flipbook::core
