#include "player/platform/disk.hpp"

#include "player/platform/files.hpp"

namespace flipbook::core {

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
  std::error_code failure;
  const InputFile file(root_ / path, failure);
  if (failure) return system_failure(path, "read it", failure);
  if (file.read(offset, into) < into.size()) {
    return Error{ErrorCode::io, path, "", "cannot read all of it"};
  }
  return {};
}

std::vector<std::string> DiskSource::list(const std::string& folder) const {
  std::error_code ignored;
  return names_in(root_ / folder / ".", ignored);
}

}  // namespace flipbook::core
