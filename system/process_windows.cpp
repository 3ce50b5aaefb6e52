#include <atomic>
#include <cstdio>
#include <new>

#include <fcntl.h>
#include <io.h>

#include "player/platform/win32.hpp"
// After windows.h.
#include <shellapi.h>

#include "system/process.hpp"

namespace flipbook::core {
namespace {

std::atomic<bool> interrupted = false;

// It runs on a thread of its own. FALSE lets the system end the program.
BOOL WINAPI on_console_event(DWORD event) {
  if (interrupted.exchange(true)) return FALSE;
  // When the window closes, the program ends as this returns, or else after a few seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

// Those of `main` have lost every letter that the ANSI code page lacks.
std::vector<std::string> command_line(int /*argc*/, char** /*argv*/) {
  int count = 0;
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> wide(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  if (!wide) throw std::bad_alloc();
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(win32::narrow(wide[i]));
  return words;
}

bool shell_expands_wildcards() {
  return false;
}

std::optional<std::string> environment(const char* name) {
  const std::wstring wide = win32::widen(name);
  const std::string value = win32::text_from(
      [&](wchar_t* text, DWORD room) { return GetEnvironmentVariableW(wide.c_str(), text, room); });
  return value.empty() ? std::nullopt : std::optional(value);
}

std::optional<fs::path> program_file() {
  const std::string name = win32::text_from([](wchar_t* text, DWORD room) {
    const DWORD length = GetModuleFileNameW(nullptr, text, room);
    return length == room ? 2 * room : length;  // it was cut short
  });
  std::error_code failure;
  fs::path file = fs::canonical(name, failure);
  return name.empty() || failure ? std::nullopt : std::optional(std::move(file));
}

std::optional<fs::path> home_folder() {
  return environment("USERPROFILE");
}

std::vector<fs::path> drives() {
  std::vector<fs::path> tops;
  const DWORD present = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if ((present >> (letter - 'A') & 1) != 0) tops.emplace_back(std::string{letter, ':', '/'});
  }
  return tops;
}

void prepare_process() {
  SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);  // such as a drive with no disc
  for (std::FILE* stream : {stdout, stderr}) {
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
}

void catch_interrupts() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool was_interrupted() {
  return interrupted;
}

void end_if_interrupted() {
  if (interrupted) ExitProcess(STATUS_CONTROL_C_EXIT);
}

}  // namespace flipbook::core
