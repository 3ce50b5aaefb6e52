#pragma once

#include <cstdint>
#include <memory>

#include "formats/image/image.hpp"
#include "player/text/layout.hpp"

namespace flipbook::core {

// The bytes of a text that are seen. The rest take their room.
struct ShownBytes {
  std::size_t begin = 0;
  std::size_t end = UINT32_MAX;

  bool operator==(const ShownBytes&) const = default;
  bool holds(std::size_t byte) const { return begin <= byte && byte < end; }
};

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
  // ink. It paints no icons.
  bool paint(std::int64_t x, std::int64_t y, Image& into, ShownBytes shown = {});
  // Counts at least what `shown` leaves out of `area`. Equal counts paint it alike.
  std::uint64_t left_out(const Box& area, ShownBytes shown) const;

 private:
  class Painter;
  std::unique_ptr<Painter> painter_;
};

}  // namespace flipbook::core
