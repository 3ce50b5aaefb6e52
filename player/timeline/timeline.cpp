#include "player/timeline/timeline.hpp"

#include <algorithm>

namespace flipbook::core {

std::size_t Timeline::first_cue_from(Time time) const {
  return std::ranges::lower_bound(cues, time, {}, &TimedCommand::time) - cues.begin();
}

}  // namespace flipbook::core
