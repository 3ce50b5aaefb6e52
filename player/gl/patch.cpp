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

Extent Extent::joined(const Extent& other) const {
  if (empty() || other.empty()) return empty() ? other : *this;
  return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
          {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
}

bool Extent::holds(const Extent& other) const {
  const Extent inner = other.grown({-negligible, -negligible});
  return inner.min.x >= min.x && inner.min.y >= min.y && inner.max.x <= max.x &&
         inner.max.y <= max.y;
}

Extent Extent::rounded_out() const {
  return {{std::floor(min.x), std::floor(min.y)}, {std::ceil(max.x), std::ceil(max.y)}};
}

UvMap map_to_texels(const Extent& from, const Extent& texels, Vec2 size) {
  const Vec2 scale = texels.size() / from.size() / size;
  return {scale, texels.min / size - from.min * scale};
}

std::optional<Patch> Patch::of(const std::array<Vec2, 4>& corners, Size stage, Size canvas) {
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

Extent Patch::bounds_of(const Patch& other, const Extent& part) const {
  const auto at = [&](double x, double y) { return to_area(other.to_canvas({x, y})); };
  const auto [min, max] = part;
  const Box box = core::bounds_of(
      std::array{at(min.x, min.y), at(max.x, min.y), at(min.x, max.y), at(max.x, max.y)});
  return {{box.left, box.top}, {box.right, box.bottom}};
}

Extent Patch::inner_pixels() const {
  Extent inner = whole().grown(Vec2{-1.5, -1.5} / density());
  if (upright()) {
    // Rounding an extent that is inside out takes it inwards.
    const auto [min, max] = Patch().bounds_of(*this, whole()).grown({negligible, negligible});
    const auto [last, first] = Extent{max, min}.rounded_out().grown({0.5, 0.5});
    inner = bounds_of(Patch(), {first, last});
  }
  return inner.min.x > inner.max.x || inner.min.y > inner.max.y ? Extent{area / 2, area / 2}
                                                                : inner;
}

Extent Patch::visible(Size canvas) const {
  return bounds_of(Patch(), {{}, as_vec2(canvas)});
}

bool Patch::covers(Size canvas) const {
  return whole().holds(visible(canvas));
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
