#include "importer/footage/text_encoding.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "system/encodings.hpp"

namespace flipbook::core::importer {

using namespace std::string_view_literals;

std::optional<std::string> marked_encoding(std::string_view bytes) {
  constexpr std::pair<std::string_view, const char*> marks[] = {
      {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE\0\0"sv, "UTF-32LE"}, {"\0\0\xFE\xFF"sv, "UTF-32BE"},
      {"\xFF\xFE", "UTF-16LE"},  {"\xFE\xFF", "UTF-16BE"},       {"<\0?\0"sv, "UTF-16LE"},
      {"\0<\0?"sv, "UTF-16BE"}};
  for (const auto& [mark, encoding] : marks) {
    if (bytes.starts_with(mark)) return encoding;
  }
  return std::nullopt;
}

Result<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  auto text = decode_text(bytes, encoding);
  if (!text) {
    return usage_error(fmt::format("\"{}\" is not an encoding, such as windows-1252; {}", encoding,
                                   encodings_hint()));
  }
  if (text->is_whole) return std::move(text->utf8);
  return Error{.place = fmt::format("line {}", split_lines(text->utf8 + "?").size()),
               .message = "this text is not " + encoding};
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    // CR CR LF is what CR LF becomes when it is converted twice.
    text.remove_prefix(text.starts_with("\r\r\n") ? 3
                       : text.starts_with("\r\n") ? 2
                                                  : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

}  // namespace flipbook::core::importer
