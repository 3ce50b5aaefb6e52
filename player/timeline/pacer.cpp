#include "player/timeline/pacer.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "player/timeline/evaluate.hpp"

namespace flipbook::core {
namespace {

constexpr Time longest_refresh = std::chrono::milliseconds(45);  // a longer step has no cadence
// At 60 Hz the refreshes of 24 fps come half a step apart within a frame, and both must clear.
constexpr int margins_in_a_step = 5;

// How far to move a clip's time to be `margin` from the edges of the frame that it is in.
Time push_from_edges(const ClipPosition& at, Time margin) {
  const bool in_first_frame = at.to_previous == Time::max() && at.time >= Time::zero();
  const Time since = in_first_frame ? at.time : at.to_previous - Time(1);
  const Time until = at.to_next;
  if (since < margin && since <= until) return std::min(margin - since, (until - since) / 2);
  if (until < margin) return -std::min(margin - until, (since - until) / 2);
  return {};
}

// A step of the playhead, as one nest sees it.
struct NestStep {
  Course before, now;
  Time length{};
};

Time next_lead(const Timeline& timeline, const ClipClock& clock, Time lead, const NestStep& seen) {
  const Moment &before = seen.before.moment, &now = seen.now.moment;
  if (!seen.now.shown || !clock.window.contains(now.keyed)) return {};
  const Time step = std::chrono::abs(clock.scaled(seen.length));
  const Time margin = step / margins_in_a_step;
  const auto clear = [&](const Moment& moment) {
    lead += push_from_edges(locate(timeline, with_lead(clock, {&lead, 1}, 0), moment), margin);
  };
  // A scene starts on the very edge of a frame, before any step is known.
  if (lead == Time::zero() && clock.window.contains(before.keyed)) clear(before);
  clear(now);
  if (std::chrono::abs(lead) > step + margin) lead += lead > Time::zero() ? -step : step;
  return lead;
}

// Where the playhead would be with that lead, and what lead that really gives the clip.
std::pair<Time, Time> shift_and_lead(const Timeline& timeline, const Viewer& viewer,
                                     Playhead playhead, const Course& now, Time wanted) {
  const double rate = now.rate_of(viewer.clock) * (playhead.rate < 0 ? -1 : 1);
  if (wanted == Time::zero() || rate == 0) return {};
  const Time shift = TrackClock{.speed = 1 / rate}.scaled(wanted);
  playhead.position += shift;
  const Course then = course_at(timeline, playhead, viewer.nest);
  if (!then.shown || !viewer.clock.window.contains(then.moment.keyed)) return {};
  return {shift, viewer.clock.read(then.moment) - viewer.clock.read(now.moment)};
}

}  // namespace

void Pacer::follow(const std::shared_ptr<const Timeline>& timeline, const Playhead& playhead,
                   Time step) {
  const bool same_scene = std::exchange(timeline_, timeline).lock() == timeline;
  const Playhead before = std::exchange(last_, playhead);
  const Time moved = std::chrono::abs(playhead.position - before.position);
  const bool stands = moved == Time::zero();
  if (timeline && same_scene && stands && before.laps == playhead.laps) return;
  if (!timeline || !same_scene ||
      (!stands && (step == Time::zero() || std::max(step, moved) > longest_refresh))) {
    for (std::vector<Time>* times : {&wanted_, &leads_, &shifts_})
      times->assign(timeline ? timeline->viewers.size() : 0, Time());
    return;
  }
  NestStep seen;
  std::optional<std::uint32_t> nest;  // that it is for
  for (std::size_t i = 0; i < leads_.size(); ++i) {
    const Viewer& viewer = timeline->viewers[i];
    if (timeline->sequences[viewer.clock.sequence].picture_of.size() < 2) continue;
    if (std::exchange(nest, viewer.nest) != viewer.nest) {
      seen.before = course_at(*timeline, before, viewer.nest);
      seen.now = course_at(*timeline, playhead, viewer.nest);
      seen.length = TrackClock{.speed = seen.now.running_rate}.scaled(moved);
    }
    if (!stands) wanted_[i] = next_lead(*timeline, viewer.clock, wanted_[i], seen);
    std::tie(shifts_[i], leads_[i]) =
        shift_and_lead(*timeline, viewer, playhead, seen.now, wanted_[i]);
  }
}

}  // namespace flipbook::core
