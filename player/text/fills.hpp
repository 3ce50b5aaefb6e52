#pragma once

#include <vector>

#include "player/text/mask.hpp"

namespace flipbook::core {

// Plain letters within a window of the pixel grid: how much of each pixel they cover, and in what
// colour. Coverage is summed whatever the colour, so joined letters of two colours have no seam.
class Fills {
 public:
  Fills(const PixelWindow& window, Color usual)
      : window_(window), usual_(usual), coverage_(window) {}

  // As Mask::add.
  void add(FT_Library library, const Shape& shape, Color color, Vec2 at, Vec2 scale);
  // Gives `color` to the pixels of `area` that nothing covers, for a colour glyph to take its
  // alpha.
  void claim(const Box& area, Color color);

  const Mask& coverage() const { return coverage_; }
  Color color_at(std::size_t pixel) const { return colors_.empty() ? usual_ : colors_[pixel]; }

 private:
  // Mixes `color` into `part`, by how much of each pixel `shares` covers. Null is `claim`.
  void mix_in(const PixelWindow& part, Color color, const Mask* shares);

  PixelWindow window_;
  Color usual_;
  Mask coverage_;
  std::vector<Color> colors_;  // none while all have the usual one
};

}  // namespace flipbook::core
