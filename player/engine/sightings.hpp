// Which of its pictures a cutscene shows now, and which it is likely to next.
#pragma once

#include "player/clips/scene_frames.hpp"
#include "player/cutscene/runner.hpp"

namespace flipbook::core {

void sight_opening(const Script& script, std::vector<Sighting>& out);
// `backstage` is what the runner's stand-ins have been drawn into.
void sight(const ScriptRunner& runner, const DrawList& backstage, std::vector<Sighting>& out);

}  // namespace flipbook::core
