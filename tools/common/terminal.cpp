#include <cstdlib>

#include "tools/common/console.hpp"

#if __has_include(<sys/ioctl.h>)
#include <sys/ioctl.h>
#include <unistd.h>
#endif

namespace flipbook::core {

Terminal terminal_of([[maybe_unused]] std::FILE* stream) {
  Terminal terminal;
#if __has_include(<sys/ioctl.h>)
  terminal.present = isatty(fileno(stream)) == 1;
  if (winsize size{}; ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = size.ws_col;
  }
#endif
  const char* no_colour = std::getenv("NO_COLOR");
  terminal.colour = terminal.present && (no_colour == nullptr || *no_colour == '\0');
  return terminal;
}

}  // namespace flipbook::core
