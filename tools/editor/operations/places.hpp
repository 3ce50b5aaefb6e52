// Places in a scene's file, as findings name them: "tracks[2].keyframes[0].ease".
#pragma once

#include "tools/editor/operations/tracks.hpp"

namespace flipbook::core::editing {

// With nothing in it, the scene itself is selected.
struct Selection {
  TrackSet tracks;
  std::optional<std::size_t> item;    // a keyframe or a cue of the only track
  std::optional<std::size_t> marker;  // instead of tracks

  bool empty() const { return tracks.empty() && !marker; }
  std::optional<std::size_t> track() const;  // when there is exactly one
  void drop_missing(const Scene& scene);

  bool operator==(const Selection&) const = default;
};

Selection selection_at(std::string_view place, const Scene& scene);
std::string place_of(const Selection& selection, const Scene& scene);  // empty for the scene

// Whether `place` is `outer`, or a field or an item inside it.
bool is_within(std::string_view place, std::string_view outer);

}  // namespace flipbook::core::editing
