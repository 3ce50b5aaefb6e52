#include "tools/check/scene_view.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

// A timeline keeps no time as it was written. The faults met on the way were reported as it was
// made.
SceneTimes times_again(const Scene& scene, const Timeline& timeline,
                       const ResolveContext& context) {
  Diagnostics repeated;
  SceneAssets assets(context, repeated);
  for (const auto& nested : timeline.nested) assets.scenes[nested->file] = nested;
  return {scene, timeline.file, assets, repeated};
}

std::vector<Time> sorted_times(const auto& keyframes, const SceneTimes& times) {
  std::vector<Time> sorted(keyframes.size());
  std::ranges::transform(keyframes, sorted.begin(), [&](const auto& key) { return times(key.t); });
  std::ranges::sort(sorted);
  return sorted;
}

}  // namespace

SceneView::SceneView(const Scene& written, const Timeline& resolved, const ResolveContext& context)
    : scene(written), timeline(resolved), times(times_again(written, resolved, context)) {
  if (scene.camera) camera_times = sorted_times(scene.camera->keyframes, times);
  add(scene.tracks, timeline.layers, nullptr, "tracks");
}

void SceneView::add(const std::vector<Track>& siblings, const std::vector<TimelineLayer>& layers,
                    const PlacedTrack* group, std::string_view list) {
  std::vector<const TimelineLayer*> layer_of(siblings.size());
  for (const TimelineLayer& layer : layers) layer_of[layer.track] = &layer;
  const Place within = group ? group->place : Place{timeline.file, ""};
  const Origin& owner = group ? as_visual(group->track)->origin : scene.origin;
  for (std::size_t i = 0; i < siblings.size(); ++i) {
    tracks.push_back({siblings[i], within / entry_place(owner, list, i), layer_of[i], group,
                      group ? group->open : all_time});
    PlacedTrack& placed = tracks.back();
    std::visit(
        [&]<class Kind>(const Kind& track) {
          if constexpr (std::is_base_of_v<Appearance, Kind>) {
            const Time out = track.out ? times(*track.out) : timeline.duration;
            placed.open = placed.open.within({times(track.in), out});
            placed.key_times = sorted_times(track.keyframes, times);
          }
        },
        siblings[i]);
    const auto* holder = std::get_if<GroupTrack>(&siblings[i]);
    if (!holder) continue;
    const GroupLayer& held = *placed.layer_as<GroupLayer>();
    add(holder->tracks, held.layers, &placed, "tracks");
    if (held.mask) add(holder->mask, *held.mask, &placed, "mask");
  }
}

}  // namespace flipbook::core
