// What writing and replacing files safely needs of the system, beyond `fs`.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "formats/base/error.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;  // binary; null on failure

enum class IfPresent { fail, empty_it };

OpenFile create_file(const fs::path& path, IfPresent if_present, std::error_code& failure);
OpenFile temporary_file(std::error_code& failure);  // to write and read; it goes when it is closed
bool seek_to(std::FILE* file, std::uint64_t offset);  // std::fseek stops at 2 GiB on Windows

// Room is found faster at once than page by page. Where this fails, the write tells what matters.
void reserve_room(std::FILE* file, std::uint64_t bytes);

std::error_code flush_file(const fs::path& path);  // waits until the drive has it
void mark_as_just_written(const fs::path& path);
void copy_permissions(const fs::path& from, const fs::path& to);  // where files have their own

// Swaps two names in one step. False where the system or the file system cannot.
bool exchange_names(const fs::path& a, const fs::path& b);

// Equal for all names of one file or folder; nothing when there is none.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileIdentity> identity_of(const fs::path& path);

// Why this system cannot make a file or folder of that name, as an error with only a message.
Status check_new_name(std::string_view name);

// For a library that takes names in UTF-8. It may be of any length.
std::string library_path(const fs::path& path);

// An advisory lock on a folder, among the programs of one machine. The system lets go of it when
// its process dies.
class FolderLock {
 public:
  // Waits its turn. Where there are no locks, it holds none.
  static FolderLock wait_for(const fs::path& folder) { return {folder, true}; }
  // Nothing when another holds it, or when that cannot be known.
  static std::optional<FolderLock> try_for(const fs::path& folder) {
    FolderLock lock(folder, false);
    return lock.handle_ == none ? std::nullopt : std::optional(std::move(lock));
  }

  FolderLock(FolderLock&& other) noexcept : handle_(std::exchange(other.handle_, none)) {}
  ~FolderLock();

 private:
  static constexpr std::intptr_t none = -1;

  FolderLock(const fs::path& folder, bool wait);

  std::intptr_t handle_ = none;
};

}  // namespace flipbook::core
