#include "tools/editor/operations/markers.hpp"

#include <algorithm>

#include "player/timeline/scene_times.hpp"

namespace flipbook::core::editing {
namespace {

bool has_marker(const Scene& scene, std::string_view name) {
  return std::ranges::any_of(scene.markers, [&](const auto& named) { return named.first == name; });
}

void for_each_use(Scene& scene, const std::string& name,
                  const std::function<void(TimePoint&)>& visit) {
  const auto if_use = [&](TimePoint& point) {
    if (point.marker == name) visit(point);
  };
  if (scene.loop_from) if_use(*scene.loop_from);
  for (auto& named : scene.markers) {
    if (auto* point = std::get_if<TimePoint>(&named.second)) if_use(*point);
  }
  for (Track& track : scene.tracks) for_each_point(track, if_use);
}

}  // namespace

std::size_t add_marker(Scene& scene, Time at) {
  int number = 1;
  while (has_marker(scene, "marker" + std::to_string(number))) ++number;
  scene.markers.emplace_back("marker" + std::to_string(number), TimePoint{"", tidy(at)});
  return scene.markers.size() - 1;
}

bool rename_marker(Scene& scene, std::size_t index, const std::string& name) {
  if (has_marker(scene, name)) return false;
  for_each_use(scene, scene.markers[index].first, [&](TimePoint& point) { point.marker = name; });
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
  const auto& track = std::get<SpriteTrack>(scene.tracks[index_sprites(scene).at(source.track)]);
  source.source =
      tidy(std::max(source.source + from_ms(to_ms(to - timing({name})) * track.speed), Time()));
}

void remove_marker(Scene& scene, std::size_t index, const Timing& timing) {
  for_each_use(scene, scene.markers[index].first,
               [&](TimePoint& point) { point = timing.retimed({}, timing(point)); });
  scene.markers.erase(scene.markers.begin() + index);
}

}  // namespace flipbook::core::editing
