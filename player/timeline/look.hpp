// Effects, crop, tint and transitions at one moment.
#pragma once

#include "player/timeline/draw_list.hpp"
#include "player/timeline/layers.hpp"

namespace flipbook::core {

Color color_at(const Curves& channels, Time time);

// These two add to the list's params and effects.
Effect effect_at(const FxLayer& layer, const Moment& moment, DrawList& out);
// Transitions keep to `window`, and effects run from `start`. A zoom goes into `placement`. False
// when it is hidden.
bool apply_finish(const Finish& finish, Time start, Window window, const Moment& moment,
                  Placement& placement, Look& look, DrawList& out);

}  // namespace flipbook::core
