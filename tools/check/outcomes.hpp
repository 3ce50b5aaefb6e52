// The ways in which the conditions of a scene may come out, for the rules that look or listen.
#pragma once

#include <functional>

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

// Each gives true or false under the text of a condition; one that it lacks holds. In the first
// none holds. Then each track's holds alone, with those of its groups, and then with all others
// that can hold together with it. Of cues, it takes in those that `matter`.
std::vector<Flags> outcomes_of(const Timeline& timeline,
                               const std::function<bool(const Command&)>& matters);

bool holds_in(const Flags& outcome, const Condition& when);
ShutGates shut_in(const Flags& outcome, const Timeline& timeline);

// `, when "a" and "b" hold`; empty when none does.
std::string outcome_clause(const Flags& outcome);

}  // namespace flipbook::core
