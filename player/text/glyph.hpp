// What a font draws for one glyph. Lengths are ems, with y down from the baseline.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "formats/base/color.hpp"
#include "player/text/box.hpp"

namespace flipbook::core {

// How a font is made to give a style.
struct FontCut {
  std::optional<double> weight;  // on the axis of a variable font
  double thickening = 0;         // added to each stem, and to each advance
  double slant = 0;              // x for each unit of height

  bool operator==(const FontCut&) const = default;
};

// A cubic curve from the end of the one before.
struct OutlineCurve {
  Vec2 first_control;
  Vec2 second_control;
  Vec2 end;
  bool straight = false;

  static OutlineCurve line_to(Vec2 end) { return {end, end, end, true}; }
};

// Closed contours, filled by the non-zero rule. The first curve of each only marks its start.
using Outline = std::vector<std::vector<OutlineCurve>>;

struct GlyphLayer {
  Outline outline;
  std::optional<Color> color;  // else the text's
};

struct GlyphBitmap {
  Size size;
  std::vector<std::uint8_t> bytes;  // premultiplied BGRA, top row first
  double pixels_per_em = 1;
  Vec2 corner;  // the top left, before it is slanted
  double slant = 0;

  std::array<std::uint8_t, 4> rgba(int x, int y) const {
    const std::uint8_t* pixel = &bytes[4 * (static_cast<std::size_t>(y) * size.width + x)];
    return {pixel[2], pixel[1], pixel[0], pixel[3]};
  }
};

struct Glyph {
  std::vector<GlyphLayer> layers;  // bottom first; a plain letter has one
  std::optional<GlyphBitmap> bitmap;
  bool colored = false;
  Box box;  // empty when it is blank
};

}  // namespace flipbook::core
