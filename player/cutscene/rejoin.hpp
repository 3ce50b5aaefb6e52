// Finds a saved run's place in a script that has been edited since.
//
// It goes on at the same step if that can be recognised, else at the last label that it passed,
// else at the start.
#pragma once

#include "player/cutscene/accounts.hpp"

namespace flipbook::core {

// What is left to do once the game can hear of it.
struct Repairs {
  bool script_changed = false;
  std::vector<OwedStep> owed;
  std::vector<StepId> rerouted;  // moves that were edited under way: only their first point holds
  std::optional<Error> warning;
};

// Puts `saved.state` in terms of the new script.
Repairs rejoin(SavedRun& saved, const std::shared_ptr<const Script>& script, const Flags& flags);

}  // namespace flipbook::core
