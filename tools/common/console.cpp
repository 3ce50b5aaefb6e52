#include "tools/common/console.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <fmt/core.h>

#include "system/process.hpp"
#include "system/terminal.hpp"

namespace flipbook::core {
namespace {

using escape::erase_line, escape::bold_red, escape::bold_yellow, escape::plain;

constexpr std::chrono::milliseconds redraw_interval{100};
constexpr int widest_bar = 30;

// Bytes are an upper bound on columns, so the line cannot wrap.
std::string_view shortened(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

}  // namespace

int exit_status(ErrorCode code) {
  return code == ErrorCode::usage ? 2 : code == ErrorCode::limit ? 3 : 1;
}

Terminal terminal_of(std::FILE* stream) {
  const auto columns = terminal_columns(stream);
  Terminal terminal{columns.has_value(), columns && !environment("NO_COLOR")};
  if (columns > 0) terminal.columns = *columns;
  return terminal;
}

std::string format_progress(std::string_view label, double fraction,
                            std::chrono::duration<double> elapsed, int columns) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string figures = fmt::format("{:3}%", static_cast<int>(fraction * 100));
  if (fraction > 0) {
    const auto left = std::llround(std::ceil(elapsed.count() * (1 - fraction) / fraction));
    figures += fmt::format("  {}:{:02} left", left / 60, left % 60);
  }
  const int room = std::max(0, columns - 1 - static_cast<int>(std::size(" [] 100%  000:00 left")));
  label = shortened(label, room * 2 / 3);
  const int width = std::min(widest_bar, room - static_cast<int>(label.size()));
  const int filled = static_cast<int>(fraction * width);
  return fmt::format("{} [{}{}] {}", label, std::string(filled, '#'),
                     std::string(width - filled, '-'), figures);
}

Console::Console(std::string program, std::FILE* out, std::FILE* err)
    : program_(std::move(program)), out_(out), err_(err), terminal_(terminal_of(err)) {}

Console::~Console() {
  end_progress();
}

void Console::print(std::string_view line) {
  if (!printed_) return;
  if (const std::error_code failure = write_line(out_, line))
    printed_ = system_failure("standard output", "write to it", failure);
}

void Console::note(std::string_view line) {
  if (!quiet) std::ignore = write_line(err_, line);
}

void Console::warn(const Error& warning) {
  if (!quiet) say("warning", bold_yellow, warning);
}

int Console::fail(const Error& error) {
  say("error", bold_red, error);
  return exit_status(error.code);
}

int Console::report(const Diagnostics& findings) {
  for (const Error& warning : findings.warnings) warn(warning);
  for (const Error& error : findings.errors) fail(error);
  return findings.errors.empty() ? 0 : exit_status(findings.errors.front().code);
}

void Console::progress(std::string_view label, std::int64_t done, std::int64_t total) {
  if (quiet || !terminal_.present || total <= 0) return;
  const Clock::time_point now = Clock::now();
  if (label != label_) {
    label_ = label;
    started_ = now;
  } else if (bar_shown_ && now - drawn_ < redraw_interval) {
    return;
  }
  const double fraction = static_cast<double>(done) / static_cast<double>(total);
  std::ignore = write_text(
      err_, fmt::format("{}{}", erase_line,
                        format_progress(label, fraction, now - started_, terminal_.columns)));
  bar_shown_ = true;
  drawn_ = now;
}

void Console::end_progress() {
  if (bar_shown_) std::ignore = write_text(err_, erase_line);
  bar_shown_ = false;
}

void Console::say(std::string_view kind, std::string_view colour, const Error& error) {
  std::ignore =
      write_line(err_, fmt::format("{}: {}{}:{} {}", program_, terminal_.colour ? colour : "", kind,
                                   terminal_.colour ? plain : "", describe(error)));
}

std::error_code Console::write_line(std::FILE* stream, std::string_view line) {
  end_progress();
  return write_text(stream, fmt::format("{}{}", line, line.ends_with('\n') ? "" : "\n"));
}

}  // namespace flipbook::core
