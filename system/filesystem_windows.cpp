// The operations that change nothing.
#include <algorithm>

#include "player/platform/files.hpp"
#include "player/platform/win32.hpp"
#include "system/files.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::fs {
namespace {

file_status status_of(const path& given, win32::Links links, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(given, links, failure);
  if (failure == std::errc::no_such_file_or_directory) return file_status(file_type::not_found);
  if (failure) return file_status();
  if (facts.is_link) return file_status(file_type::symlink);
  return file_status(facts.is_folder() ? file_type::directory : file_type::regular);
}

}  // namespace

file_status status(const path& given, std::error_code& failure) {
  return status_of(given, win32::Links::followed, failure);
}

file_status symlink_status(const path& given, std::error_code& failure) {
  return status_of(given, win32::Links::kept, failure);
}

bool exists(const path& given, std::error_code& failure) {
  const file_status found = status(given, failure);
  if (found.type() == file_type::not_found) failure.clear();
  return fs::exists(found);
}

bool is_directory(const path& given, std::error_code& failure) {
  return fs::is_directory(status(given, failure));
}

bool is_regular_file(const path& given, std::error_code& failure) {
  return fs::is_regular_file(status(given, failure));
}

bool is_symlink(const path& given, std::error_code& failure) {
  return fs::is_symlink(symlink_status(given, failure));
}

bool is_empty(const path& given, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(given, win32::Links::followed, failure);
  if (failure) return false;
  return facts.is_folder() ? names_in(given, failure).empty() && !failure : facts.bytes == 0;
}

bool equivalent(const path& a, const path& b, std::error_code& failure) {
  return exists(a, failure) && identity_of(a) == identity_of(b);
}

file_time_type last_write_time(const path& given, std::error_code& failure) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;  // since 1601
  constexpr std::chrono::sys_days start = std::chrono::year(1601) / 1 / 1;
  constexpr auto farthest = std::chrono::floor<Ticks>(file_time_type::max().time_since_epoch());
  const FILETIME written = win32::facts_of(given, win32::Links::followed, failure).written;
  if (failure) return file_time_type::min();
  const auto time = start + Ticks(win32::joined(written.dwHighDateTime, written.dwLowDateTime));
  return file_time_type(std::clamp(time.time_since_epoch(), -farthest, farthest));
}

space_info space(const path& given, std::error_code& failure) {
  std::wstring folder = win32::wide_path(is_directory(given, failure) ? given : given / "..");
  if (!folder.ends_with(L'\\')) folder += L'\\';
  ULARGE_INTEGER available{}, capacity{}, free{};
  failure = win32::error_unless(GetDiskFreeSpaceExW(folder.c_str(), &available, &capacity, &free));
  return {capacity.QuadPart, free.QuadPart, available.QuadPart};
}

path current_path(std::error_code& failure) {
  return absolute(".", failure).lexically_normal();
}

path temp_directory_path(std::error_code& failure) {
  const path folder =
      win32::text_from([](wchar_t* text, DWORD room) { return GetTempPathW(room, text); });
  return is_directory(folder, failure) ? folder.lexically_normal() : path();
}

path canonical(const path& given, std::error_code& failure) {
  const win32::Handle handle = win32::open(given, FILE_READ_ATTRIBUTES, failure);
  if (!handle) return {};
  const path real = win32::text_from([&](wchar_t* text, DWORD room) {
    return GetFinalPathNameByHandleW(handle.get(), text, room, VOLUME_NAME_DOS);
  });
  // Some virtual drives cannot say.
  return (real.empty() ? absolute(given, failure) : real).lexically_normal();
}

path weakly_canonical(const path& given, std::error_code& failure) {
  path whole = absolute(given, failure).lexically_normal();
  if (failure) return {};
  if (exists(whole, failure)) return canonical(whole, failure);
  if (failure || !whole.has_relative_path()) return whole;
  return weakly_canonical(whole.parent_path(), failure) / whole.filename();
}

path relative(const path& given, const path& base, std::error_code& failure) {
  const path real = weakly_canonical(given, failure);
  return failure ? path() : real.lexically_relative(weakly_canonical(base, failure));
}

}  // namespace flipbook::core::fs
