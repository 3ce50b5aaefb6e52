// Glyphs as polygons, in pixels with y down.
#pragma once

#include <vector>

#include "player/text/box.hpp"
#include "player/text/glyph.hpp"

namespace flipbook::core {

// Filled by the non-zero rule.
struct Shape {
  std::vector<std::vector<Vec2>> contours;
  Box box;
};

Shape outline_shape(const Outline& outline, double pixels_per_em);
Shape box_shape(const Box& box);

// Every point within `radius` of `shape`.
Shape dilate(const Shape& shape, double radius);

}  // namespace flipbook::core
