#include "importer/store/system.hpp"

#include <cerrno>
#include <cstdio>

#include <fmt/core.h>

#include "formats/names.hpp"

#if __has_include(<sys/file.h>)
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace flipbook::core::importer {

namespace fs = std::filesystem;

#if __has_include(<sys/file.h>)

FolderLock::FolderLock(const fs::path& folder, bool wait)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  while (descriptor_ >= 0 && flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno != EINTR) close(std::exchange(descriptor_, -1));
  }
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

#else

FolderLock::FolderLock(const fs::path& /*folder*/, bool /*wait*/) {}
FolderLock::~FolderLock() = default;

#endif

FolderLock FolderLock::wait_for(const fs::path& folder) {
  return {folder, true};
}

std::optional<FolderLock> FolderLock::try_for(const fs::path& folder) {
  FolderLock lock(folder, false);
  if (lock.descriptor_ < 0) return std::nullopt;
  return lock;
}

bool exchange_names([[maybe_unused]] const fs::path& a, [[maybe_unused]] const fs::path& b) {
#if defined(RENAME_EXCHANGE)
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#else
  return false;
#endif
}

std::error_code write_file(const fs::path& path, std::span<const std::uint8_t> content) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return {errno, std::generic_category()};
  std::setvbuf(file, nullptr, _IONBF, 0);
  int cause = std::fwrite(content.data(), 1, content.size(), file) == content.size() ? 0 : errno;
  if (std::fclose(file) != 0 && cause == 0) cause = errno;
  return {cause, std::generic_category()};
}

std::optional<std::uint64_t> free_bytes(const fs::path& path) {
  std::error_code failure;
  fs::path present = fs::absolute(path, failure);
  while (!fs::exists(present, failure) && present.has_relative_path()) {
    present = present.parent_path();
  }
  const fs::space_info space = fs::space(present, failure);
  if (failure) return std::nullopt;
  return space.available;
}

Error system_error(const std::string& file, std::string_view doing, std::error_code cause) {
  return {cause == std::errc::no_space_on_device ? ErrorCode::limit : ErrorCode::io, file, "",
          fmt::format("cannot {}: {}", doing, to_lower(cause.message()))};
}

}  // namespace flipbook::core::importer
