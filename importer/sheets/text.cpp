#include "importer/sheets/text.hpp"

#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"
#include "importer/footage/text_encoding.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// What an XML declaration says, or "".
std::string claimed_encoding(std::string_view text) {
  std::string_view rest = text.substr(0, text.find("?>"));
  if (!text.starts_with("<?xml") || rest.find("encoding") == std::string_view::npos) return "";
  rest.remove_prefix(rest.find("encoding"));
  rest.remove_prefix(rest.find_first_of("\"'") + 1);
  return std::string(rest.substr(0, rest.find_first_of("\"'/")));
}

}  // namespace

Result<std::string> read_sheet_text(const std::filesystem::path& file) {
  Bytes content;
  const Status read = read_file(DiskSource({}), file.string(), max_json_bytes, content);
  if (!read) return read.error();
  const std::string_view bytes = as_letters(content);
  auto text = to_utf8(bytes, marked_encoding(bytes).value_or("UTF-8"));
  if (text) return text;
  // Exporters claim UTF-16 and write UTF-8, so a claim counts only where nothing else would do.
  if (const std::string claim = claimed_encoding(bytes); !claim.empty()) {
    if (auto claimed = to_utf8(bytes, claim); claimed && claimed->starts_with("<?xml"))
      return claimed;
  }
  return Error{.file = file.string(),
               .place = text.error().place,
               .message = text.error().message + "; save it as UTF-8"};
}

}  // namespace flipbook::core::importer
