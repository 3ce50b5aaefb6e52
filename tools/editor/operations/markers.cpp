#include "tools/editor/operations/markers.hpp"

#include <algorithm>

#include "player/timeline/scene_times.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editing {

std::size_t add_marker(Scene& scene, Time at) {
  int number = 1;
  while (find_named(scene.markers, "marker" + std::to_string(number))) ++number;
  scene.markers.emplace_back("marker" + std::to_string(number), TimePoint{"", tidy(at)});
  return scene.markers.size() - 1;
}

bool rename_marker(Scene& scene, std::size_t index, const std::string& name) {
  if (find_named(scene.markers, name)) return false;
  for_each_time(scene, [&](TimePoint& point) {
    if (point.marker == scene.markers[index].first) point.marker = name;
  });
  scene.markers[index].first = name;
  return true;
}

void move_marker(Scene& scene, std::size_t index, Time to, const Timing& timing) {
  auto& [name, marker] = scene.markers[index];
  if (auto* point = std::get_if<TimePoint>(&marker)) {
    *point = timing.retimed(*point, to);
    return;
  }
  auto& source = std::get<SourceMarker>(marker);
  const SpriteTrack& track = *index_sprites(scene).at(source.track).track;
  source.source =
      tidy(std::max(source.source + from_ms(to_ms(to - timing({name})) * track.speed), Time()));
}

void remove_marker(Scene& scene, std::size_t index, const Timing& timing) {
  for_each_time(scene, [&](TimePoint& point) {
    if (point.marker == scene.markers[index].first) point = timing.retimed({}, timing(point));
  });
  scene.markers.erase(scene.markers.begin() + index);
}

}  // namespace flipbook::core::editing
