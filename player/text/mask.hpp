// Coverage over a window of an endless pixel grid. Two windows agree wherever they overlap, which
// is what lets tiles meet without a seam.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "player/text/freetype.hpp"
#include "player/text/shape.hpp"

namespace flipbook::core {

struct PixelWindow {
  std::int64_t x = 0;
  std::int64_t y = 0;
  Size size;

  Box box() const { return box_of(size).moved({static_cast<double>(x), static_cast<double>(y)}); }
  // Its pixels that `area` touches, if any.
  std::optional<PixelWindow> part_under(const Box& area) const;
};

// `value` is from 0 to 255. Unlike std::lround, this is inlined.
inline std::uint8_t round_to_byte(float value) {
  return static_cast<std::uint8_t>(static_cast<int>(2 * value + 1) >> 1);
}

class Mask {
 public:
  explicit Mask(const PixelWindow& window)
      : window_(window), values_(std::size_t{1} * window.size.width * window.size.height) {}

  // Adds `shape` times `scale`, with its origin at `at`.
  void add(FT_Library library, const Shape& shape, Vec2 at, Vec2 scale);

  // A wide blur is worked out on a coarse grid. This is how many fine pixels one of its pixels
  // covers. `sigma` is in fine pixels.
  static Size blur_step(Vec2 sigma);
  // The window of coarse pixels that `blurred` needs in order to fill `window`.
  static PixelWindow blur_source(const PixelWindow& window, Vec2 sigma);
  // A Gaussian blur, where this mask covers `blur_source`.
  Mask blurred(const PixelWindow& window, Vec2 sigma) const;

  const std::vector<std::uint8_t>& values() const { return values_; }  // top row first
  bool blank() const { return blank_; }

 private:
  using Polygons = std::vector<std::vector<FT_Vector>>;  // in 64ths, from the window's corner
  void fill(FT_Library library, const Polygons& polygons, const FT_BBox& part);
  bool render(FT_Library library, const Polygons& polygons, const FT_BBox& part);

  PixelWindow window_;
  std::vector<std::uint8_t> values_;
  bool blank_ = true;
};

}  // namespace flipbook::core
