#include "importer/sheets/files.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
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

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

}  // namespace

// Exporters record a path on the artist's machine, whose disk may have ignored letter case.
std::optional<fs::path> locate_file(const fs::path& sheet, std::string stated,
                                    const fs::path& twin) {
  std::ranges::replace(stated, '\\', '/');
  const fs::path folder = sheet.parent_path();
  const fs::path near = folder / file_name(stated);
  const bool absolute = fs::path(stated).is_absolute();
  for (const fs::path& file : {absolute ? near : folder / stated, near, twin, folder / stated}) {
    if (is_there(file)) return file;
  }
  for (const std::string& name : DiskSource(folder.empty() ? "." : folder).list("")) {
    if (equal_ignoring_case(name, file_name(stated)) && is_there(folder / name)) {
      return folder / name;
    }
  }
  return std::nullopt;
}

std::optional<fs::path> locate_picture(const fs::path& sheet, std::string stated, bool sole) {
  fs::path twin = sole ? fs::path(sheet).replace_extension(".png") : fs::path();
  auto found = locate_file(sheet, std::move(stated), twin);
  // Engines ignore the name in XML, so a renamed pair often still names another atlas's picture.
  if (found && equal_ignoring_case(sheet.extension().string(), ".xml") && is_there(twin) &&
      found->stem() != sheet.stem() && is_there(fs::path(*found).replace_extension(".xml"))) {
    return twin;
  }
  return found;
}

Result<std::string> read_sheet_text(const fs::path& file) {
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
