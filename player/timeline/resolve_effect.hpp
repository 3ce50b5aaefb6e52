// Matches a track's params, and their keyframes, to those that its preset declares.
#pragma once

#include "player/timeline/scene_times.hpp"
#include "player/timeline/timeline.hpp"

namespace flipbook::core {

EffectLook resolve_effect(std::shared_ptr<const Preset> preset, const Named<ParamValue>& params,
                          const Place& place, Diagnostics& diagnostics);

void animate_effect(EffectLook& look, const FxTrack& track, const SceneTimes& times,
                    const Place& place, Diagnostics& diagnostics);

}  // namespace flipbook::core
