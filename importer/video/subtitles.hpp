// Text subtitles, read by FFmpeg and stripped to plain text.
#pragma once

#include <filesystem>
#include <vector>

#include "formats/clip.hpp"

namespace flipbook::core::importer {

// Each text subtitle stream of a video, on the file's own clock, under its language: a two-letter
// code where there is one, "" where it is not stated.
Result<Named<std::vector<Caption>>> read_subtitle_streams(const std::filesystem::path& file);

// An SRT, WebVTT or ASS file.
Result<std::vector<Caption>> read_subtitle_file(const std::filesystem::path& file);

}  // namespace flipbook::core::importer
