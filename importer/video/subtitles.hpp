// Text subtitles as plain captions, from a video's streams or from a file.
#pragma once

#include <optional>
#include <vector>

#include "formats/clip.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// Each text subtitle stream of a video, the best first, on the file's own clock, under its
// language: a two-letter code where there is one, "" where it is not stated.
Result<Named<std::vector<Caption>>> read_subtitle_streams(const fs::path& file);

// SRT, WebVTT, ASS, or whatever else FFmpeg reads. It is in the encoding that its byte order mark
// states, or else in `encoding`, or else in UTF-8. An error may name no file.
Result<std::vector<Caption>> read_subtitle_file(const fs::path& file,
                                                const std::optional<std::string>& encoding);

}  // namespace flipbook::core::importer
