// Scenes and triggers as far as they read and change flags. No player is needed to go through that.
#pragma once

#include "formats/script/triggers.hpp"
#include "tools/check/rehearsal.hpp"

namespace flipbook::core {

// Each heeds only a plan's `outset` and `transcript`, and is empty where no values could bring a
// condition to a fault.
Rehearse dry_run_of(const Timeline& timeline);  // which must outlive it
Rehearse dry_run_of(const Trigger& trigger, const std::string& place);

}  // namespace flipbook::core
