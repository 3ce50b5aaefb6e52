#include "player/timeline/timeline.hpp"

#include <algorithm>

namespace flipbook::core {

std::size_t Timeline::first_cue_from(Time time) const {
  return std::ranges::lower_bound(cues, time, {}, &TimedCommand::time) - cues.begin();
}

Time Timeline::step_frames(Time time, int count) const {
  if (!is_clip) return frame_rate().start_of(frame_rate().index_at(time) + count);
  const Sequence& clip = sequences[0];
  const std::int64_t frame = std::int64_t{locate(clip, Loop::none, time).frame} + count;
  return clip.starts[std::clamp<std::int64_t>(frame, 0, std::ssize(clip.picture_of) - 1)];
}

}  // namespace flipbook::core
