#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>

#include "player/platform/win32.hpp"

namespace flipbook::core::win32 {
namespace {

std::optional<std::errc> posix_twin(int code) {
  using enum std::errc;
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
      return no_such_file_or_directory;
    case ERROR_DIRECTORY:
      return not_a_directory;
    case ERROR_ACCESS_DENIED:
      return permission_denied;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return device_or_resource_busy;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return file_exists;
    case ERROR_DIR_NOT_EMPTY:
      return directory_not_empty;
    case ERROR_NOT_SAME_DEVICE:
      return cross_device_link;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return no_space_on_device;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
      return broken_pipe;
    default:
      return std::nullopt;
  }
}

// The standard one speaks in the ANSI code page.
class Category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "Windows"; }

  std::error_condition default_error_condition(int code) const noexcept override {
    const auto twin = posix_twin(code);
    return twin ? std::error_condition(*twin) : std::error_condition(code, *this);
  }

  std::string message(int code) const override {
    if (code == ERROR_BAD_PATHNAME) return "this system cannot hold such a name";
    const auto twin = posix_twin(code);
    if (twin == std::errc::device_or_resource_busy) return "another program has it open";
    if (twin) return std::make_error_code(*twin).message();
    std::array<wchar_t, 512> text{};
    FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        nullptr, code, 0, text.data(), static_cast<DWORD>(text.size()), nullptr);
    std::string sentence = narrow(text.data());
    sentence.erase(sentence.find_last_not_of(". \r\n") + 1);
    return sentence.empty() ? fmt::format("error {}", code) : sentence;
  }
};

}  // namespace

std::wstring widen(std::string_view utf8) {
  std::wstring text(utf8.size(), L'\0');
  const auto size = static_cast<int>(utf8.size());
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, text.data(), size));
  return text;
}

std::string narrow(std::wstring_view utf16) {
  std::string text(3 * utf16.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

// After \\?\ the system takes each name as it stands, so "nul" and "con.png" are only names.
std::wstring wide_path(const fs::path& path) {
  std::error_code failure;
  std::string text = fs::absolute(path, failure).lexically_normal().string();
  if (failure) return {};
  // A colon would name a stream inside a file. No file has this in its place.
  std::replace(text.begin() + 2, text.end(), ':', '|');
  if (!text.starts_with("//")) text.insert(0, "//?/");
  if (!text.starts_with("//?/")) text.insert(2, "?/UNC/");
  std::ranges::replace(text, '/', '\\');
  return widen(text);
}

std::error_code error(DWORD code) {
  static const Category category;
  return {static_cast<int>(code), category};
}

Handle open(const fs::path& path, DWORD access, std::error_code& failure, DWORD disposition,
            DWORD flags) {
  const std::wstring name = wide_path(path);
  HANDLE handle =
      CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  failure = error_unless(handle != INVALID_HANDLE_VALUE);
  return Handle(failure ? nullptr : handle);
}

// It opens only what may be a link, since a folder cannot be renamed while a file in it is open.
Facts facts_of(const fs::path& path, Links links, std::error_code& failure) {
  const auto facts_in = [](const auto& data) {
    return Facts{data.dwFileAttributes, joined(data.nFileSizeHigh, data.nFileSizeLow),
                 data.ftLastWriteTime};
  };
  const std::wstring name = wide_path(path);
  WIN32_FILE_ATTRIBUTE_DATA own{};
  failure = error_unless(GetFileAttributesExW(name.c_str(), GetFileExInfoStandard, &own));
  Facts facts = facts_in(own);
  if (failure || (facts.attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) return facts;

  // The files of cloud drives are reparse points too, and no links. An unknown kind counts as one.
  WIN32_FIND_DATAW entry{};
  if (HANDLE search = FindFirstFileW(name.c_str(), &entry); search != INVALID_HANDLE_VALUE)
    FindClose(search);
  facts.is_link = entry.dwReserved0 == 0 || IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
  if (!facts.is_link || links == Links::kept) return facts;
  BY_HANDLE_FILE_INFORMATION target{};
  if (const Handle handle = open(path, FILE_READ_ATTRIBUTES, failure))
    failure = error_unless(GetFileInformationByHandle(handle.get(), &target));
  return facts_in(target);
}

}  // namespace flipbook::core::win32
