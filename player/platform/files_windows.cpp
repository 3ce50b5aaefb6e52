#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/platform/files.hpp"
#include "player/platform/win32.hpp"

namespace flipbook::core {

fs::path fs::absolute(const path& given, std::error_code& failure) {
  failure.clear();
  if (given.is_absolute()) return given;
  if (given.empty()) {
    failure = std::make_error_code(std::errc::invalid_argument);
    return {};
  }
  // Only the start, since the system would take some of the names for devices.
  const std::wstring start = win32::widen((given.root_path() / ".").string());
  const path folder = win32::text_from([&](wchar_t* text, DWORD room) {
    const DWORD length = GetFullPathNameW(start.c_str(), room, text, nullptr);
    failure = win32::error_unless(length > 0);
    return length;
  });
  return failure ? path() : folder / given.relative_path();
}

std::uintmax_t fs::file_size(const path& file, std::error_code& failure) {
  const win32::Facts facts = win32::facts_of(file, win32::Links::followed, failure);
  if (!failure && facts.is_folder()) failure = std::make_error_code(std::errc::is_a_directory);
  return failure ? UINTMAX_MAX : facts.bytes;
}

InputFile::InputFile(const fs::path& path, std::error_code& failure) {
  win32::Handle handle = win32::open(path, GENERIC_READ, failure);
  if (handle) handle_ = reinterpret_cast<std::intptr_t>(handle.release());
}

InputFile::~InputFile() {
  if (handle_ != -1) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

std::size_t InputFile::read(std::uint64_t offset, std::span<std::uint8_t> into) const {
  constexpr std::size_t most = 16 * mebibyte;  // network drives refuse much more at once
  std::size_t done = 0;
  for (DWORD more = 1; more > 0 && done < into.size(); done += more) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset + done);
    place.OffsetHigh = static_cast<DWORD>((offset + done) >> 32);
    const auto wanted = static_cast<DWORD>(std::min(most, into.size() - done));
    if (!ReadFile(reinterpret_cast<HANDLE>(handle_), &into[done], wanted, &more, &place)) break;
  }
  return done;
}

std::vector<std::string> names_in(const fs::path& folder, std::error_code& failure) {
  std::vector<std::string> names;
  const std::wstring pattern = win32::wide_path(folder.empty() ? folder : folder / "*");
  WIN32_FIND_DATAW entry;
  HANDLE first = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch,
                                  nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (first == INVALID_HANDLE_VALUE) {
    // The top of an empty drive has not even a ".".
    failure = win32::error_unless(GetLastError() == ERROR_FILE_NOT_FOUND);
    if (!failure) win32::facts_of(folder, win32::Links::followed, failure);
    return names;
  }
  const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
  do {
    std::string name = win32::narrow(entry.cFileName);
    if (name != "." && name != "..") names.push_back(std::move(name));
  } while (FindNextFileW(search.get(), &entry));
  failure = win32::error_unless(GetLastError() == ERROR_NO_MORE_FILES);
  return names;
}

}  // namespace flipbook::core
