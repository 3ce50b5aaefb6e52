// Which of an MP3's samples play, and where to start decoding for any of them.
#pragma once

#include <memory>
#include <vector>

#include "player/audio/mpeg_frames.hpp"
#include "player/audio/sound_index.hpp"

namespace flipbook::core {

// Positions count all samples that the frames hold, in one channel.
struct MpegIndex : SoundIndex {
  struct Landmark {
    std::int64_t decoded;  // the position of the next of `frames`
    MpegFrames frames;
  };
  // Files that were joined may differ in rate, and have an encoder's padding between them.
  struct Stretch {
    int rate;
    std::int64_t begin, end;
  };

  MpegFrame first;  // whose rate is that of the sound
  std::vector<Landmark> landmarks;
  std::vector<Stretch> stretches;

  std::int64_t frames() const;  // of the sound
};

// Of the bytes from `begin` to `end`. Null when they hold no sound.
std::shared_ptr<const MpegIndex> index_mpeg(FileCursor& file, std::int64_t begin, std::int64_t end);

}  // namespace flipbook::core
