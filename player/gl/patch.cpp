#include "player/gl/patch.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

// In canvas pixels: far below what 8 bits can show, far above rounding in the caller's arithmetic.
constexpr double negligible = 1e-4;

double determinant(const Patch& patch) {
  return patch.x_axis.x * patch.y_axis.y - patch.x_axis.y * patch.y_axis.x;
}

bool is_whole_pixel(Vec2 point) {
  return std::abs(point.x - std::round(point.x)) < negligible &&
         std::abs(point.y - std::round(point.y)) < negligible;
}

}  // namespace

Extent Extent::grown(Vec2 by) const {
  return {{min.x - by.x, min.y - by.y}, {max.x + by.x, max.y + by.y}};
}

Extent Extent::within(const Extent& other) const {
  return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
          {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
}

UvMap map_to_texels(const Extent& from, const Extent& texels, Vec2 size) {
  const Vec2 scale{texels.size().x / from.size().x / size.x,
                   texels.size().y / from.size().y / size.y};
  return {
      scale,
      {texels.min.x / size.x - from.min.x * scale.x, texels.min.y / size.y - from.min.y * scale.y}};
}

std::optional<Patch> Patch::of(const Quad& quad, Size stage, Size canvas) {
  const auto& corners = quad.corners;
  const Vec2 across{corners[1].x - corners[0].x, corners[1].y - corners[0].y};
  const Vec2 down{corners[3].x - corners[0].x, corners[3].y - corners[0].y};
  const Vec2 zoom{as_vec2(canvas).x / stage.width, as_vec2(canvas).y / stage.height};
  const Vec2 area{std::hypot(across.x, across.y), std::hypot(down.x, down.y)};
  const Patch patch{area,
                    {corners[0].x * zoom.x, corners[0].y * zoom.y},
                    {across.x * zoom.x / area.x, across.y * zoom.y / area.x},
                    {down.x * zoom.x / area.y, down.y * zoom.y / area.y}};
  const double pixels = std::abs(determinant(patch)) * area.x * area.y;
  if (!std::isfinite(pixels) || pixels < negligible) return {};
  return patch;
}

Patch Patch::filling(const Extent& area, Size canvas) {
  const Vec2 zoom{canvas.width / area.size().x, canvas.height / area.size().y};
  return {area.size(), {-area.min.x * zoom.x, -area.min.y * zoom.y}, {zoom.x, 0}, {0, zoom.y}};
}

Vec2 Patch::to_canvas(Vec2 point) const {
  return {origin.x + point.x * x_axis.x + point.y * y_axis.x,
          origin.y + point.x * x_axis.y + point.y * y_axis.y};
}

Vec2 Patch::density() const {
  const double pixels = std::abs(determinant(*this));
  return {pixels / std::hypot(y_axis.x, y_axis.y), pixels / std::hypot(x_axis.x, x_axis.y)};
}

Extent Patch::visible(Size canvas) const {
  Extent bounds{{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
  for (const double x : {-origin.x, canvas.width - origin.x}) {
    for (const double y : {-origin.y, canvas.height - origin.y}) {
      const Vec2 point{(x * y_axis.y - y * y_axis.x) / determinant(*this),
                       (y * x_axis.x - x * x_axis.y) / determinant(*this)};
      bounds.min = {std::min(bounds.min.x, point.x), std::min(bounds.min.y, point.y)};
      bounds.max = {std::max(bounds.max.x, point.x), std::max(bounds.max.y, point.y)};
    }
  }
  return bounds;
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
