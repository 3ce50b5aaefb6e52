// The operations of `fs` that change something.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <tuple>
#include <vector>

#include "player/platform/files.hpp"
#include "player/platform/win32.hpp"
// After windows.h.
#include <winioctl.h>

#include "formats/base/portable_names.hpp"
#include "system/filesystem.hpp"
#include "system/patience.hpp"

namespace flipbook::core::fs {
namespace {

constexpr DWORD link_itself = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;

// Returns whether it could be made.
bool check_name(const path& given, std::error_code& failure) {
  const bool is_bad = windows_objection(given.lexically_normal().filename().string()).has_value();
  failure = is_bad ? win32::error(ERROR_BAD_PATHNAME) : std::error_code();
  return !is_bad;
}

// Windows says "access denied" of much that is only in use.
bool may_pass(std::error_code failure) {
  return failure == std::errc::device_or_resource_busy || failure == std::errc::permission_denied;
}

// Unlike MoveFileEx, it replaces a file that is open. It takes NTFS and Windows 10 1607.
bool rename_as_posix_does(HANDLE file, const std::wstring& to) {
  constexpr auto file_rename_info_ex = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD replace_with_posix_semantics = 1 | 2;  // older headers lack all three names
  const std::size_t name_bytes = to.size() * sizeof(wchar_t);
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + name_bytes);
  const FILE_RENAME_INFO head{.FileNameLength = static_cast<DWORD>(name_bytes)};
  std::memcpy(request.data(), &head, sizeof head);
  std::memcpy(request.data(), &replace_with_posix_semantics, sizeof(DWORD));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], to.c_str(),
              name_bytes + sizeof(wchar_t));
  return SetFileInformationByHandle(file, file_rename_info_ex, request.data(),
                                    static_cast<DWORD>(request.size())) != FALSE;
}

std::error_code rename_once(const path& from, const path& to) {
  const std::wstring source = win32::wide_path(from), target = win32::wide_path(to);
  const std::error_code failure = win32::error_unless(MoveFileExW(
      source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
  if (!may_pass(failure)) return failure;
  std::error_code refusal;
  const win32::Handle handle =
      win32::open(from, DELETE, refusal, OPEN_EXISTING, link_itself | FILE_FLAG_WRITE_THROUGH);
  if (!handle) return refusal;
  if (rename_as_posix_does(handle.get(), target)) return {};
  // With the right to move it, and to make a file where it goes, only a user can be in the way.
  win32::open(to.parent_path() / ".", FILE_ADD_FILE, refusal);
  return refusal ? refusal : win32::error(ERROR_SHARING_VIOLATION);
}

std::error_code remove_once(const path& given, const win32::Facts& facts) {
  const std::wstring name = win32::wide_path(given);
  if ((facts.attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  return win32::error_unless(facts.is_folder() ? RemoveDirectoryW(name.c_str())
                                               : DeleteFileW(name.c_str()));
}

}  // namespace

bool create_directory(const path& folder, std::error_code& failure) {
  if (is_directory(folder, failure) || !check_name(folder, failure)) return false;
  const std::wstring name = win32::wide_path(folder);
  failure = win32::error_unless(CreateDirectoryW(name.c_str(), nullptr));
  if (!failure) return true;
  if (std::error_code ignored; is_directory(folder, ignored))
    failure.clear();  // another's, just now
  return false;
}

bool create_directories(const path& folder, std::error_code& failure) {
  const path whole = absolute(folder, failure).lexically_normal();
  if (failure) return false;
  const file_status found = status(whole, failure);
  if (fs::is_regular_file(found)) failure = std::make_error_code(std::errc::not_a_directory);
  if (fs::exists(found) || !whole.has_relative_path() || !check_name(whole, failure)) return false;
  create_directories(whole.parent_path(), failure);
  return !failure && create_directory(whole, failure);
}

void create_hard_link(const path& from, const path& to, std::error_code& failure) {
  if (!check_name(to, failure)) return;
  const std::wstring source = win32::wide_path(from), target = win32::wide_path(to);
  failure = win32::error_unless(CreateHardLinkW(target.c_str(), source.c_str(), nullptr));
}

bool copy_file(const path& from, const path& to, std::error_code& failure) {
  if (!check_name(to, failure)) return false;
  const std::wstring source = win32::wide_path(from), target = win32::wide_path(to);
  failure = win32::error_unless(CopyFileW(source.c_str(), target.c_str(), /*not over one*/ TRUE));
  // A copy that stayed read-only could not be flushed.
  if (!failure) SetFileAttributesW(target.c_str(), FILE_ATTRIBUTE_ARCHIVE);
  return !failure;
}

// Either kind of link is an empty file or folder with a record, which is copied as it stands.
void copy_symlink(const path& from, const path& to, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(from, win32::Links::kept, failure);
  if (failure || !check_name(to, failure)) return;
  const win32::Handle link = win32::open(from, 0, failure, OPEN_EXISTING, link_itself);
  if (!link) return;
  std::vector<std::byte> record(MAXIMUM_REPARSE_DATA_BUFFER_SIZE);
  DWORD size = 0;
  failure = win32::error_unless(DeviceIoControl(link.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0,
                                                record.data(), static_cast<DWORD>(record.size()),
                                                &size, nullptr));
  if (failure || (facts.is_folder() && !create_directory(to, failure))) return;
  win32::Handle copy = win32::open(to, GENERIC_WRITE, failure,
                                   facts.is_folder() ? OPEN_EXISTING : CREATE_NEW, link_itself);
  if (!copy) return;
  failure = win32::error_unless(DeviceIoControl(copy.get(), FSCTL_SET_REPARSE_POINT, record.data(),
                                                size, nullptr, 0, &size, nullptr));
  copy.reset();
  if (failure) std::ignore = remove_once(to, facts);
}

void rename(const path& from, const path& to, std::error_code& failure) {
  const win32::Facts moved = win32::facts_of(from, win32::Links::kept, failure);
  if (failure || !check_name(to, failure)) return;
  std::error_code absent;
  const win32::Facts old = win32::facts_of(to, win32::Links::kept, absent);
  if (!absent && from != to) {
    if (old.is_folder() != moved.is_folder()) {
      failure = std::make_error_code(old.is_folder() ? std::errc::is_a_directory
                                                     : std::errc::not_a_directory);
    } else if (old.is_folder()) {
      remove(to, failure);  // if it is empty
    } else if ((old.attributes & FILE_ATTRIBUTE_READONLY) != 0) {
      failure = win32::error(ERROR_FILE_READ_ONLY);
    }
  }
  if (!failure) failure = patiently([&] { return rename_once(from, to); }, is_busy);
}

bool remove(const path& given, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(given, win32::Links::kept, failure);
  if (!failure) failure = patiently([&] { return remove_once(given, facts); }, is_busy);
  if (failure != std::errc::no_such_file_or_directory) return !failure;
  failure.clear();
  return false;
}

// It goes on past what it cannot remove, so that little is left.
void remove_all(const path& given, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(given, win32::Links::kept, failure);
  if (failure || !facts.is_folder() || facts.is_link) return void(remove(given, failure));
  for (const std::string& name : names_in(given, failure)) {
    std::error_code inner;
    remove_all(given / name, inner);
    if (inner) failure = inner;
  }
  if (failure) return;
  // On older systems, a file that was deleted keeps its name until its last reader closes it.
  failure = patiently([&] { return remove_once(given, facts); },
                      [](std::error_code cause) {
                        return is_busy(cause) || cause == std::errc::directory_not_empty;
                      });
}

}  // namespace flipbook::core::fs
