// Where tests find things, and where they may write.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tests/support/system.hpp"

namespace flipbook::test {

Path source_dir();
Path build_dir();
std::string program(std::string_view name);  // "sceneplay" -> its path in the build
Path shell_programs();  // for the PATH of a shell, so that it finds sceneplay and sceneimport

// Third-party footage kept beside the checkout, when this machine has it.
std::optional<Path> media_dir();

std::string read_text(const Path& file);

// An empty folder that is removed with this object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }
  void write(std::string_view name, std::string_view content) const;  // makes its folders

 private:
  Path path_;
};

}  // namespace flipbook::test
