// One scene file, as written and as resolved. The scenes that it nests have views of their own.
#pragma once

#include <deque>

#include "player/timeline/scene_times.hpp"
#include "player/timeline/timeline.hpp"

namespace flipbook::core {

struct PlacedTrack {
  const Track& track;
  Place place;
  const TimelineLayer* layer = nullptr;  // null when it does not paint, or its asset is missing
  const PlacedTrack* group = nullptr;    // that holds it, or that it masks
  Window open = all_time;                // when it and all its groups are in
  std::vector<Time> key_times;           // of the keyframes that place it, in order

  template <class Content>
  const Content* layer_as() const {
    return layer ? std::get_if<Content>(&layer->content) : nullptr;
  }
};

class SceneView {
 public:
  SceneView(const Scene& written, const Timeline& resolved, const ResolveContext& context);
  SceneView(const SceneView&) = delete;

  const Scene& scene;
  const Timeline& timeline;
  const SceneTimes times;
  std::deque<PlacedTrack> tracks;  // in the file's order, each group before what it holds
  std::vector<Time> camera_times;  // of its keyframes, in order

 private:
  void add(const std::vector<Track>& siblings, const std::vector<TimelineLayer>& layers,
           const PlacedTrack* group, std::string_view list);
};

}  // namespace flipbook::core
