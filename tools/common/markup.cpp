#include "tools/common/markup.hpp"

#include <map>

#include "formats/base/json.hpp"
#include "formats/base/limits.hpp"

namespace flipbook::core {

std::string escape_markup(std::string_view text) {
  constexpr std::string_view replacement = "\uFFFD";
  static const std::map<std::string_view, std::string_view> escapes{
      {"&", "&amp;"},   {"<", "&lt;"},           {">", "&gt;"},
      {"\"", "&quot;"}, {"'", "&#39;"},          {"\n", "\n"},
      {"\t", "\t"},     {"\uFFFE", replacement}, {"\uFFFF", replacement}};
  // Writing JSON mends bytes that are not UTF-8, as a file's name may have.
  const std::string mended = *parse_json(format_json_line(text.substr(0, mebibyte)), "")->string();
  std::string escaped;
  for (std::string_view rest = mended; !rest.empty();) {
    const std::string_view next = rest.substr(0, rest.starts_with("\xEF") ? 3 : 1);
    const auto escape = escapes.find(next);
    const bool is_control = static_cast<unsigned char>(next[0]) < ' ';
    escaped += escape != escapes.end() ? escape->second : is_control ? replacement : next;
    rest.remove_prefix(next.size());
  }
  return escaped;
}

}  // namespace flipbook::core
