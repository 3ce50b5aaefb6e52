#include "formats/write/save.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>

#include <fmt/core.h>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace flipbook::core {
namespace {

namespace fs = std::filesystem;

bool already_holds(const fs::path& path, std::span<const std::uint8_t> content) {
  std::error_code missing;
  if (fs::file_size(path, missing) != content.size()) return false;
  Bytes present(content.size());
  return std::ifstream(path, std::ios::binary)
             .read(reinterpret_cast<char*>(present.data()), std::ssize(present)) &&
         std::ranges::equal(present, content);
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
