// The files of a sheet: finding its pictures, and reading its text.
#pragma once

#include <optional>
#include <string>

#include "formats/base/error.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// The file that `sheet` means by `stated`: at that path, or else beside it, or else `twin`.
std::optional<fs::path> locate_file(const fs::path& sheet, std::string stated,
                                    const fs::path& twin = {});

// The same, but a sheet's `sole` picture may also have the sheet's own name.
std::optional<fs::path> locate_picture(const fs::path& sheet, std::string stated, bool sole);

// The text of a sheet's JSON or XML, as UTF-8. Its bytes say whether it is that or UTF-16, because
// an XML header is often wrong about those two. The header is believed about any other encoding.
Result<std::string> read_sheet_text(const fs::path& file);

}  // namespace flipbook::core::importer
