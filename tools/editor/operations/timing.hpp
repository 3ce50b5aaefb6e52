// Where a scene's times fall, and how to move one without changing the way it is written.
#pragma once

#include <map>
#include <span>

#include "player/timeline/timeline.hpp"

namespace flipbook::core::editing {

using TimeByName = std::map<std::string, Time, std::less<>>;

struct Span {
  Time start{};
  Time end{};  // inclusive
};

// What editing needs to know of a resolved scene. It may be a step behind the scene that it is
// asked about, so a name that it lacks counts as 0.
struct Timing {
  Time duration{};
  TimeByName markers;
  TimeByName sound_lengths;  // by path
  TimeByName scene_lengths;  // of those that it nests, by id

  Time operator()(const TimePoint& point) const;
  // A looping sound lasts to the scene's end, and a cue track from its first cue to its last.
  Span span(const Track& track) const;
  Time sound_length(const AudioTrack& track) const;  // of the whole file
  Time scene_length(const SceneTrack& track) const;

  // The same kind of point at another time: a marker stays one, and takes up the difference.
  TimePoint retimed(const TimePoint& point, Time to) const;
};

Timing timing_of(const Timeline& timeline, TimeByName sound_lengths);

// Down to a hundredth of a millisecond. That is a whole number of flicks, so sums of such times are
// written briefly too.
Time tidy(Time time);

// What a dragged time snaps to.
std::optional<Time> nearest_edge(Time time, std::span<const Time> edges, Time reach);
Time nearest_frame(Time time, FrameRate rate);  // tidied

template <class Kind>
concept Windowed = std::is_base_of_v<Appearance, Kind>;  // all but audio and cue tracks

// Calls `visit` with a track that is one of those, as its own kind.
void if_windowed(auto& track, const auto& visit) {
  std::visit(
      [&]<class Kind>(Kind& kind) {
        if constexpr (Windowed<Kind>) visit(kind);
      },
      track);
}

// Calls `visit` with the track, and then with all that it holds and is masked by.
template <class AnyTrack>
void for_each_within(AnyTrack& track, const auto& visit) {
  visit(track);
  auto* group = std::get_if<GroupTrack>(&track);
  if (!group) return;
  for (AnyTrack& inner : group->tracks) for_each_within(inner, visit);
  for (AnyTrack& inner : group->mask) for_each_within(inner, visit);
}

}  // namespace flipbook::core::editing
