#include "player/gl/patch.hpp"

#include <algorithm>
#include <cmath>

#include "player/text/box.hpp"

namespace flipbook::core {
namespace {

// In canvas pixels: far below what 8 bits can show, far above rounding in the caller's arithmetic.
constexpr double negligible = 1e-4;

bool is_whole_pixel(Vec2 point) {
  return std::abs(point.x - std::round(point.x)) < negligible &&
         std::abs(point.y - std::round(point.y)) < negligible;
}

}  // namespace

Extent Extent::within(const Extent& other) const {
  return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
          {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
}

UvMap map_to_texels(const Extent& from, const Extent& texels, Vec2 size) {
  const Vec2 scale = texels.size() / from.size() / size;
  return {scale, texels.min / size - from.min * scale};
}

std::optional<Patch> Patch::of(const Quad& quad, Size stage, Size canvas) {
  const auto& corners = quad.corners;
  const Vec2 across = corners[1] - corners[0];
  const Vec2 down = corners[3] - corners[0];
  const Vec2 zoom = as_vec2(canvas) / as_vec2(stage);
  const Vec2 area{std::hypot(across.x, across.y), std::hypot(down.x, down.y)};
  const Patch patch{area, corners[0] * zoom, across * zoom / area.x, down * zoom / area.y};
  const double pixels = std::abs(cross_product(patch.x_axis, patch.y_axis)) * area.x * area.y;
  if (!std::isfinite(pixels) || pixels < negligible) return {};
  return patch;
}

Patch Patch::filling(const Extent& area, Size canvas) {
  const Vec2 zoom = as_vec2(canvas) / area.size();
  return {area.size(), area.min * zoom * -1, {zoom.x, 0}, {0, zoom.y}};
}

Vec2 Patch::density() const {
  const double pixels = std::abs(cross_product(x_axis, y_axis));
  return {pixels / std::hypot(y_axis.x, y_axis.y), pixels / std::hypot(x_axis.x, x_axis.y)};
}

Vec2 Patch::to_area(Vec2 pixel) const {
  const Vec2 step = pixel - origin;
  return Vec2{cross_product(step, y_axis), cross_product(x_axis, step)} /
         cross_product(x_axis, y_axis);
}

Extent Patch::visible(Size canvas) const {
  const Vec2 end = as_vec2(canvas);
  const Box box =
      bounds_of(std::array{to_area({}), to_area({end.x, 0}), to_area({0, end.y}), to_area(end)});
  return {{box.left, box.top}, {box.right, box.bottom}};
}

bool Patch::covers(Size canvas) const {
  const Extent seen = visible(canvas).grown({-negligible, -negligible});
  return seen.min.x >= 0 && seen.min.y >= 0 && seen.max.x <= area.x && seen.max.y <= area.y;
}

bool Patch::upright() const {
  const auto along_an_axis = [](Vec2 axis, double length) {
    return std::min(std::abs(axis.x), std::abs(axis.y)) * length < negligible;
  };
  return along_an_axis(x_axis, area.x) && along_an_axis(y_axis, area.y);
}

bool Patch::on_whole_pixels() const {
  return upright() && is_whole_pixel(origin) && is_whole_pixel(to_canvas(area));
}

}  // namespace flipbook::core
