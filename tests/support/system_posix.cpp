#include <cstdlib>
#include <locale>

#include <malloc.h>

#include "tests/support/process.hpp"
#include "tests/support/system.hpp"

namespace flipbook::test {

namespace fs = std::filesystem;

void make_symlink(const Path& target, const Path& link) {
  fs::create_symlink(target, link);
}

void remove_folder(const Path& folder) noexcept {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

std::string host_path(const Path& path) {
  return path;
}

void use_german_locale(const Path& scratch) {
  run({{"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch / "de_DE"}});
  setenv("LOCPATH", scratch.c_str(), 1);
  std::locale::global(std::locale("de_DE"));
}

Path this_program() {
  return fs::read_symlink("/proc/self/exe");
}

int thread_count() {
  return static_cast<int>(std::distance(fs::directory_iterator("/proc/self/task"), {}));
}

std::size_t heap_bytes() {
  return mallinfo2().uordblks;
}

}  // namespace flipbook::test
