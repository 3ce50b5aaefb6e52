#include "formats/write/save.hpp"

#include <algorithm>
#include <cstdio>
#include <random>

#include <fmt/core.h>

#include "player/platform/disk.hpp"
#include "system/files.hpp"

namespace flipbook::core {
namespace {

bool already_holds(const fs::path& path, std::span<const std::uint8_t> content) {
  const DiskSource disk({});
  const auto size = disk.size(path.string());
  if (!size || *size != content.size()) return false;
  Bytes present(content.size());
  return disk.read(path.string(), 0, present) && std::ranges::equal(present, content);
}

std::error_code write_new_file(const fs::path& path, std::span<const std::uint8_t> content) {
  std::error_code failure;
  OpenFile file = create_file(path, IfPresent::fail, failure);
  if (!file) return failure;
  if (!content.empty() && std::fwrite(content.data(), content.size(), 1, file.get()) != 1)
    return last_system_error();
  if (std::fclose(file.release()) != 0) return last_system_error();
  // Without this, a power cut could make the rename durable before the content is.
  return flush_file(path);
}

}  // namespace

Status replace_file(const fs::path& path,
                    const std::function<Status(const fs::path& draft)>& write) {
  if (const Status named = check_new_name(path.filename().string()); !named)
    return of_file(path.string(), named.error());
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
  copy_permissions(target, draft);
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
