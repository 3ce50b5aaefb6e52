#include "tools/editor/operations/places.hpp"

#include <charconv>

#include <fmt/core.h>

#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editing {
namespace {

// Takes "NAME[7]" from the front of `place`.
std::optional<std::size_t> take_index(std::string_view& place, std::string_view name) {
  if (!place.starts_with(name) || !place.substr(name.size()).starts_with('[')) return std::nullopt;
  std::size_t index = 0;
  const char* end =
      std::from_chars(place.data() + name.size() + 1, place.data() + place.size(), index).ptr;
  place.remove_prefix(std::min<std::size_t>(end + 1 - place.data(), place.size()));
  return index;
}

}  // namespace

std::optional<std::size_t> Selection::track() const {
  return tracks.size() == 1 ? std::optional(*tracks.begin()) : std::nullopt;
}

void Selection::drop_missing(const Scene& scene) {
  tracks.erase(tracks.lower_bound(scene.tracks.size()), tracks.end());
  if (item && (!track() || *item >= item_times(scene.tracks[*track()], {}).size())) item.reset();
  if (marker && *marker >= scene.markers.size()) marker.reset();
}

Selection selection_at(std::string_view place, const Scene& scene) {
  Selection selection;
  for (std::size_t i = 0; i < scene.markers.size(); ++i) {
    if (is_within(place, "markers." + scene.markers[i].first)) selection.marker = i;
  }
  if (const auto track = take_index(place, "tracks")) {
    selection.tracks = {*track};
    selection.item = take_index(place, place.starts_with(".cues") ? ".cues" : ".keyframes");
  }
  selection.drop_missing(scene);
  return selection;
}

std::string place_of(const Selection& selection, const Scene& scene) {
  if (selection.marker) return "markers." + scene.markers[*selection.marker].first;
  const auto track = selection.track();
  if (!track) return "";
  const bool has_cues = std::holds_alternative<CueTrack>(scene.tracks[*track]);
  return fmt::format("tracks[{}]{}", *track,
                     selection.item
                         ? fmt::format(".{}[{}]", has_cues ? "cues" : "keyframes", *selection.item)
                         : "");
}

bool is_within(std::string_view place, std::string_view outer) {
  if (outer.empty() || place == outer) return true;
  return place.starts_with(outer) && (place[outer.size()] == '.' || place[outer.size()] == '[');
}

}  // namespace flipbook::core::editing
