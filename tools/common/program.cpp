#include "tools/common/program.hpp"

#include <csignal>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#endif

namespace flipbook::core {
namespace {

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
  if (console.printed()) return status;
  const int unheard = console.fail(console.printed().error());
  return status == 0 ? unheard : status;
}

}  // namespace flipbook::core
