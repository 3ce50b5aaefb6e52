// What both programs say, and where: results on standard output, all else on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "formats/base/error.hpp"

namespace flipbook::core {

// 2 for wrong usage, 3 for a limit, else 1.
int exit_status(ErrorCode code);

struct Terminal {
  bool present = false;  // false for a file or a pipe, which get no bar
  bool colour = false;
  int columns = 80;
};

Terminal terminal_of(std::FILE* stream);

// "bunny [#####-----]  50%  0:12 left", at most `columns` - 1 wide.
std::string format_progress(std::string_view label, double fraction,
                            std::chrono::duration<double> elapsed, int columns);

// Use it from one thread at a time.
class Console {
 public:
  explicit Console(std::string program, std::FILE* out = stdout, std::FILE* err = stderr);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  bool quiet = false;  // drops notes, warnings and progress; never results or errors

  void print(std::string_view line);                  // a result
  const Status& printed() const { return printed_; }  // fails once a result could not be written
  void note(std::string_view line);
  void warn(const Error& warning);
  int fail(const Error& error);             // returns the exit status
  int report(const Diagnostics& findings);  // all of them; returns the first error's status, or 0

  // Draws the bar, at most ten times a second. A new label starts the reckoning of time left anew.
  void progress(std::string_view label, std::int64_t done, std::int64_t total);
  void end_progress();  // any other output does this too

 private:
  using Clock = std::chrono::steady_clock;

  void say(std::string_view kind, std::string_view colour, const Error& error);
  std::error_code write_line(std::FILE* stream, std::string_view line);

  std::string program_;
  std::FILE* out_;
  std::FILE* err_;
  Terminal terminal_;
  Status printed_;
  std::string label_;
  bool bar_shown_ = false;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

}  // namespace flipbook::core
