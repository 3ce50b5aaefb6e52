#include "player/timeline/forecast.hpp"

#include "player/timeline/evaluate.hpp"

namespace flipbook::core {

void forecast(const Timeline& timeline, const Viewer& viewer, Playhead playhead, std::size_t most,
              std::vector<FrameNeed>& needs) {
  const bool forward = playhead.rate >= 0;
  const bool runs_on = forward && timeline.end_mode == EndMode::hold;
  const std::size_t first = needs.size();
  const Time start = playhead.position;
  // Edges take steps that add no frame, so the walk needs a bound of its own.
  for (std::size_t steps = 0; steps < 4 * most && needs.size() < first + most; ++steps) {
    Course course = course_at(timeline, playhead, viewer.nest);
    course.enter(viewer.clock.window);
    if (course.shown) {
      const ClipPosition at = locate(timeline, viewer.clock, course.moment);
      if (needs.size() == first || needs.back().frame != at.frame) {
        const Time ahead = std::chrono::abs(playhead.position - start);
        const Time in = steps == 0 ? Time() : time_to_cover(ahead, playhead.rate);
        if (in == Time::max()) return;
        needs.push_back({in, at.frame});
      }
      const double rate = course.rate_of(viewer.clock);
      course.limit(rate > 0 ? at.to_next : at.to_previous, rate);
    }
    if (course.steady_for == Time::max() || playhead.rate == 0) return;
    playhead.position += forward ? course.steady_for : -course.steady_for;
    const Time unlapped = playhead.position - moment_at(timeline, playhead).lapped;
    if (unlapped < Time::zero() || (unlapped > timeline.duration && !runs_on)) return;
  }
}

void forecast_leaving(const Timeline& timeline, const Viewer& viewer, Playhead playhead,
                      std::size_t most, std::vector<FrameNeed>& needs) {
  if (!timeline.loop || playhead.laps != endless_laps || playhead.rate <= 0) return;
  const Moment now = moment_at(timeline, playhead);
  const Time to_seam = timeline.loop->to - now.keyed;
  const Time wait = time_to_cover(to_seam, playhead.rate);
  if (wait == Time::max()) return;
  const std::size_t first = needs.size();
  forecast(timeline, viewer,
           {playhead.position + to_seam, playhead.rate, now.lapped / timeline.loop->period()}, most,
           needs);
  for (FrameNeed& need : std::span(needs).subspan(first)) need.in += wait;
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
