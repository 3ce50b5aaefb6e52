#include <algorithm>

#include <io.h>

#include "player/platform/win32.hpp"
#include "system/terminal.hpp"

namespace flipbook::core {
namespace {

HANDLE handle_of(std::FILE* stream) {
  const int descriptor = _fileno(stream);
  return descriptor < 0 ? INVALID_HANDLE_VALUE
                        : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

std::optional<CONSOLE_SCREEN_BUFFER_INFO> screen_of(HANDLE output) {
  CONSOLE_SCREEN_BUFFER_INFO screen;
  return GetConsoleScreenBufferInfo(output, &screen) ? std::optional(screen) : std::nullopt;
}

// `write` is WriteFile or WriteConsoleW, either of which may take only a part.
template <class Text, class Write>
std::error_code write_all(HANDLE output, Text text, Write write) {
  for (DWORD done = 0; !text.empty(); text.remove_prefix(done)) {
    if (!write(output, text.data(), static_cast<DWORD>(text.size()), &done, nullptr))
      return win32::last_error();
    if (done == 0) return std::make_error_code(std::errc::io_error);
  }
  return {};
}

void erase_row(HANDLE console) {
  const auto screen = screen_of(console);
  if (!screen) return;
  const COORD start{0, screen->dwCursorPosition.Y};
  DWORD done = 0;
  FillConsoleOutputCharacterW(console, L' ', screen->dwSize.X, start, &done);
  SetConsoleCursorPosition(console, start);
}

// The escapes are carried out here, because the first Windows 10 and the legacy console know none,
// and because the mode that turns them on would outlast this program.
std::error_code write_to_console(HANDLE console, WORD usual, std::string_view text) {
  constexpr WORD red = FOREGROUND_RED | FOREGROUND_INTENSITY, yellow = red | FOREGROUND_GREEN;
  const auto take = [&](std::string_view code) {
    const bool is_next = text.starts_with(code);
    if (is_next) text.remove_prefix(code.size());
    return is_next;
  };
  const auto paint = [&](int letters) {
    SetConsoleTextAttribute(console, static_cast<WORD>((usual & ~0xf) | letters));
  };
  std::error_code failure;
  while (!text.empty() && !failure) {
    if (take(escape::erase_line)) {
      erase_row(console);
    } else if (take(escape::bold_red)) {
      paint(red);
    } else if (take(escape::bold_yellow)) {
      paint(yellow);
    } else if (take(escape::plain)) {
      paint(usual);
    } else {
      const std::string_view words = text.substr(0, text.find_first_of("\r\x1b", 1));
      failure = write_all(console, std::wstring_view(win32::widen(words)), WriteConsoleW);
      text.remove_prefix(words.size());
    }
  }
  return failure;
}

}  // namespace

std::optional<int> terminal_columns(std::FILE* stream) {
  const auto screen = screen_of(handle_of(stream));
  if (!screen) return std::nullopt;
  return screen->srWindow.Right - screen->srWindow.Left + 1;
}

std::error_code write_text(std::FILE* stream, std::string_view text) {
  std::fflush(stream);
  HANDLE output = handle_of(stream);
  const auto screen = screen_of(output);
  return screen ? write_to_console(output, screen->wAttributes, text)
                : write_all(output, text, WriteFile);
}

}  // namespace flipbook::core
