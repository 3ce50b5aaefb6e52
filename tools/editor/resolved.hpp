// One version of the scene that is being edited, as the engine has resolved it. It never changes.
#pragma once

#include <algorithm>

#include "player/audio/sound.hpp"
#include "player/text/fonts.hpp"
#include "tools/editor/operations/timing.hpp"

namespace flipbook::core::editor {

struct Resolved {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Timeline> timeline;
  editing::Timing timing;
  std::shared_ptr<const FontSet> fonts;
  std::vector<std::shared_ptr<const Sound>> sounds;  // of its audio tracks, muted ones too

  // Null for a track that does not paint, or whose asset is missing.
  const TimelineLayer* layer(std::size_t track) const {
    const auto found = std::ranges::find(timeline->layers, track, &TimelineLayer::track);
    return found == timeline->layers.end() ? nullptr : &*found;
  }
  template <class Content>
  const Content* layer_as(std::size_t track) const {
    const TimelineLayer* found = layer(track);
    return found ? std::get_if<Content>(&found->content) : nullptr;
  }
  // Null for an FX track too.
  const Motion* motion(std::size_t track) const {
    const TimelineLayer* found = layer(track);
    return found && found->visual() ? &found->visual()->motion : nullptr;
  }
};

}  // namespace flipbook::core::editor
