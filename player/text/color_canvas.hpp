#pragma once

#include <array>
#include <vector>

#include "player/text/mask.hpp"

namespace flipbook::core {

// The colour glyphs within a window of the pixel grid. As with masks, two windows agree wherever
// they overlap.
class ColorCanvas {
 public:
  using Pixel = std::array<float, 4>;  // premultiplied RGBA, each from 0 to 255

  explicit ColorCanvas(const PixelWindow& window) : window_(window) {}

  // Each is painted over what is there, with its origin at `at`.
  void paint(FT_Library library, const Shape& shape, Color color, Vec2 at, Vec2 scale);
  void paint(const Glyph& with_bitmap, Vec2 pixels_per_em, Vec2 at);

  const std::vector<Pixel>& pixels() const { return pixels_; }  // top row first; none when blank

 private:
  // Calls `source` with each pixel of `part`, counted from its corner, and lays the result on.
  void lay_on(const PixelWindow& part, const auto& source);

  PixelWindow window_;
  std::vector<Pixel> pixels_;
};

}  // namespace flipbook::core
