// Carrying captions that were edited in clip.json into the clip that replaces it.
#pragma once

#include <span>

#include "importer/footage/footage.hpp"
#include "importer/store/checksums.hpp"

namespace flipbook::core::importer {

// One language, as its source has it.
struct CaptionTrack {
  std::string language;
  std::vector<Caption> captions;  // cut to the clip, so there may be none
  std::string checksum;           // of them all before the cut, which no trim changes
  std::string file_hash;          // of the subtitle file; "" when they come with the pictures
};

// Those that show in `stretch`, with times that start there.
std::vector<Caption> cut_captions(std::vector<Caption> captions, Stretch stretch);

Named<std::vector<Caption>> captions_of(std::span<const CaptionTrack> tracks);
void record_captions(std::span<const CaptionTrack> tracks,
                     Checksums& checksums);  // over any others

struct CarriedEdits {
  std::vector<std::string> kept;  // languages
  std::vector<std::string> lost;  // their source has changed, or the trim cuts some of them off
};

// Gives `clip` the captions of `tracks`, but those of `old` where they were edited since `baked`
// and their source is the same. Both clips are baked ones.
CarriedEdits carry_caption_edits(const Clip& old, const Checksums& baked,
                                 std::span<const CaptionTrack> tracks, Clip& clip);

}  // namespace flipbook::core::importer
