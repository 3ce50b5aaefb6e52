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
  // `density` is pixels for each stage pixel along the block's two axes, at most `max_density`.
  // With `on_grid`, baselines, rules and the left ends of lines move to whole pixels, and the
  // block's sides become even.
  TextRaster(std::shared_ptr<const TextLayout> layout, const TextStyle& style, Vec2 density,
             bool on_grid);
  ~TextRaster();

  static double max_density(const TextLayout& layout, const TextStyle& style);

  Vec2 size() const;
  Box ink() const;                             // in whole pixels; outline and shadow included
  Vec2 origin_of(const TextLine& line) const;  // its left end and baseline

  // Overwrites `into`, whose top left is at `x`, `y`. False, leaving it unset, where there is no
  // ink. It shows the first `revealed` bytes of the text, and no icons.
  bool paint(std::int64_t x, std::int64_t y, Image& into, std::size_t revealed = SIZE_MAX);
  // Counts at least what is yet to be revealed in `area`. Equal counts paint it alike.
  std::size_t changes_to_come(const Box& area, std::size_t revealed) const;

 private:
  class Painter;
  std::unique_ptr<Painter> painter_;
};

}  // namespace flipbook::core
