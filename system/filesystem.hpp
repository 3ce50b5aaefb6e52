// The rest of `fs`, which only the tools use. See player/platform/filesystem.hpp.
#pragma once

#include "player/platform/filesystem.hpp"

#ifdef _WIN32

#include <chrono>

// A junction counts as a symbolic link. Nothing is made under a name that Windows cannot hold.
namespace flipbook::core::fs {

using std::filesystem::file_status, std::filesystem::file_type, std::filesystem::space_info;
using file_time_type = std::chrono::system_clock::time_point;

file_status status(const path& given, std::error_code& failure);
file_status symlink_status(const path& given, std::error_code& failure);

inline bool exists(file_status status) {
  return std::filesystem::exists(status);
}
inline bool is_directory(file_status status) {
  return status.type() == file_type::directory;
}
inline bool is_regular_file(file_status status) {
  return status.type() == file_type::regular;
}
inline bool is_symlink(file_status status) {
  return status.type() == file_type::symlink;
}
inline bool is_other(file_status status) {
  return std::filesystem::is_other(status);
}

bool exists(const path& given, std::error_code& failure);
bool is_directory(const path& given, std::error_code& failure);
bool is_regular_file(const path& given, std::error_code& failure);
bool is_symlink(const path& given, std::error_code& failure);
bool is_empty(const path& given, std::error_code& failure);
bool equivalent(const path& a, const path& b, std::error_code& failure);
file_time_type last_write_time(const path& given, std::error_code& failure);
space_info space(const path& given, std::error_code& failure);

path current_path(std::error_code& failure);
path temp_directory_path(std::error_code& failure);
path canonical(const path& given, std::error_code& failure);
path weakly_canonical(const path& given, std::error_code& failure);  // always absolute
path relative(const path& given, const path& base, std::error_code& failure);

bool create_directory(const path& folder, std::error_code& failure);
bool create_directories(const path& folder, std::error_code& failure);
void create_hard_link(const path& from, const path& to, std::error_code& failure);
bool copy_file(const path& from, const path& to, std::error_code& failure);
void copy_symlink(const path& from, const path& to, std::error_code& failure);

// These wait a little for another program, such as a previewer or a virus scanner, to let go.
// Then they fail with device_or_resource_busy. A file that is open in a folder holds the folder.
void rename(const path& from, const path& to, std::error_code& failure);
bool remove(const path& given, std::error_code& failure);  // even if it is read-only
void remove_all(const path& given, std::error_code& failure);

}  // namespace flipbook::core::fs

#endif
