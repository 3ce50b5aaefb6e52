// Moving, trimming, cutting and crossfading tracks.
#pragma once

#include "tools/editor/operations/tracks.hpp"

namespace flipbook::core::editing {

// Moves them together, with all their times, no further back than the scene's start.
void move_tracks(Scene& scene, const TrackSet& tracks, Time by, const Timing& timing);

// The in and out handles. A sound is trimmed, so that what remains of it stays where it was.
void set_start(Track& track, Time to, const Timing& timing);
void set_end(Track& track, Time to, const Timing& timing);

// Whether `at` is strictly inside it, and in none of its transitions: half of one has no name. A
// looping sound has no end to give its first half.
bool can_split(const Track& track, Time at, const Timing& timing);

// Makes two tracks of one, the second just after it in the file. The first ends one flick before
// the second starts, so every moment shows exactly one of them, and in the same place as before.
// The second starts its clip from frame 0; a sound and a nested scene carry on. Each half of a
// group takes the tracks that show in it, and the cues and sounds that start in it.
void split_track(Scene& scene, std::size_t index, Time at, const Timing& timing);

struct Overlap {
  std::size_t earlier = 0;
  std::size_t later = 0;
  Time length{};
};

// With each other audio track that sounds at the same time as this one.
std::vector<Overlap> overlaps(const Scene& scene, std::size_t index, const Timing& timing);
void crossfade(Scene& scene, const Overlap& overlap);

}  // namespace flipbook::core::editing
