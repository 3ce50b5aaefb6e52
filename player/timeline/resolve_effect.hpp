// Matches an effect's params, and their keyframes, to those that its preset declares.
#pragma once

#include "player/timeline/layers.hpp"
#include "player/timeline/scene_times.hpp"

namespace flipbook::core {

EffectLook resolve_effect(std::shared_ptr<const Preset> preset, const Fx& fx,
                          const SceneTimes& times, const Place& place, Diagnostics& diagnostics);

}  // namespace flipbook::core
