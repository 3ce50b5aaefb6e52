// Text on standard output and standard error.
#pragma once

#include <cstdio>
#include <optional>
#include <string_view>
#include <system_error>

namespace flipbook::core {

// The escapes that work on every terminal and console.
namespace escape {
inline constexpr std::string_view erase_line = "\r\x1b[K";
inline constexpr std::string_view bold_red = "\x1b[1;31m";
inline constexpr std::string_view bold_yellow = "\x1b[1;33m";
inline constexpr std::string_view plain = "\x1b[0m";
}  // namespace escape

// Nothing for a file or a pipe, and 0 for a terminal that does not say.
std::optional<int> terminal_columns(std::FILE* stream);

// Writes UTF-8, and flushes it. A file or a pipe gets the very same bytes.
std::error_code write_text(std::FILE* stream, std::string_view text);

}  // namespace flipbook::core
