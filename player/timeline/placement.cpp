#include "player/timeline/placement.hpp"

#include <cmath>
#include <numbers>

namespace flipbook::core {
namespace {

// Exact at right angles, so that a quarter turn keeps pixels whole.
Vec2 heading_of(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  const Vec2 direction{std::cos(radians), std::sin(radians)};
  if (std::fmod(degrees, 90) != 0) return direction;
  return {std::round(direction.x), std::round(direction.y)};
}

}  // namespace

Affine Placement::to_frame(Vec2 size) const {
  const Vec2 axis = heading_of(rotation) * scale;
  Affine map{axis * stretch.x, Vec2{-axis.y, axis.x} * stretch.y};
  map.origin = position - map.along(anchor * size);
  return map;
}

}  // namespace flipbook::core
