#include <random>
#include <thread>
#include <tuple>

#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>

#include "formats/base/portable_names.hpp"
#include "player/platform/win32.hpp"
#include "system/files.hpp"
#include "system/patience.hpp"

namespace flipbook::core {
namespace {

OpenFile as_stream(win32::Handle handle, const char* mode, std::error_code& failure) {
  if (!handle) return nullptr;
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()), _O_BINARY);
  if (descriptor >= 0) std::ignore = handle.release();
  OpenFile file(descriptor < 0 ? nullptr : _fdopen(descriptor, mode));
  if (!file) failure = last_system_error();
  if (!file && descriptor >= 0) _close(descriptor);
  return file;
}

// FNV-1a, which every build works out alike.
std::uint64_t hash_of_place(const fs::path& real) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : fold_case(real.string()))
    hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

}  // namespace

OpenFile create_file(const fs::path& path, IfPresent if_present, std::error_code& failure) {
  if (windows_objection(path.filename().string())) {
    failure = win32::error(ERROR_BAD_PATHNAME);
    return nullptr;
  }
  const DWORD disposition = if_present == IfPresent::fail ? CREATE_NEW : CREATE_ALWAYS;
  return as_stream(win32::open(path, GENERIC_WRITE, failure, disposition, FILE_ATTRIBUTE_NORMAL),
                   "wb", failure);
}

// std::tmpfile would make it at the top of the drive, where few users may write.
OpenFile temporary_file(std::error_code& failure) {
  const fs::path folder = fs::temp_directory_path(failure);
  if (failure) return nullptr;
  std::random_device random;
  const fs::path path = folder / fmt::format("flipbook-{:08x}{:08x}", random(), random());
  return as_stream(win32::open(path, GENERIC_READ | GENERIC_WRITE, failure, CREATE_NEW,
                               FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE),
                   "w+b", failure);
}

bool seek_to(std::FILE* file, std::uint64_t offset) {
  return _fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
}

void reserve_room(std::FILE* file, std::uint64_t bytes) {
  FILE_ALLOCATION_INFO room{};
  room.AllocationSize.QuadPart = static_cast<LONGLONG>(bytes);
  SetFileInformationByHandle(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file))),
                             FileAllocationInfo, &room, sizeof room);
}

std::error_code flush_file(const fs::path& path) {
  const auto flush = [&] {
    std::error_code failure;
    const win32::Handle file = win32::open(path, GENERIC_WRITE, failure);
    return file ? win32::error_unless(FlushFileBuffers(file.get())) : failure;
  };
  return patiently(flush, is_busy);
}

void mark_as_just_written(const fs::path& path) {
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  std::error_code ignored;
  if (const win32::Handle file = win32::open(path, FILE_WRITE_ATTRIBUTES, ignored))
    SetFileTime(file.get(), nullptr, nullptr, &now);
}

void copy_permissions(const fs::path& /*from*/, const fs::path& /*to*/) {}

bool exchange_names(const fs::path& /*a*/, const fs::path& /*b*/) {
  return false;
}

std::optional<FileIdentity> identity_of(const fs::path& path) {
  std::error_code failure;
  const win32::Handle file = win32::open(path, FILE_READ_ATTRIBUTES, failure);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || !GetFileInformationByHandle(file.get(), &facts)) return std::nullopt;
  const std::uint64_t index = win32::joined(facts.nFileIndexHigh, facts.nFileIndexLow);
  // Some network and cloud drives do not number their files.
  const bool is_known = index != 0 && index != UINT64_MAX;
  return FileIdentity{facts.dwVolumeSerialNumber,
                      is_known ? index : hash_of_place(fs::canonical(path, failure))};
}

Status check_new_name(std::string_view name) {
  const auto objection = windows_objection(name);
  if (!objection) return {};
  return Error{.message = fmt::format("Windows cannot hold the name \"{}\": {}", name, *objection)};
}

std::string library_path(const fs::path& path) {
  return win32::narrow(win32::wide_path(path));
}

// Windows locks only files, and one that was open in the folder would keep it from being moved.
// So the lock is a named object, which lasts as long as its maker's handle.
FolderLock::FolderLock(const fs::path& folder, bool wait) {
  std::error_code absent;
  const fs::path real = fs::canonical(folder, absent);
  if (absent) return;
  const std::wstring name = win32::widen(fmt::format("Global\\flipbook-{:x}", hash_of_place(real)));
  while (true) {
    win32::Handle object(CreateEventW(nullptr, FALSE, FALSE, name.c_str()));
    const DWORD answer = GetLastError();
    if (object && answer != ERROR_ALREADY_EXISTS) {
      handle_ = reinterpret_cast<std::intptr_t>(object.release());
      return;
    }
    const bool is_held = object || answer == ERROR_ACCESS_DENIED;  // or by another user
    if (!is_held || !wait) return;
    object.reset();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

FolderLock::~FolderLock() {
  if (handle_ != none) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

}  // namespace flipbook::core
