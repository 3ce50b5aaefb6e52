#pragma once

#include <algorithm>
#include <cmath>

namespace flipbook::core {

struct Vec2 {
  double x = 0;
  double y = 0;

  bool operator==(const Vec2&) const = default;

  // Each works on the two axes apart.
  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(Vec2 other) const { return {x * other.x, y * other.y}; }
  Vec2 operator/(Vec2 other) const { return {x / other.x, y / other.y}; }
  Vec2 operator*(double factor) const { return {x * factor, y * factor}; }
  Vec2 operator/(double divisor) const { return {x / divisor, y / divisor}; }
};

// Whole pixels.
struct Size {
  int width = 0;
  int height = 0;

  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Size&) const = default;
};

inline Vec2 as_vec2(Size size) {
  return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

// In whole pixels, at least one.
inline Size scaled(Size size, double factor) {
  const auto side = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * factor)));
  };
  return {side(size.width), side(size.height)};
}

}  // namespace flipbook::core
