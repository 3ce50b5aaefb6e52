// Bytes as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"

namespace flipbook::core::importer {

// The encoding that a byte order mark at the start states, or an XML declaration in place of one.
std::optional<std::string> marked_encoding(std::string_view bytes);

// An error names the line, or says that the system knows no such encoding. It names no file.
Result<std::string> to_utf8(std::string_view bytes, const std::string& encoding);

// At any system's line ends.
std::vector<std::string_view> split_lines(std::string_view text);

}  // namespace flipbook::core::importer
