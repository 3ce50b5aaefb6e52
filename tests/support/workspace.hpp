// Where tests find things, and where they may write.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace flipbook::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();
std::string program(std::string_view name);  // "sceneplay" -> its path in the build

// Third-party footage kept beside the checkout, when this machine has it.
std::optional<std::filesystem::path> media_dir();

std::string read_text(const std::filesystem::path& file);

// An empty folder that is removed with this object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  void write(std::string_view name, std::string_view content) const;  // makes its folders

 private:
  std::filesystem::path path_;
};

}  // namespace flipbook::test
