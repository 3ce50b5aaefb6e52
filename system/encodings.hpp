// The system's tables of text encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flipbook::core {

struct DecodedText {
  std::string utf8;
  bool is_whole = true;  // else it stops in the line of the first byte that does not fit
};

// `encoding` is named as for iconv. Nothing when the system has no such encoding.
std::optional<DecodedText> decode_text(std::string_view bytes, const std::string& encoding);

std::string_view encodings_hint();  // where a user finds their names

}  // namespace flipbook::core
