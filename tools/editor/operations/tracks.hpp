// Adding, removing, naming and ordering tracks. A track is named by its index in the file, and a
// group is handled whole.
#pragma once

#include <set>

#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editing {

using TrackSet = std::set<std::size_t>;

// `wanted`, or the like with a number that no track has: "shot", "shot_2".
std::string unused_track_id(const Scene& scene, std::string_view wanted);

// Each returns the new index, and gives the track and all that it holds ids of their own. A new
// picture goes above the other pictures, and a copy just above its original.
std::size_t add_track(Scene& scene, Track track);
std::size_t insert_track_after(Scene& scene, std::size_t index, Track track);
std::size_t duplicate_track(Scene& scene, std::size_t index);

// Source markers on them become plain times, and text tracks that show their captions go too.
void remove_tracks(Scene& scene, const TrackSet& tracks, const Timing& timing);

std::vector<std::string> clip_track_ids(const Scene& scene);  // that markers and captions may name

// Markers and captions follow.
void rename_track(Scene& scene, std::size_t index, const std::string& id);

bool paints(const Track& track);  // all but audio and cue tracks do

// Top to bottom: those that paint, the topmost first; then audio and cue tracks in file order.
std::vector<std::size_t> row_order(const Scene& scene);

// Moves a track to the nearest row among its like. That renumbers `z`, or else reorders the file.
// Returns its new index.
std::size_t move_to_row(Scene& scene, std::size_t index, std::size_t row);

}  // namespace flipbook::core::editing
