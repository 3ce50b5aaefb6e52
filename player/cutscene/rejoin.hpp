// Finds a saved run's place in a script that has been edited since.
//
// It goes on at the same step if that can be recognised, else at the last label that it passed
// or the last call that it entered or left, else at the start.
#pragma once

#include "player/cutscene/accounts.hpp"

namespace flipbook::core {

// What is left to do once the game can hear of it.
struct Repairs {
  bool script_changed = false;
  std::vector<OwedStep> owed;
  // Under way: moves, of which only the first point holds, and choices, whose offer does not.
  std::vector<StepId> edited;
  std::optional<Error> warning;
};

// Puts `saved.state` in terms of the new script.
Repairs rejoin(SavedRun& saved, const std::shared_ptr<const Script>& script);

}  // namespace flipbook::core
