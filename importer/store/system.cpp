#include "importer/store/system.hpp"

#include <algorithm>
#include <cstdio>

#include "formats/base/paths.hpp"
#include "player/platform/files.hpp"

namespace flipbook::core::importer {

std::error_code duplicate(const fs::path& from, const fs::path& to) {
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(from, failure);
  if (!failure) fs::create_directories(fs::is_directory(status) ? to : to.parent_path(), failure);
  if (failure) return failure;
  if (fs::is_symlink(status)) {
    fs::copy_symlink(from, to, failure);
  } else if (fs::is_directory(status)) {
    for (const std::string& name : names_in(from, failure)) {
      if (!failure) failure = duplicate(from / name, to / name);
    }
  } else {
    fs::create_hard_link(from, to, failure);
    if (failure && fs::copy_file(from, to, failure)) failure = flush_file(to);
  }
  return failure;
}

std::vector<std::string> files_under(const fs::path& folder, std::error_code& failure) {
  std::vector<std::string> files;
  for (const std::string& name : names_in(folder, failure)) {
    if (std::error_code ignored; !fs::is_directory(fs::symlink_status(folder / name, ignored))) {
      files.push_back(name);
    } else if (!failure) {
      for (const std::string& inner : files_under(folder / name, failure))
        files.push_back(join_path(name, inner));
    }
  }
  std::ranges::sort(files);
  return files;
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
  std::error_code failure;
  OpenFile file = create_file(path, IfPresent::empty_it, failure);
  if (!file) return failure;
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  reserve_room(file.get(), content.size());
  const bool written = std::fwrite(content.data(), 1, content.size(), file.get()) == content.size();
  return written && std::fclose(file.release()) == 0 ? std::error_code() : last_system_error();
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
