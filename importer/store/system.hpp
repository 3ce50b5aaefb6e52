// What safe replacement needs from the operating system, beyond <filesystem>.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "formats/base/error.hpp"

namespace flipbook::core::importer {

// An advisory lock on a folder, which the system lets go of when its process dies.
class FolderLock {
 public:
  // Waits its turn. Where there are no locks, it holds none.
  static FolderLock wait_for(const std::filesystem::path& folder) { return {folder, true}; }
  // Nothing when another holds it, or when that cannot be known.
  static std::optional<FolderLock> try_for(const std::filesystem::path& folder);

  FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~FolderLock();

 private:
  FolderLock(const std::filesystem::path& folder, bool wait);

  int descriptor_ = -1;
};

// Swaps two names in one step. False where the system or the file system cannot.
bool exchange_names(const std::filesystem::path& a, const std::filesystem::path& b);

// Makes `to` and the folders above it, with hard links where the drive has them, and else with
// copies that have reached it. `from` is a file, a folder, or a symbolic link, which stays one.
std::error_code duplicate(const std::filesystem::path& from, const std::filesystem::path& to);

// Equal for all names of one file or folder; nothing when there is none.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

bool is_present(const std::filesystem::path& path);  // even as a link that leads nowhere

// Absolute and with its links resolved, as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

// Neither atomic nor flushed: it is for files in a working folder.
std::error_code write_file(const std::filesystem::path& path,
                           std::span<const std::uint8_t> content);

std::error_code flush_file(const std::filesystem::path& path);  // waits until the drive has it

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

// On the drive that holds `path`, or will; nothing when the system does not say.
std::optional<std::uint64_t> free_bytes(const std::filesystem::path& path);

// "cannot <doing>: <cause>". A full drive is a limit.
Error system_error(const std::string& file, std::string_view doing, std::error_code cause);

}  // namespace flipbook::core::importer
