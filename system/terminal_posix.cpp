#include <sys/ioctl.h>
#include <unistd.h>

#include "formats/base/error.hpp"
#include "system/terminal.hpp"

namespace flipbook::core {

std::optional<int> terminal_columns(std::FILE* stream) {
  if (isatty(fileno(stream)) != 1) return std::nullopt;
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

std::error_code write_text(std::FILE* stream, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  return written ? std::error_code() : last_system_error();
}

}  // namespace flipbook::core
