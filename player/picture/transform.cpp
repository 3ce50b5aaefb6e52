#include "player/picture/transform.hpp"

#include <cmath>

namespace flipbook::core {

Corners corners_of(const Box& box, const Affine& map) {
  return {map({box.left, box.top}), map({box.right, box.top}), map({box.right, box.bottom}),
          map({box.left, box.bottom})};
}

Affine inverse_of(const Affine& map) {
  const double area = cross_product(map.x, map.y);
  Affine inverse{Vec2{map.y.y, -map.x.y} / area, Vec2{-map.y.x, map.x.x} / area};
  inverse.origin = inverse.along(map.origin) * -1;
  return inverse;
}

Vec2 density_of(const Affine& map) {
  const double area = std::abs(cross_product(map.x, map.y));
  return {area / std::hypot(map.y.x, map.y.y), area / std::hypot(map.x.x, map.x.y)};
}

// The small lead makes an exact half go the same way whatever rounding it has been through.
double snapped(double at, double cells) {
  return std::floor(at * cells + 0.5 + 1e-6) / cells;
}

Transform::Transform(const Placement& placement, Vec2 size, double density) {
  Placement dense = placement;
  dense.scale /= density;
  map_ = dense.to_stage(size);
}

void Transform::snap(Vec2 cells) {
  if (cells.x > 0) map_.origin.x = snapped(map_.origin.x, cells.x);
  if (cells.y > 0) map_.origin.y = snapped(map_.origin.y, cells.y);
}

void Transform::match_aspect(double factor, double centre_x) {
  map_.x.x *= factor;
  map_.y.x *= factor;
  map_.origin.x = centre_x + (map_.origin.x - centre_x) * factor;
}

Box Transform::unproject(const Box& on_stage) const {
  // From the origin first, which keeps the precision of a picture that begins far away.
  return bounds_of(corners_of(on_stage.moved(map_.origin * -1), inverse_of({map_.x, map_.y})));
}

}  // namespace flipbook::core
