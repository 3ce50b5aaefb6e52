#pragma once

#include <algorithm>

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
  Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  Box scaled(double by) const { return {left * by, top * by, right * by, bottom * by}; }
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

}  // namespace flipbook::core
