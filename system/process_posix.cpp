#include <atomic>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "system/process.hpp"

namespace flipbook::core {
namespace {

std::atomic<int> caught_signal = 0;

void on_signal(int number) {
  caught_signal = number;
  std::signal(number, SIG_DFL);
}

}  // namespace

std::vector<std::string> command_line(int argc, char** argv) {
  return {argv + 1, argv + argc};
}

bool shell_expands_wildcards() {
  return true;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

std::optional<fs::path> program_file() {
#ifdef __linux__
  // The name that it was started by serves where there is no /proc.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  for (const char* name : {"/proc/self/exe", reinterpret_cast<const char*>(getauxval(AT_EXECFN))}) {
    std::error_code failure;
    fs::path file = fs::canonical(name == nullptr ? "" : name, failure);
    if (!failure) return file;
  }
#endif
  return std::nullopt;
}

std::optional<fs::path> home_folder() {
  return environment("HOME");
}

std::vector<fs::path> drives() {
  return {};
}

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // The next file to be opened would take a closed stream's number, and get what is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
}

bool was_interrupted() {
  return caught_signal != 0;
}

void end_if_interrupted() {
  if (was_interrupted()) std::raise(caught_signal);
}

}  // namespace flipbook::core
