#pragma once

#include "importer/options.hpp"
#include "importer/store/caption_edits.hpp"

namespace flipbook::core::importer {

// The captions of `stretch`, in the clip's time. A subtitle file takes the place of the footage's
// own track in its language.
Result<std::vector<CaptionTrack>> gather_captions(const Footage& footage,
                                                  const BakeOptions& options,
                                                  const Project& project, Stretch stretch,
                                                  const Observer& observer);

// "de=intro.srt" or "intro.srt".
SubtitleFile parse_subtitle_option(const std::string& text);

}  // namespace flipbook::core::importer
