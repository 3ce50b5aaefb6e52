// Keeps the background from showing through two pictures that swap.
#pragma once

#include <span>

#include "player/picture/surveyed.hpp"

namespace flipbook::core {

// Whether two pictures that swap by it would let the background through.
inline bool mixes(const Passage& passage) {
  using Type = Transition::Type;
  return passage.shown < 1 && (passage.type == Type::fade || passage.type == Type::dissolve ||
                               passage.type == Type::iris);
}

// An item with a passage that mixes.
struct Fading {
  std::size_t item = 0;
  Region stage;  // that holds it
};

// An upper picture at `u` lets `1 - u` of the lower through, so for the lower to count for its own
// share, that share is divided by as much. `fading` is in the list's order.
void keep_crossfades_level(const DrawList& list, std::span<Surveyed> items,
                           std::span<const Fading> fading);

}  // namespace flipbook::core
