// Once a run has its place in an edited script: what had a lasting effect does not have it again,
// and a lasting token that is now behind it without having fired is owed.
#pragma once

#include "player/cutscene/alignment.hpp"
#include "player/cutscene/run_state.hpp"

namespace flipbook::core {

struct OwedStep {
  std::uint32_t index = 0;  // in Script::by_index
  StepId parent = 0;
};

// Marks the first kind in the trail, and returns the second. `replacements` are the steps that
// stand where one that ran has gone, and `replayed_from` is the turn that the run has gone back to.
std::vector<OwedStep> settle_accounts(RunState& state, const Script& script,
                                      const Alignment& alignment,
                                      const std::vector<bool>& replacements,
                                      std::uint64_t replayed_from);

}  // namespace flipbook::core
