// `fs` is std::filesystem, with paths in UTF-8.
//
// On Windows the real one will not do: it reads a string in the ANSI code page and stops at 260
// characters, and MinGW's knows no links, network shares or fractions of a second. There, `fs` is
// as much of it as we use. This is the part that a game needs, and system/filesystem.hpp the rest.
#pragma once

#include <filesystem>

#ifndef _WIN32

namespace flipbook::core {
namespace fs = std::filesystem;
}

#else

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace flipbook::core::fs {

// It takes either slash, and keeps only '/'. Comparisons ignore case. A root is one element: "/",
// "C:", "C:/" or "//server/share/". Appending "C:x" appends a name, and so stays in the folder.
class path {
 public:
  class iterator;

  path() = default;
  path(std::string text);
  path(std::string_view text) : path(std::string(text)) {}
  path(const char* text) : path(std::string(text)) {}
  path(const std::filesystem::path& other) {
    const std::u8string text = other.u8string();
    *this = std::string(text.begin(), text.end());
  }
  operator std::filesystem::path() const {
    return std::filesystem::path(std::u8string(text_.begin(), text_.end())).make_preferred();
  }

  std::string string() const { return text_; }
  std::string generic_string() const { return text_; }

  bool empty() const { return text_.empty(); }
  bool is_absolute() const;
  bool has_relative_path() const { return !relative_path().empty(); }
  bool has_parent_path() const { return !parent_path().empty(); }
  bool has_filename() const { return !filename().empty(); }

  path root_path() const { return text_.substr(0, root_length_); }
  path relative_path() const { return names(text_.substr(root_length_)); }
  path parent_path() const;
  path filename() const;
  path stem() const;
  path extension() const;
  path lexically_normal() const;  // with no '/' after its last name
  path lexically_relative(const path& base) const;
  path lexically_proximate(const path& base) const;

  path& replace_extension(const path& ending);
  path& operator/=(const path& more);
  friend path operator/(path left, const path& right) { return left /= right; }
  std::weak_ordering compare(const path& other) const;
  friend std::weak_ordering operator<=>(const path& a, const path& b) { return a.compare(b); }
  friend bool operator==(const path& a, const path& b) { return std::is_eq(a.compare(b)); }

  iterator begin() const;
  iterator end() const;

 private:
  static path names(std::string text);  // with no root, whatever it starts with

  std::string text_;
  std::size_t root_length_ = 0;
};

class path::iterator {
 public:
  using value_type = path;
  using difference_type = std::ptrdiff_t;

  iterator() = default;
  iterator(const path& whole, std::size_t start) : whole_(&whole), start_(start) {}

  path operator*() const;
  iterator& operator++();
  iterator operator++(int);
  bool operator==(const iterator&) const = default;

 private:
  bool is_at_root() const { return start_ < whole_->root_length_; }

  const path* whole_ = nullptr;
  std::size_t start_ = 0;
};

path absolute(const path& given, std::error_code& failure);
std::uintmax_t file_size(const path& file, std::error_code& failure);

}  // namespace flipbook::core::fs

#endif
