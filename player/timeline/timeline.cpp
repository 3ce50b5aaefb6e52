#include "player/timeline/timeline.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

void add_layers(const std::vector<TimelineLayer>& layers, std::vector<const TimelineLayer*>& all) {
  for (const TimelineLayer& layer : layers) {
    all.push_back(&layer);
    const auto* group = std::get_if<GroupLayer>(&layer.content);
    if (group) add_layers(group->layers, all);
    if (group && group->mask) add_layers(*group->mask, all);
  }
}

}  // namespace

const Visual* TimelineLayer::visual() const {
  return std::visit(
      []<class Kind>(const Kind& layer) -> const Visual* {
        if constexpr (std::is_base_of_v<Visual, Kind>) return &layer;
        return nullptr;
      },
      content);
}

std::vector<const TimelineLayer*> Timeline::all_layers() const {
  std::vector<const TimelineLayer*> all;
  add_layers(layers, all);
  for (const auto& scene : nested) add_layers(scene->layers, all);
  return all;
}

std::size_t Timeline::first_cue_from(Time time) const {
  return std::ranges::lower_bound(cues, time, {}, &TimedCommand::time) - cues.begin();
}

Time Timeline::step_frames(Time time, int count) const {
  if (!is_clip) return frame_rate().start_of(frame_rate().index_at(time) + count);
  const Sequence& clip = sequences[0];
  const std::int64_t frame = std::int64_t{locate(clip, Loop::none, time).frame} + count;
  return clip.starts[std::clamp<std::int64_t>(frame, 0, std::ssize(clip.picture_of) - 1)];
}

}  // namespace flipbook::core
