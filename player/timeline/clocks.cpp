#include "player/timeline/clocks.hpp"

#include <cmath>

#include "formats/base/limits.hpp"
#include "player/timeline/timeline.hpp"

namespace flipbook::core {
namespace {

// Speeds multiply as scenes nest. Sums of a few of these still fit.
constexpr double most_flicks = 1e18;

// From `position`, where the keyed clock has stopped or cycles.
Moment held(const Timeline& scene, Time position) {
  if (!scene.loop_from || position == scene.duration) return {scene.duration, position};
  const Time period = scene.duration - *scene.loop_from;
  return {*scene.loop_from + (position - scene.duration) % period, position};
}

void follow_hold(const Timeline& scene, Course& course) {
  course.keyed_rate = scene.loop_from ? course.running_rate : 0;
  if (!scene.loop_from) return;
  const Time keyed = course.moment.keyed;
  course.limit(course.keyed_rate > 0 ? scene.duration - keyed : keyed - *scene.loop_from + Time(1),
               course.keyed_rate);
}

// How far into its round. The second half of a ping-pong's is the way back.
Time phase_of(const SceneClock& clock, const Moment& outer) {
  const Time round = clock.round();
  const Time rest = clock.read(outer) % round;
  return rest < Time::zero() ? rest + round : rest;
}

Course outermost_course(const Timeline& timeline, const Playhead& playhead) {
  const double rate = playhead.rate < 0 ? -1 : 1;
  Course course{moment_at(timeline, playhead), rate, rate};
  if (rate < 0) return course;
  const Moment& now = course.moment;
  if (timeline.loop && now.lapped / timeline.loop->period() < playhead.laps) {
    course.limit(timeline.loop->to - now.keyed, 1);
  } else if (now.running - now.lapped < timeline.duration) {
    course.limit(timeline.duration - now.keyed, 1);
  } else {
    follow_hold(timeline, course);
  }
  return course;
}

void descend(const SceneClock& clock, Course& course) {
  course.enter(clock.window);
  const Moment outer = course.moment;
  const Time length = clock.scene->duration;
  course.moment = moment_within(clock, outer);
  course.keyed_rate *= clock.speed;
  course.running_rate *= clock.speed;
  if (clock.round() > Time::zero()) {
    const Time phase = phase_of(clock, outer);
    const Time into_pass = phase % length;
    course.limit(course.running_rate > 0 ? length - into_pass : into_pass + Time(1),
                 course.running_rate);
    course.keyed_rate = course.running_rate *= phase < length ? 1 : -1;
    return;
  }
  const Time keyed = clock.offset + clock.scaled(outer.keyed - clock.start);
  Course reading{{keyed}, course.keyed_rate};
  reading.enter({Time(), length - Time(1)});
  course.steady_for = std::min(course.steady_for, reading.steady_for);
  if (keyed < Time::zero()) course.keyed_rate = course.running_rate = 0;
  if (keyed >= length) follow_hold(*clock.scene, course);
}

}  // namespace

Time TrackClock::scaled(Time run) const {
  if (speed == 1) return run;
  const double flicks = static_cast<double>(run.count()) * speed;
  return Time(std::llround(std::clamp(flicks, -most_flicks, most_flicks)));
}

Time SceneClock::round() const {
  return scene->duration * passes_a_round();
}

Moment moment_at(const Timeline& timeline, const Playhead& playhead) {
  const Time position = playhead.position;
  Moment moment{position, position};
  if (const auto& loop = timeline.loop; loop && position >= loop->to) {
    moment.seam = loop->to;
    moment.lapped =
        loop->period() * std::min(playhead.laps, (position - loop->from) / loop->period());
    moment.keyed -= moment.lapped;
  }
  if (moment.keyed > timeline.duration) moment.keyed = held(timeline, moment.keyed).keyed;
  return moment;
}

Moment moment_within(const SceneClock& clock, const Moment& outer) {
  const Time length = clock.scene->duration;
  if (clock.round() > Time::zero()) {
    const Time phase = phase_of(clock, outer);
    const Time time = phase < length ? phase : 2 * length - phase;
    return {time, time};
  }
  const auto reading = [&](Time run) { return std::max(clock.offset + clock.scaled(run), Time()); };
  Moment inner{reading(outer.keyed - clock.start), reading(clock.run_at(outer))};
  if (inner.keyed >= length) inner = held(*clock.scene, std::max(inner.running, length));
  if (outer.lapped > Time::zero() && clock.start < outer.seam && !clock.restarts &&
      clock.speed > 0) {
    inner.seam = reading(outer.seam - clock.start);
    inner.lapped = clock.scaled(outer.lapped);
  }
  return inner;
}

void Course::enter(Window window) {
  const Time now = moment.keyed;
  shown = shown && window.contains(now);
  const Time after = window.out_inclusive + Time(1);
  if (keyed_rate > 0 && now < after) limit((now < window.in ? window.in : after) - now, keyed_rate);
  if (keyed_rate < 0 && now >= window.in)
    limit(now - (now < after ? window.in : after) + Time(1), keyed_rate);
}

void Course::limit(Time distance, double rate) {
  steady_for = std::min(steady_for, std::max(time_to_cover(distance, rate), Time(1)));
}

Course course_at(const Timeline& timeline, const Playhead& playhead, std::uint32_t nest) {
  if (nest == 0) return outermost_course(timeline, playhead);
  Course course = course_at(timeline, playhead, timeline.nests[nest].parent);
  descend(timeline.nests[nest].clock, course);
  return course;
}

Time time_to_cover(Time distance, double rate) {
  if (distance == Time::max() || rate == 0) return Time::max();
  const double flicks = std::ceil(static_cast<double>(distance.count()) / std::abs(rate));
  return flicks > static_cast<double>(max_scene_duration.count())
             ? Time::max()
             : Time(static_cast<std::int64_t>(flicks));
}

}  // namespace flipbook::core
