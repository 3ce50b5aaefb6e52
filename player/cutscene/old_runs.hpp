// Migrates a run that 0.1.0 saved. It knew its steps by number alone.
#pragma once

#include "player/cutscene/run_state.hpp"

namespace flipbook::core {

// For a script that has changed: gives each running step the number of the nearest one that could
// have made it. `scene` is the file of the scene that was open, if any.
void guess_steps(RunState& state, const std::shared_ptr<const Script>& script,
                 const std::string& scene);

// Takes it to have come straight through `script` to where it is.
void assume_history(SavedRun& saved, const Script& script);

}  // namespace flipbook::core
