// Where each frame of an Ogg file is. The positions that its pages state cannot say: they are
// wrong in a file that was cut without encoding again, and start over in one that was joined. So
// the frames are counted, which reads the file once and decodes none of it.
#pragma once

#include <memory>
#include <vector>

#include "player/audio/file_cursor.hpp"
#include "player/audio/loop_points.hpp"
#include "player/audio/sound_index.hpp"

namespace flipbook::core {

// One of the files that were joined, or the only one.
struct OggLink {
  // A page that decoding can restart at, and the frames that are decoded by the end of it.
  struct Landmark {
    std::int64_t offset = 0;
    std::int64_t decoded = 0;
  };

  std::int64_t offset = 0;  // of its sound's first page
  int rate = 0;
  std::int64_t lead_in = 0;  // frames that are decoded and not played
  std::int64_t frames = 0;   // that are played
  std::int64_t warm_up = 0;  // frames to decode after a restart, to match playing through
  std::vector<Landmark> landmarks;
  Result<LoopPoints> loop = LoopPoints{};
};

struct OggIndex : SoundIndex {
  std::vector<OggLink> links;
};

// Null when there is no link, or one has no Vorbis or Opus stream with whole headers.
std::shared_ptr<const OggIndex> index_ogg(FileCursor& file);

}  // namespace flipbook::core
