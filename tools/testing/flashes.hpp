// `sceneplay check --flashes`: draws a target, and says when it flashes and what does it.
#pragma once

#include "tools/check/check.hpp"
#include "tools/render/canvas.hpp"

namespace flipbook::core {

// Each gives one error for every stretch that flashes too much, and watches over the cut to
// whatever plays next.

// Of a scene or a clip. It watches on into a hold.
std::vector<Error> find_scene_flashes(const CheckOptions& check, const Request& request,
                                      Canvas& canvas);

// It answers the dialogue, and plays again until it has taken every option.
std::vector<Error> find_cutscene_flashes(const CheckOptions& check, const Request& request,
                                         Canvas& canvas);

}  // namespace flipbook::core
