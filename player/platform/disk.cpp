#include "player/platform/disk.hpp"

#include <fstream>

namespace flipbook::core {

namespace fs = std::filesystem;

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

}  // namespace flipbook::core
