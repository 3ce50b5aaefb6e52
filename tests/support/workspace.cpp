#include "tests/support/workspace.hpp"

#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include <fmt/core.h>

namespace flipbook::test {

namespace fs = std::filesystem;

namespace {

fs::path new_folder() {
  for (std::random_device random;;) {
    fs::path folder = fs::temp_directory_path() / fmt::format("flipbook-test-{:08x}", random());
    if (fs::create_directory(folder)) return folder;
  }
}

}  // namespace

Path source_dir() {
  return fs::absolute(FLIPBOOK_SOURCE_DIR);
}

Path build_dir() {
  return fs::absolute(FLIPBOOK_BUILD_DIR);
}

std::string program(std::string_view name) {
  return (build_dir() / "bin" / name).string() + (on_windows ? ".exe" : "");
}

Path shell_programs() {
  return build_dir() / (on_windows ? "wine/bin" : "bin");
}

std::optional<Path> media_dir() {
  fs::path media = source_dir().parent_path() / "shared" / "media";
  if (!fs::is_directory(media)) return std::nullopt;
  return media;
}

std::string read_text(const Path& file) {
  const std::ifstream in(file.c_str(), std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

TempDir::TempDir() : path_(new_folder()) {}

TempDir::~TempDir() {
  remove_folder(path_);
}

void TempDir::write(std::string_view name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream((path_ / name).c_str(), std::ios::binary) << content;
}

}  // namespace flipbook::test
