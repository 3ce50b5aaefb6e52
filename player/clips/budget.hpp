// Chooses which of a scene's clips are held whole and which stream.
#pragma once

#include <cstdint>
#include <span>

#include "formats/base/limits.hpp"

namespace flipbook::core {

struct ClipCost {
  std::uint64_t frame_bytes = 0;
  std::uint64_t pictures = 0;
  std::uint64_t new_pictures = 0;  // those that no other scene holds already
  std::uint64_t tracks = 1;        // that show it; each needs a frame, and another to stand in
  bool stream = false;             // asked for
  std::uint64_t window_bytes = stream_window_bytes;  // the most, when it streams
  std::uint64_t buffers = 0;  // the answer: the size of its window, or 0 to hold it whole
};

// Streams the largest clips until the rest fit in `available` bytes, then narrows the windows. A
// window never gets so small that its clip cannot play, so a tiny budget may still be exceeded.
void fit_budget(std::span<ClipCost> clips, std::uint64_t available);

}  // namespace flipbook::core
