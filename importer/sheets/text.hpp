#pragma once

#include <filesystem>

#include "formats/base/error.hpp"

namespace flipbook::core::importer {

// The text of a sheet's JSON or XML, as UTF-8. Its bytes say whether it is that or UTF-16, because
// an XML header is often wrong about those two. The header is believed about any other encoding.
Result<std::string> read_sheet_text(const std::filesystem::path& file);

}  // namespace flipbook::core::importer
