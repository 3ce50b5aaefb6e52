// `sceneplay check --flashes`: draws a target, and says when it flashes and which tracks do it.
#pragma once

#include "player/app/tools/canvas.hpp"
#include "player/check/check.hpp"

namespace flipbook::core {

// One error for each stretch that flashes too much. It watches on into a hold, and over the cut to
// whatever plays next.
std::vector<Error> find_flashes(const CheckOptions& check, const Request& request, Canvas& canvas);

}  // namespace flipbook::core
