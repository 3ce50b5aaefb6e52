#pragma once

#include <algorithm>
#include <span>

#include "formats/base/geometry.hpp"

namespace flipbook::core {

inline double cross_product(Vec2 a, Vec2 b) {
  return a.x * b.y - a.y * b.x;
}

// An upright rectangle, with y down.
struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  bool empty() const { return left >= right || top >= bottom; }
  Box moved(Vec2 by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  Box grown(double by) const { return grown({by, by}); }
  Box grown(Vec2 by) const { return {left - by.x, top - by.y, right + by.x, bottom + by.y}; }
  Box scaled(double by) const { return scaled({by, by}); }
  Box scaled(Vec2 by) const { return {left * by.x, top * by.y, right * by.x, bottom * by.y}; }
  bool overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
  // Grows to hold `other` too.
  void include(const Box& other) {
    if (other.empty()) return;
    *this = empty() ? other
                    : Box{std::min(left, other.left), std::min(top, other.top),
                          std::max(right, other.right), std::max(bottom, other.bottom)};
  }
};

inline Box box_of(Size size) {
  return {0, 0, 1.0 * size.width, 1.0 * size.height};
}

// Of at least one point.
inline Box bounds_of(std::span<const Vec2> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &Vec2::x);
  const auto [top, bottom] = std::ranges::minmax(points, {}, &Vec2::y);
  return {left.x, top.y, right.x, bottom.y};
}

}  // namespace flipbook::core
