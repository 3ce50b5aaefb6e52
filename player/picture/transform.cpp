#include "player/picture/transform.hpp"

#include <cmath>
#include <numbers>

namespace flipbook::core {
namespace {

// Exact at right angles, so that a quarter turn keeps pixels whole.
Vec2 direction_of(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  const Vec2 direction{std::cos(radians), std::sin(radians)};
  if (std::fmod(degrees, 90) != 0) return direction;
  return {std::round(direction.x), std::round(direction.y)};
}

}  // namespace

Transform::Transform(const Placement& placement, Vec2 size, double density) {
  axis_ = direction_of(placement.rotation) * (placement.scale / density);
  origin_ = placement.position - apply(placement.anchor * size);
}

void Transform::snap(Vec2 cells) {
  // The small lead makes an exact half go the same way whatever rounding it has been through.
  const auto to_grid = [](double at, double per_pixel) {
    return per_pixel > 0 ? std::floor(at * per_pixel + 0.5 + 1e-6) / per_pixel : at;
  };
  origin_ = {to_grid(origin_.x, cells.x), to_grid(origin_.y, cells.y)};
}

void Transform::match_aspect(double factor, double centre_x) {
  widening_ = factor;
  origin_.x = centre_x + (origin_.x - centre_x) * factor;
}

Vec2 Transform::apply(Vec2 point) const {
  return {origin_.x + (point.x * axis_.x - point.y * axis_.y) * widening_,
          origin_.y + point.x * axis_.y + point.y * axis_.x};
}

std::array<Vec2, 4> Transform::corners(const Box& box) const {
  return {apply({box.left, box.top}), apply({box.right, box.top}), apply({box.right, box.bottom}),
          apply({box.left, box.bottom})};
}

Box Transform::unproject(const Box& on_stage) const {
  const double area = axis_.x * axis_.x + axis_.y * axis_.y;
  Transform inverse = *this;
  inverse.axis_ = {axis_.x / area, -axis_.y / area};
  inverse.origin_ = {};
  inverse.widening_ = 1;
  const auto [left, top, right, bottom] = on_stage.moved({-origin_.x, -origin_.y});
  return bounds_of(inverse.corners({left / widening_, top, right / widening_, bottom}));
}

}  // namespace flipbook::core
