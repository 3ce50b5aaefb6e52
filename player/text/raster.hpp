#pragma once

#include <cstdint>
#include <memory>

#include "formats/image/image.hpp"
#include "player/text/layout.hpp"

namespace flipbook::core {

// A layout at one resolution, of which any part can be painted. Its pixels are counted from the
// block's top left. One thread at a time.
class TextRaster {
 public:
  // `scale` is pixels for each stage pixel, at most `max_scale`. With `on_grid`, baselines, rules
  // and the left ends of lines move to whole pixels, and the block's sides become even.
  TextRaster(std::shared_ptr<const TextLayout> layout, const TextStyle& style, double scale,
             bool on_grid);
  ~TextRaster();

  static double max_scale(const TextStyle& style);

  Vec2 size() const;
  Box ink() const;  // in whole pixels; outline and shadow included

  // Overwrites `into`, whose top left is at `x`, `y`. False, leaving it unset, where there is no
  // ink. Glyphs from `until` on are left out.
  bool paint(std::int64_t x, std::int64_t y, Image& into, TextPosition until = {});
  // At least those that would reach into `area`. Equal counts paint it alike.
  std::size_t glyphs_left_out(const Box& area, TextPosition until) const;

 private:
  class Painter;
  std::unique_ptr<Painter> painter_;
};

}  // namespace flipbook::core
