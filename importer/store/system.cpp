#include "importer/store/system.hpp"

#include <cerrno>
#include <cstdio>

#if __has_include(<sys/file.h>)
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace flipbook::core::importer {

namespace fs = std::filesystem;

std::error_code flush_file([[maybe_unused]] const fs::path& path) {
  int cause = 0;
#if __has_include(<sys/file.h>)
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 || fsync(descriptor) != 0) cause = errno;
  if (descriptor >= 0) close(descriptor);
#endif
  return {cause, std::generic_category()};
}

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

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

#else

FolderLock::FolderLock(const fs::path& /*folder*/, bool /*wait*/) {}
FolderLock::~FolderLock() = default;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  return FileIdentity{0, fs::hash_value(real_path(path))};
}

#endif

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

std::error_code duplicate(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(from, failure);
  if (!failure) fs::create_directories(fs::is_directory(status) ? to : to.parent_path(), failure);
  if (failure) return failure;
  if (fs::is_symlink(status)) {
    fs::copy_symlink(from, to, failure);
  } else if (fs::is_directory(status)) {
    for (fs::directory_iterator entry(from, failure), end; !failure && entry != end;
         entry.increment(failure)) {
      if (const auto inner = duplicate(entry->path(), to / entry->path().filename())) return inner;
    }
  } else {
    fs::create_hard_link(from, to, failure);
    if (failure && fs::copy_file(from, to, failure)) failure = flush_file(to);
  }
  return failure;
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  const fs::path whole = fs::absolute(path, failure);
  const fs::path real = fs::weakly_canonical(whole, failure);
  return failure ? whole : real;
}

std::error_code write_file(const fs::path& path, std::span<const std::uint8_t> content) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return {errno, std::generic_category()};
  std::setvbuf(file, nullptr, _IONBF, 0);
#if defined(FALLOC_FL_KEEP_SIZE)
  // Room is found faster at once than page by page. Where this fails, the write tells what matters.
  fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(content.size()));
#endif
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
  Error error = system_failure(file, doing, cause);
  if (cause == std::errc::no_space_on_device) error.code = ErrorCode::limit;
  return error;
}

}  // namespace flipbook::core::importer
