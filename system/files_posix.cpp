#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/files.hpp"

namespace flipbook::core {
namespace {

OpenFile owned(std::FILE* file, std::error_code& failure) {
  failure = file == nullptr ? last_system_error() : std::error_code();
  return OpenFile(file);
}

}  // namespace

OpenFile create_file(const fs::path& path, IfPresent if_present, std::error_code& failure) {
  return owned(std::fopen(path.c_str(), if_present == IfPresent::fail ? "wbx" : "wb"), failure);
}

OpenFile temporary_file(std::error_code& failure) {
  return owned(std::tmpfile(), failure);
}

bool seek_to(std::FILE* file, std::uint64_t offset) {
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

void reserve_room([[maybe_unused]] std::FILE* file, [[maybe_unused]] std::uint64_t bytes) {
#ifdef FALLOC_FL_KEEP_SIZE
  fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes));
#endif
}

std::error_code flush_file(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int cause = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  return {cause, std::generic_category()};
}

void mark_as_just_written(const fs::path& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

void copy_permissions(const fs::path& from, const fs::path& to) {
  std::error_code ignored;
  const fs::file_status model = fs::status(from, ignored);
  if (fs::is_regular_file(model)) fs::permissions(to, model.permissions(), ignored);
}

bool exchange_names([[maybe_unused]] const fs::path& a, [[maybe_unused]] const fs::path& b) {
#ifdef RENAME_EXCHANGE
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#else
  return false;
#endif
}

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

Status check_new_name(std::string_view /*name*/) {
  return {};
}

std::string library_path(const fs::path& path) {
  return path.string();
}

FolderLock::FolderLock(const fs::path& folder, bool wait) {
  int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  while (descriptor >= 0 && flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno != EINTR) close(std::exchange(descriptor, -1));
  }
  handle_ = descriptor;
}

FolderLock::~FolderLock() {
  if (handle_ != none) close(static_cast<int>(handle_));
}

}  // namespace flipbook::core
