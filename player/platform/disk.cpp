#include "formats/disk.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>

#include <fmt/core.h>

#include "formats/names.hpp"

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace flipbook::core {
namespace {

namespace fs = std::filesystem;

std::error_code last_system_error() {
  return {errno, std::generic_category()};
}

Error system_failure(const std::string& file, std::string_view doing, std::error_code cause) {
  return {ErrorCode::io, file, "", fmt::format("cannot {}: {}", doing, to_lower(cause.message()))};
}

bool already_holds(const fs::path& path, std::span<const std::uint8_t> content) {
  std::error_code missing;
  if (fs::file_size(path, missing) != content.size()) return false;
  Bytes present(content.size());
  return DiskSource({}).read(path.string(), 0, present) && std::ranges::equal(present, content);
}

// Without this, a power cut could make the rename durable before the content is.
bool flush_to_disk(std::FILE* file) {
#if __has_include(<unistd.h>)
  return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
#else
  return std::fflush(file) == 0;
#endif
}

std::error_code write_new_file(const fs::path& path, std::span<const std::uint8_t> content) {
  std::FILE* file = std::fopen(path.string().c_str(), "wbx");
  if (file == nullptr) return last_system_error();
  std::error_code failure;
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  if (!written || !flush_to_disk(file)) failure = last_system_error();
  if (std::fclose(file) != 0 && !failure) failure = last_system_error();
  return failure;
}

}  // namespace

Result<std::uint64_t> DiskSource::size(const std::string& path) const {
  std::error_code failure;
  const std::uint64_t bytes = fs::file_size(root_ / path, failure);
  if (!failure) return bytes;
  if (failure == std::errc::is_a_directory) {
    return Error{ErrorCode::not_found, path, "", "this is a folder, not a file"};
  }
  if (failure == std::errc::no_such_file_or_directory || failure == std::errc::not_a_directory) {
    return Error{ErrorCode::not_found, path, "", "no such file"};
  }
  return system_failure(path, "read it", failure);
}

Status DiskSource::read(const std::string& path, std::uint64_t offset,
                        std::span<std::uint8_t> into) const {
  std::ifstream file(root_ / path, std::ios::binary);
  if (!file) return system_failure(path, "read it", last_system_error());
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(into.data()), std::ssize(into))) {
    return Error{ErrorCode::io, path, "", "cannot read all of it"};
  }
  return {};
}

std::vector<std::string> DiskSource::list(const std::string& folder) const {
  std::vector<std::string> names;
  std::error_code failure;
  for (fs::directory_iterator entry(root_ / folder / ".", failure);
       !failure && entry != fs::directory_iterator(); entry.increment(failure)) {
    names.push_back(entry->path().filename().string());
  }
  return names;
}

Status replace_file(const fs::path& path,
                    const std::function<Status(const fs::path& draft)>& write) {
  std::error_code failure;
  // Resolved, so that saving through a symbolic link changes the file and keeps the link.
  const fs::path target = fs::weakly_canonical(path, failure);
  if (!failure && target.has_parent_path()) fs::create_directories(target.parent_path(), failure);
  if (failure) return system_failure(path.string(), "write it", failure);
  std::error_code ignored;
  if (fs::is_other(fs::status(target, ignored))) {
    return Error{ErrorCode::io, path.string(), "", "cannot write it: this is a pipe or a device"};
  }

  const fs::path draft =
      target.parent_path() / fmt::format(".saving-{:08x}", std::random_device()());
  Status written = write(draft);
  if (const fs::file_status old = fs::status(target, ignored); fs::is_regular_file(old)) {
    fs::permissions(draft, old.permissions(), ignored);
  }
  if (written) fs::rename(draft, target, failure);
  if (failure) written = system_failure(path.string(), "write it", failure);
  if (!written) fs::remove(draft, ignored);
  return written;
}

Status save_file(const fs::path& path, std::span<const std::uint8_t> content) {
  if (already_holds(path, content)) return {};
  return replace_file(path, [&](const fs::path& draft) -> Status {
    const std::error_code failure = write_new_file(draft, content);
    return failure ? system_failure(path.string(), "write it", failure) : Status();
  });
}

Status save_file(const fs::path& path, std::string_view content) {
  return save_file(path, {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()});
}

}  // namespace flipbook::core
