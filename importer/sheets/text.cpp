#include "importer/sheets/text.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include "formats/disk.hpp"
#include "formats/limits.hpp"
#include "formats/names.hpp"

namespace flipbook::core::importer {
namespace {

std::optional<std::string> as_utf8(std::string text, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string converted(4 * text.size(), '\0');
  char* in = text.data();
  char* out = converted.data();
  std::size_t in_left = text.size();
  std::size_t out_left = converted.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  converted.resize(converted.size() - out_left);
  return in_left == 0 ? std::optional(std::move(converted)) : std::nullopt;
}

// Both formats start with an ASCII character, if not with a byte-order mark.
std::string encoding_by_bytes(std::string_view text) {
  if (text.size() < 2) return "UTF-8";
  if (text.starts_with("\xFF\xFE") || text[1] == '\0') return "UTF-16LE";
  if (text.starts_with("\xFE\xFF") || text[0] == '\0') return "UTF-16BE";
  return "UTF-8";
}

// For XML that is not Unicode. Whatever saved it so under a header that says it is, ran on Windows.
std::string encoding_by_header(std::string_view text) {
  std::string_view rest = text.substr(0, text.find('>'));
  rest.remove_prefix(std::min(rest.find("encoding"), rest.size()));
  rest.remove_prefix(rest.find_first_of("\"'") + 1);
  const std::string name = to_lower(rest.substr(0, rest.find_first_of("\"'/")));
  return name.empty() || name.starts_with("utf") ? "windows-1252" : name;
}

}  // namespace

Result<std::string> read_sheet_text(const std::filesystem::path& file) {
  Bytes bytes;
  const Status read = read_file(DiskSource({}), file.string(), max_json_bytes, bytes);
  if (!read) return read.error();
  const std::string text(bytes.begin(), bytes.end());
  std::string encoding = encoding_by_bytes(text);
  auto converted = as_utf8(text, encoding);
  if (!converted && encoding == "UTF-8" && trim(text).starts_with('<')) {
    encoding = encoding_by_header(text);
    converted = as_utf8(text, encoding);
  }
  if (converted) return std::move(*converted);
  return Error{.file = file.string(),
               .message = fmt::format("the file is not {} text; save it as UTF-8", encoding)};
}

}  // namespace flipbook::core::importer
