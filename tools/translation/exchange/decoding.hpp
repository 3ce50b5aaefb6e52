// The bytes of a translator's file as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/base/error.hpp"

namespace flipbook::core {

// In the encoding that a mark at its start states, or else in `encoding`. The mark is left out.
Result<std::string> decode_exchange(std::string_view bytes, const std::string& encoding);

// The same, for an encoding that the user names. It refuses to garble what is plainly UTF-8.
Result<std::string> decode_as_named(std::string_view bytes, const std::string& encoding);

std::string_view usual_code_page(std::string_view language);  // of a Windows that is set to it

// Excel's plain "CSV" is in the machine's code page, which the file does not name. This gives its
// text only where that is certain: Windows-1252 holds all of `language`, and read so, the file has
// letters of that language and no others.
std::optional<std::string> decode_western(std::string_view bytes, std::string_view language);

bool is_ascii(std::string_view text);

std::string with_line_feeds(std::string_view text);  // in place of any system's line ends

}  // namespace flipbook::core
