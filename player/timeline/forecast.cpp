#include "player/timeline/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "formats/base/limits.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core {
namespace {

constexpr Time never = Time::max();

Time divided(Time time, double by) {
  const double flicks = std::ceil(static_cast<double>(time.count()) / std::abs(by));
  return time == never || flicks > static_cast<double>(max_scene_duration.count())
             ? never
             : Time(static_cast<std::int64_t>(flicks));
}

// Scene time until the keyed clock enters or leaves the window, or jumps back to `loopFrom`.
Time to_next_edge(const Timeline& timeline, Window window, Time position, Time keyed,
                  bool forward) {
  if (!forward) {
    if (keyed > window.out_inclusive) return keyed - window.out_inclusive;
    return keyed >= window.in ? keyed - window.in + Time(1) : never;
  }
  if (position >= timeline.duration && !timeline.loop_from) return never;
  const Time to_seam = std::max(timeline.duration - keyed, Time(1));
  if (keyed < window.in) return std::min(window.in - keyed, to_seam);
  if (keyed > window.out_inclusive) return to_seam;
  return std::min(window.out_inclusive - keyed + Time(1), to_seam);
}

}  // namespace

void forecast(const Timeline& timeline, const ClipClock& clock, Playhead playhead, std::size_t most,
              std::vector<FrameNeed>& needs) {
  const bool forward = playhead.rate >= 0;
  const bool runs_on = forward && timeline.end_mode == EndMode::hold;
  const std::size_t first = needs.size();
  Time position = playhead.position;
  // Edges take steps that add no frame, so the walk needs a bound of its own.
  for (std::size_t steps = 0; steps < 4 * most && needs.size() < first + most; ++steps) {
    const Moment moment = moment_at(timeline, position);
    Time step = to_next_edge(timeline, clock.window, position, moment.keyed, forward);
    if (clock.window.contains(moment.keyed)) {
      const ClipPosition at = locate(timeline, clock, moment);
      const Time ahead = position - playhead.position;
      if (needs.size() == first || needs.back().frame != at.frame) {
        const Time in = steps == 0 ? Time() : divided(std::chrono::abs(ahead), playhead.rate);
        if (in == never) return;
        needs.push_back({in, at.frame});
      }
      const Time to_change = forward == (clock.speed > 0) ? at.to_next : at.to_previous;
      if (clock.speed != 0) step = std::min(step, divided(to_change, clock.speed));
    }
    if (step == never || playhead.rate == 0) return;
    position += forward ? step : -step;
    if (position < Time::zero() || (position > timeline.duration && !runs_on)) return;
  }
}

void forecast_repeats(const Sequence& clip, FrameNeed first, std::size_t most,
                      std::vector<FrameNeed>& needs) {
  const std::size_t count = clip.picture_of.size();
  for (FrameNeed need = first; most-- > 0;) {
    needs.push_back(need);
    need = {need.in + clip.starts[need.frame + 1] - clip.starts[need.frame],
            static_cast<std::uint32_t>((need.frame + 1) % count)};
    if (need.frame == first.frame) return;
  }
}

}  // namespace flipbook::core
