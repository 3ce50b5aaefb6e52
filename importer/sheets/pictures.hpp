// Finding the pictures of a sheet.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace flipbook::core::importer {

// The file that `sheet` means by `stated`: at that path, or else beside it, or else `twin`.
std::optional<std::filesystem::path> locate_file(const std::filesystem::path& sheet,
                                                 std::string stated,
                                                 const std::filesystem::path& twin = {});

// The same, but a sheet's `sole` picture may also have the sheet's own name.
std::optional<std::filesystem::path> locate_picture(const std::filesystem::path& sheet,
                                                    std::string stated, bool sole);

}  // namespace flipbook::core::importer
