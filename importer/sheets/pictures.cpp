#include "importer/sheets/pictures.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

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

}  // namespace flipbook::core::importer
