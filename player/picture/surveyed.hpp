#pragma once

#include "player/picture/region.hpp"

namespace flipbook::core {

inline constexpr std::size_t no_holder = SIZE_MAX;

// What an item's transitions come to, which depends on what it holds and on what it covers.
// Everything here is where it would be if no slide moved it.
struct Surveyed {
  // These two are null unless it is a track's picture.
  const Placement* placement = nullptr;
  const Look* look = nullptr;
  const Frame* frame = nullptr;    // a sprite's
  std::size_t end = 0;             // the item after it and all that it holds
  Passage coming, going;           // as they are to be drawn
  std::size_t holder = no_holder;  // the GroupItem or MaskStart that it lies under
  std::size_t mask = 0;            // a group's MaskStart, if it has one
  // The rest are known only while it, or a group that holds it, comes or goes.
  Region area;  // its own rectangle; a group's is always known
  Box extent;   // in `area`'s coordinates, all that it paints
  Box seen;     // the part of that on the stage that holds it
  Box unwiped = open_box;
  Vec2 slide;  // stage pixels

  double alpha() const { return placement->alpha * coming.fade() * going.fade(); }
};

}  // namespace flipbook::core
