// What the *_windows.cpp files share. Nothing else includes it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <windows.h>

#include "player/platform/filesystem.hpp"

namespace flipbook::core::win32 {

std::wstring widen(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

// The name for a wide function. It may be of any length, and is never a device or a stream.
std::wstring wide_path(const fs::path& path);

// It equals the std::errc that Linux would give, where there is one, and its message is UTF-8.
std::error_code error(DWORD code);
inline std::error_code last_error() {
  return error(GetLastError());
}
inline std::error_code error_unless(BOOL succeeded) {
  return succeeded != FALSE ? std::error_code() : last_error();
}

// Calls a function that fills a buffer, or else returns the size that it needs. Empty on failure.
template <class Fill>
std::string text_from(const Fill& fill) {
  std::wstring text;
  DWORD length = MAX_PATH;
  do {
    text.resize(length);
    length = fill(text.data(), static_cast<DWORD>(text.size()));
  } while (length > text.size());
  text.resize(length);
  return narrow(text);
}

struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;

// Of a file or a folder, which others may still write, rename and delete. Null on failure.
Handle open(const fs::path& path, DWORD access, std::error_code& failure,
            DWORD disposition = OPEN_EXISTING, DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

enum class Links { followed, kept };

struct Facts {
  DWORD attributes = 0;
  std::uint64_t bytes = 0;
  FILETIME written{};
  bool is_link = false;  // a symbolic link or a junction

  bool is_folder() const { return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0; }
};

Facts facts_of(const fs::path& path, Links links, std::error_code& failure);

inline std::uint64_t joined(DWORD high, DWORD low) {
  return std::uint64_t{high} << 32 | low;
}

}  // namespace flipbook::core::win32
