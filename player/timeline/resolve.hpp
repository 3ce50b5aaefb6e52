// The one pass from a scene as written to a Timeline.
#pragma once

#include "player/timeline/scene_assets.hpp"
#include "player/timeline/timeline.hpp"
#include "player/timeline/translator.hpp"

namespace flipbook::core {

// Reads nested scenes, clip.json files, image headers, presets and strings, and decodes no frame. A
// missing or damaged asset is an error, but still gives a timeline: to play, if the error is minor,
// and else so that its tokens can fire.
Timeline resolve_scene(const Scene& scene, const std::string& file, const ResolveContext& context,
                       Diagnostics& diagnostics);

// For a scene file that could not be read: the errors in the presets that it names, which would
// otherwise come to light only when the rest was mended.
void check_presets_of_invalid_scene(const ResolveContext& context, const std::string& file,
                                    Diagnostics& diagnostics);

// A clip as a scene of its own size and length, with its sound and captions, on no background.
std::optional<Timeline> resolve_clip(const std::string& folder, const ResolveContext& context,
                                     Diagnostics& diagnostics);

}  // namespace flipbook::core
