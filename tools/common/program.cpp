#include "tools/common/program.hpp"

#include <atomic>
#include <csignal>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#endif

namespace flipbook::core {
namespace {

std::atomic<int> caught_signal = 0;

void on_signal(int number) {
  caught_signal = number;
  std::signal(number, SIG_DFL);
}

void make_failed_writes_errors() {
#if __has_include(<unistd.h>)
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // The next file to be opened would take a closed stream's number, and get what is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
#endif
}

}  // namespace

int run_program(std::string name, const std::function<int(Console&)>& body) {
  make_failed_writes_errors();
  Console console(std::move(name));
  int status = 0;
  try {
    status = body(console);
  } catch (const std::bad_alloc&) {
    status = console.fail(limit_error("out of memory"));
  } catch (const std::exception& failure) {
    status = console.fail({.code = ErrorCode::io, .message = failure.what()});
  }
  if (!console.printed()) {
    const int unheard = console.fail(console.printed().error());
    if (status == 0) status = unheard;
  }
  console.end_progress();
  // Dying of the signal is what tells a shell to stop its script too.
  if (caught_signal != 0) std::raise(caught_signal);
  return status;
}

std::function<bool()> cancel_on_signal() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
  return [] { return caught_signal != 0; };
}

}  // namespace flipbook::core
