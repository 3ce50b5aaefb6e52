// Which frames a scene is going to show, so that streaming can decode them first.
#pragma once

#include <vector>

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

struct FrameNeed {
  Time in{};  // from now, on the player's clock
  std::uint32_t frame = 0;
};

// Appends the next `most` frames of one viewer in the order that they show: through gaps, loops,
// ping-pong, laps, holds and nested scenes.
void forecast(const Timeline& timeline, const Viewer& viewer, Playhead playhead, std::size_t most,
              std::vector<FrameNeed>& needs);

// Those that would come after the next seam, were the scene to leave its loop there. None unless
// its laps are endless.
void forecast_leaving(const Timeline& timeline, const Viewer& viewer, Playhead playhead,
                      std::size_t most, std::vector<FrameNeed>& needs);

// The same for a clip that repeats at its own speed, from its `first` frame on.
void forecast_repeats(const Sequence& clip, FrameNeed first, std::size_t most,
                      std::vector<FrameNeed>& needs);

}  // namespace flipbook::core
