// Small jobs on files, alike on every system.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"
#include "system/files.hpp"

namespace flipbook::core::importer {

// Makes `to` and the folders above it, with hard links where the drive has them, and else with
// copies that have reached it. `from` is a file, a folder, or a symbolic link, which stays one.
std::error_code duplicate(const fs::path& from, const fs::path& to);

// All at any depth that is no folder, as sorted paths from `folder`. Links are not followed.
std::vector<std::string> files_under(const fs::path& folder, std::error_code& failure);

bool is_present(const fs::path& path);  // even as a link that leads nowhere

// Absolute and with its links resolved, as far as it exists.
fs::path real_path(const fs::path& path);

// Neither atomic nor flushed: it is for files in a working folder.
std::error_code write_file(const fs::path& path, std::span<const std::uint8_t> content);

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

// On the drive that holds `path`, or will; nothing when the system does not say.
std::optional<std::uint64_t> free_bytes(const fs::path& path);

// "cannot <doing>: <cause>". A full drive is a limit.
Error system_error(const std::string& file, std::string_view doing, std::error_code cause);

}  // namespace flipbook::core::importer
