// For LD_PRELOAD. Every folder that is not part of a workroom behaves as one in an overlay's lower
// layer does: it cannot be renamed. With DIE_AT=n, the program is killed before its nth change.
// With FAR_TRASH=1, .trash/ is on another drive.
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

template <class... Arguments>
int pass_on(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

void count_change() {
  static long changes = 0;
  const char* last = std::getenv("DIE_AT");
  if (last != nullptr && ++changes == std::strtol(last, nullptr, 10)) std::raise(SIGKILL);
}

bool cannot_move(const char* path) {
  struct stat status{};
  if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || std::strstr(path, "/.import-"))
    return false;
  errno = EXDEV;
  return true;
}

bool crosses_drives(const char* from, const char* to) {
  const char* far = std::getenv("FAR_TRASH");
  if (far == nullptr || *far != '1' ||
      !std::strstr(from, "/.trash/") == !std::strstr(to, "/.trash/"))
    return false;
  errno = EXDEV;
  return true;
}

}  // namespace

extern "C" {

int rename(const char* from, const char* to) {
  count_change();
  return cannot_move(from) || crosses_drives(from, to) ? -1 : pass_on("rename", from, to);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  count_change();
  return cannot_move(from) || cannot_move(to)
             ? -1
             : pass_on("renameat2", from_folder, from, to_folder, to, flags);
}

int link(const char* from, const char* to) noexcept {
  return crosses_drives(from, to) ? -1 : pass_on("link", from, to);
}

int remove(const char* path) {
  count_change();
  return pass_on("remove", path);
}

int unlinkat(int fd, const char* name, int flag) noexcept {
  count_change();
  return pass_on("unlinkat", fd, name, flag);
}
}
