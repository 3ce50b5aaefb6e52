// Glyphs as polygons, in pixels with y down.
#pragma once

#include <vector>

#include "player/text/box.hpp"
#include "player/text/font.hpp"
#include "player/text/freetype.hpp"

namespace flipbook::core {

// Filled by the non-zero rule. Outer contours run clockwise as seen, and holes the other way.
struct Shape {
  std::vector<std::vector<Vec2>> contours;
  Box box;
};

// Empty for a glyph that is blank or damaged. The origin is on the baseline.
Shape glyph_shape(FT_Face face, std::uint32_t glyph, double pixels_per_em, Synthesis synthesis);
Shape box_shape(const Box& box);

// Every point within `radius` of `shape`.
Shape dilate(const Shape& shape, double radius);

}  // namespace flipbook::core
