// How time passes from a playhead down to a track: through loops, holds and nested scenes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "formats/scene.hpp"

namespace flipbook::core {

struct Timeline;

struct Window {
  Time in{};
  Time out_inclusive{};

  bool contains(Time time) const { return time >= in && time <= out_inclusive; }
  Window within(Window other) const {
    return {std::max(in, other.in), std::min(out_inclusive, other.out_inclusive)};
  }
};

inline constexpr Window all_time{Time::min() / 2, Time::max() / 2};

// What repeats between `loopFrom` and `loopTo`. The seam is at `to`, which a lap never shows.
struct Lap {
  Time from{};
  Time to{};

  Time period() const { return to - from; }
};

inline constexpr std::int64_t endless_laps = INT64_MAX;

struct Playhead {
  Time position{};  // since the scene's start; it runs on through laps and a hold
  double rate =
      1;  // scene time per unit of the player's; negative in a rewind, 0 when it has ended
  std::int64_t laps = 0;  // how often, in all, the scene goes back at its seam
};

// A scene has two clocks, which part in a loop or a hold.
struct Moment {
  Time keyed{};    // for windows, keyframes and clips that don't loop: it stays, or repeats
  Time running{};  // for looping clips and FX: it runs on
  Time seam = Time::max();
  Time lapped{};  // how far laps have set `keyed` back

  // On the running clock. What starts after the seam was not there for the laps.
  Time since(Time start) const { return running - start - (start >= seam ? lapped : Time()); }
};

// How a track runs through its clip or its scene.
struct TrackClock {
  Window window;  // cut to that of its group
  Time start{};   // when it reads `offset`
  Loop loop = Loop::none;
  double speed = 1;
  Time offset{};
  bool restarts = false;  // each lap brings it on anew, so even if it loops it does not run on

  int passes_a_round() const { return loop == Loop::none ? 0 : loop == Loop::repeat ? 1 : 2; }
  Time scaled(Time run) const;
  Time run_at(const Moment& moment) const {
    return restarts ? moment.running - moment.lapped - start : moment.since(start);
  }
  // Before any wrapping, so it may be negative or past the end.
  Time read(const Moment& moment) const {
    return offset + scaled(loop == Loop::none ? moment.keyed - start : run_at(moment));
  }
};

struct ClipClock : TrackClock {
  std::uint32_t sequence = 0;
};

struct SceneClock : TrackClock {
  const Timeline* scene = nullptr;

  Time round() const;  // of that scene's time, until it repeats; 0 when it does not
};

Moment moment_at(const Timeline& timeline, const Playhead& playhead);

// Of the nested scene. Past its end it holds, and it plays straight through a `loopTo`.
Moment moment_within(const SceneClock& clock, const Moment& outer);

// A moment, and how its clocks go on from there as the playhead moves on its way.
struct Course {
  Moment moment;
  double keyed_rate = 1;  // for each unit that the playhead travels
  double running_rate = 1;
  Time steady_for =
      Time::max();    // of that travel, until a rate or `shown` changes or a clock jumps
  bool shown = true;  // within every window that it has entered

  void enter(Window window);
  // It is steady at most until a clock that goes at `rate` has covered `distance`.
  void limit(Time distance, double rate);
  double rate_of(const TrackClock& clock) const {
    return clock.speed * (clock.loop == Loop::none ? keyed_rate : running_rate);
  }
};

// In one of Timeline::nests; 0 is the timeline itself.
Course course_at(const Timeline& timeline, const Playhead& playhead, std::uint32_t nest = 0);

// What it takes a clock at `rate` to cover `distance`, rounded up; Time::max() for never.
Time time_to_cover(Time distance, double rate);

}  // namespace flipbook::core
