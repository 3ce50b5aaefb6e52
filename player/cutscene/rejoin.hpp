// Finds a saved run's place in a script that has been edited since.
//
// It goes on at the same step if that can be recognised, else at the last label that it passed,
// else at the start. Either way, what had a lasting effect does not have it again, and a lasting
// token that is now behind it without having fired is owed.
#pragma once

#include "player/cutscene/run_state.hpp"

namespace flipbook::core {

// What is left to do once the game can hear of it.
struct Repairs {
  struct Owed {
    std::uint32_t index = 0;  // in Script::by_index
    StepId parent = 0;
  };

  bool script_changed = false;
  std::vector<Owed> owed;
  std::vector<StepId> rerouted;  // moves that were edited under way: only their first point holds
  std::optional<Error> warning;
};

struct Rejoined {
  RunState state;  // in terms of the new script
  Repairs repairs;
};

Rejoined rejoin(SavedRun saved, const std::shared_ptr<const Script>& script, const Flags& flags);

}  // namespace flipbook::core
