#include "formats/write/save.hpp"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <optional>
#include <random>

#include <fmt/core.h>

#include "formats/write/save_together.hpp"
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

// The new content of a file, written beside it. It is removed unless it has been put in place.
class DraftFile {
 public:
  explicit DraftFile(fs::path path) : path_(std::move(path)) {}
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile() {
    std::error_code ignored;
    if (!draft_.empty()) fs::remove(draft_, ignored);
  }

  Status write(const std::function<Status(const fs::path& draft)>& make) {
    if (const Status named = check_new_name(path_.filename().string()); !named)
      return of_file(path_.string(), named.error());
    std::error_code failure;
    // Resolved, so that saving through a symbolic link changes the file and keeps the link.
    target_ = fs::weakly_canonical(path_, failure);
    if (!failure && target_.has_parent_path())
      fs::create_directories(target_.parent_path(), failure);
    if (failure) return status_of(failure);
    std::error_code ignored;
    if (fs::is_other(fs::status(target_, ignored))) {
      return Error{ErrorCode::io, path_.string(), "",
                   "cannot write it: this is a pipe or a device"};
    }
    draft_ = target_.parent_path() / fmt::format(".saving-{:08x}", std::random_device()());
    Status written = make(draft_);
    copy_permissions(target_, draft_);
    return written;
  }

  Status write(std::span<const std::uint8_t> content) {
    return write([&](const fs::path& draft) { return status_of(write_new_file(draft, content)); });
  }

  Status put_in_place() {
    std::error_code failure;
    fs::rename(draft_, target_, failure);
    if (!failure) draft_ = fs::path();
    return status_of(failure);
  }

  const fs::path& path() const { return path_; }

 private:
  Status status_of(std::error_code failure) const {
    return failure ? system_failure(path_.string(), "write it", failure) : Status();
  }

  fs::path path_, target_, draft_;
};

ByteView bytes_in(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace

Status replace_file(const fs::path& path,
                    const std::function<Status(const fs::path& draft)>& write) {
  DraftFile draft(path);
  const Status written = draft.write(write);
  return written ? draft.put_in_place() : written;
}

Status save_file(const fs::path& path, std::span<const std::uint8_t> content) {
  if (already_holds(path, content)) return {};
  DraftFile draft(path);
  const Status written = draft.write(content);
  return written ? draft.put_in_place() : written;
}

Status save_file(const fs::path& path, std::string_view content) {
  return save_file(path, bytes_in(content));
}

Status save_together(const fs::path& root, std::span<const FileChange> changes) {
  std::deque<DraftFile> drafts;
  std::vector<std::optional<Bytes>> before;  // of each draft's file, if there is one
  for (const FileChange& change : changes) {
    const fs::path path = root / change.path;
    Bytes present;
    Status read = read_file(DiskSource({}), path.string(), UINT64_MAX, present);
    if (!read && read.error().code != ErrorCode::not_found) return read;
    if (read && as_letters(present) == change.content) continue;
    before.push_back(read ? std::optional(std::move(present)) : std::nullopt);
    if (Status written = drafts.emplace_back(path).write(bytes_in(change.content)); !written)
      return written;
  }
  for (std::size_t placed = 0; placed < drafts.size(); ++placed) {
    const Status status = drafts[placed].put_in_place();
    if (status) continue;
    Error failure = status.error();
    while (placed-- > 0) {
      const fs::path& path = drafts[placed].path();
      std::error_code ignored;
      if (!(before[placed] ? bool(save_file(path, *before[placed])) : fs::remove(path, ignored)))
        failure.message +=
            fmt::format("; {} was changed, and could not be put back", path.string());
    }
    return failure;
  }
  return {};
}

}  // namespace flipbook::core
