#include "importer/footage/text_encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <fmt/core.h>
#include <iconv.h>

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
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return usage_error(fmt::format(
        "\"{}\" is not an encoding, such as windows-1252; iconv -l lists them", encoding));
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> owner(converter,
                                                                                iconv_close);
  std::string text;
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t left = bytes.size();
  for (bool last = false; !last;) {
    last = left == 0;  // some encodings hold a letter back, in case an accent follows
    std::array<char, 4096> chunk;
    char* out = chunk.data();
    std::size_t room = chunk.size();
    const bool stopped = iconv(converter, last ? nullptr : &in, &left, &out, &room) == SIZE_MAX;
    const bool invalid = stopped && errno != E2BIG;
    text.append(chunk.data(), out);
    if (invalid) {
      return Error{.place = fmt::format("line {}", split_lines(text + "?").size()),
                   .message = "this text is not " + encoding};
    }
  }
  return text;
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
