// What the scheduler hands to the executor.
#pragma once

#include <memory>
#include <vector>

#include "player/clips/clip_reader.hpp"
#include "player/clips/frame.hpp"
#include "player/clips/ledger.hpp"

namespace flipbook::core {

// One for each frame that may be decoding at once.
struct FrameDecoder {
  Status decode(const ClipReader& clip, std::size_t index, Frame& into, Neighbour neighbour) {
    into.id = next_id++;
    return clip.read(index, scratch, into.image, neighbour);
  }

  std::uint64_t next_id = 0;
  ImageReader scratch;
};

class Chore {
 public:
  virtual ~Chore() = default;
  // Decodes one frame, or returns false when none is wanted now. Called from several threads.
  virtual bool decode_one(FrameDecoder& decoder) = 0;
};

// Memory that is no longer wanted. Gigabytes take longer than a frame to free, so it goes in the
// background, last item first.
using Litter = std::vector<std::shared_ptr<const void>>;

}  // namespace flipbook::core
