#include "player/clips/budget.hpp"

#include <algorithm>
#include <vector>

#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

// Two seconds of look-ahead rides out any hiccup, and planning takes time for each buffer.
constexpr std::uint64_t most_buffers = 64;

std::uint64_t window_of(const ClipCost& clip, std::uint64_t bytes) {
  const std::uint64_t least = std::max(min_stream_frames, 2 * clip.tracks);
  const std::uint64_t fitting = std::min(bytes, clip.window_bytes) / clip.frame_bytes;
  return std::min(clip.pictures, std::max(least, std::min(most_buffers, fitting)));
}

std::uint64_t bytes_of(const ClipCost& clip) {
  return clip.frame_bytes * (clip.buffers > 0 ? clip.buffers : clip.new_pictures);
}

}  // namespace

void fit_budget(std::span<ClipCost> clips, std::uint64_t available) {
  std::vector<ClipCost*> largest_first;
  std::uint64_t total = 0;
  for (ClipCost& clip : clips) {
    if (clip.stream) clip.buffers = window_of(clip, stream_window_bytes);
    total += bytes_of(clip);
    largest_first.push_back(&clip);
  }
  stable_sort_by(largest_first, [](auto* clip) { return UINT64_MAX - bytes_of(*clip); });

  for (std::uint64_t window = stream_window_bytes; total > available && window > 0; window /= 2) {
    for (ClipCost* clip : largest_first) {
      const std::uint64_t buffers = window_of(*clip, window);
      if (total <= available || buffers * clip->frame_bytes >= bytes_of(*clip)) continue;
      total -= bytes_of(*clip) - buffers * clip->frame_bytes;
      clip->buffers = buffers;
    }
  }
}

}  // namespace flipbook::core
