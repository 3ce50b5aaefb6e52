// The part of a file that its author marked to repeat.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/base/error.hpp"
#include "player/audio/samples.hpp"

namespace flipbook::core {

// Frames of the file, `end` not included. The default is all of it.
struct LoopPoints {
  std::int64_t begin = 0;
  std::int64_t end = never;

  bool operator==(const LoopPoints&) const = default;
};

// From a block of Vorbis comments, as Vorbis, Opus and FLAC all have. An error names no file.
Result<LoopPoints> loop_in_comments(std::string_view block, int rate);

}  // namespace flipbook::core
