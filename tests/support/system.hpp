// What tests need of the system, in words that hold for Linux and for Windows under Wine.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace flipbook::test {

#ifdef _WIN32
inline constexpr bool on_windows = true;

// Goes to and from UTF-8 text, as a path does elsewhere.
struct Path : std::filesystem::path {
  Path() = default;
  Path(const path& other) : path(other) {}
  Path(const std::filesystem::directory_entry& entry) : path(entry.path()) {}
  Path(std::string_view text) : path(std::u8string(text.begin(), text.end())) {}
  Path(const std::string& text) : Path(std::string_view(text)) {}
  Path(const char* text) : Path(std::string_view(text)) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): that one gives wide text
  operator std::string() const { return string(); }
  Path operator/(const auto& name) const { return path(*this) /= Path(name); }
};
#else
inline constexpr bool on_windows = false;
using Path = std::filesystem::path;
#endif

// Under Wine the link is the host's. Removing it from Windows removes what it leads to, so
// `target` must be a test's own.
void make_symlink(const Path& target, const Path& link);

// Never follows a link, and never fails.
void remove_folder(const Path& folder) noexcept;

// How the host's programs know a path of ours.
std::string host_path(const Path& path);

// For the whole program. It may keep files in `scratch`.
void use_german_locale(const Path& scratch);

Path this_program();
int thread_count();
std::size_t heap_bytes();  // in use

}  // namespace flipbook::test
