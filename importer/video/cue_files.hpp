// SRT, WebVTT and ASS files. FFmpeg's readers pass over cues in silence: after a STYLE block or a
// mistyped time, where lines end in CR alone, or where a script orders its fields in its own way.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/clip.hpp"
#include "importer/video/cue_text.hpp"

namespace flipbook::core::importer {

// Nothing when `text`, which is UTF-8, is in some other format. Errors name no file.
Result<std::optional<std::vector<Caption>>> read_cue_file(std::string_view text, bool named_vtt);

AssKind ass_kind(std::span<const std::string_view> header);

// In order, without those that are empty or come twice. Where cues are `layered`, a line is drawn
// several times over for its glow or shadow, and so any overlap of the same words is one caption.
std::vector<Caption> tidy_captions(std::vector<Caption> cues, bool layered);

}  // namespace flipbook::core::importer
