// What safe replacement needs from the operating system, beyond <filesystem>.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <utility>

#include "formats/error.hpp"

namespace flipbook::core::importer {

// An advisory lock on a folder, which the system lets go of when its process dies.
class FolderLock {
 public:
  // Waits its turn. Where there are no locks, it holds none.
  static FolderLock wait_for(const std::filesystem::path& folder);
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

// Neither atomic nor flushed: it is for files in a working folder.
std::error_code write_file(const std::filesystem::path& path,
                           std::span<const std::uint8_t> content);

// On the drive that holds `path`, or will; nothing when the system does not say.
std::optional<std::uint64_t> free_bytes(const std::filesystem::path& path);

// "cannot <doing>: <cause>". A full drive is a limit.
Error system_error(const std::string& file, std::string_view doing, std::error_code cause);

}  // namespace flipbook::core::importer
