// FFmpeg passes over SRT and WebVTT cues in silence: after a STYLE block or a mistyped time, or
// where lines end in CR alone. So it is given only checked cues, in the plainest form.
#pragma once

#include <optional>
#include <string>

#include "formats/error.hpp"

namespace flipbook::core::importer {

struct CueText {
  const char* format = "";  // FFmpeg's name for it
  std::string text;
};

// Nothing when `text` has no line of times, and so is some other format. Errors name no file.
Result<std::optional<CueText>> tidy_cues(std::string_view text, bool named_vtt);

}  // namespace flipbook::core::importer
