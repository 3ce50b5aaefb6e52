#include "tests/support/workspace.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace flipbook::test {

namespace fs = std::filesystem;

fs::path source_dir() {
  return FLIPBOOK_SOURCE_DIR;
}

fs::path build_dir() {
  return FLIPBOOK_BUILD_DIR;
}

std::string program(std::string_view name) {
  return build_dir() / "bin" / name;
}

std::optional<fs::path> media_dir() {
  fs::path media = source_dir().parent_path() / "shared" / "media";
  if (!fs::is_directory(media)) return std::nullopt;
  return media;
}

std::string read_text(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "flipbook-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TempDir::write(std::string_view name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
}

}  // namespace flipbook::test
