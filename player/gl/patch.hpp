// The geometry of drawing, with no GL in it.
#pragma once

#include <array>
#include <optional>

#include "player/picture/picture.hpp"

namespace flipbook::core {

struct Extent {
  Vec2 min;
  Vec2 max;

  Vec2 size() const { return max - min; }
  bool empty() const { return min.x >= max.x || min.y >= max.y; }
  Extent grown(Vec2 by) const { return {min - by, max + by}; }
  Extent within(const Extent& other) const;
  Extent joined(const Extent& other) const;  // one that is empty adds nothing
  bool holds(const Extent& other) const;     // apart from rounding
  Extent rounded_out() const;
  Size pixels() const { return {static_cast<int>(size().x), static_cast<int>(size().y)}; }
};

// Takes a point to `point * scale + offset`.
struct UvMap {
  Vec2 scale;
  Vec2 offset;
};

// Stretches `from` over `texels` of a texture that is `size` texels large.
UvMap map_to_texels(const Extent& from, const Extent& texels, Vec2 size);

// A rectangular area laid on a canvas. Its own points are in stage pixels from its top left.
struct Patch {
  Vec2 area;
  Vec2 origin;  // this and the axes are in canvas pixels
  Vec2 x_axis{1, 0};
  Vec2 y_axis{0, 1};

  // None when a quad's corners have no area or are not finite.
  static std::optional<Patch> of(const std::array<Vec2, 4>& corners, Size stage, Size canvas);
  // Lays `area` exactly over the canvas.
  static Patch filling(const Extent& area, Size canvas);

  Extent whole() const { return {{}, area}; }
  Vec2 to_canvas(Vec2 point) const { return origin + x_axis * point.x + y_axis * point.y; }
  Vec2 to_area(Vec2 pixel) const;
  // On a canvas whose top left is at that pixel of this one's.
  Patch seen_from(Vec2 pixel) const { return {area, origin - pixel, x_axis, y_axis}; }
  Extent bounds_of(const Patch& other, const Extent& part) const;  // in this one's points
  Extent inner_pixels() const;  // the points at which a filter reads no pixel that an edge cuts
  Vec2 density() const;         // canvas pixels per unit, across each pair of edges
  Extent visible(Size canvas) const;  // the bounds of the canvas, in the area's points
  bool covers(Size canvas) const;
  bool upright() const;          // its edges run along the canvas's
  bool on_whole_pixels() const;  // and between its pixels
};

}  // namespace flipbook::core
