#include "player/picture/region.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

constexpr double hairline = 1e-6;  // stage pixels: above rounding, and far below what can be seen

}  // namespace

Box Region::bounds_of(const Region& other) const {
  return core::bounds_of(corners_of(other.box, inverse_of(map) * other.map));
}

Box grown_on_stage(const Box& box, const Affine& map, double by) {
  if (box.empty() || by == 0) return box;
  const Vec2 own = Vec2{by, by} / density_of(map);
  return {box.left - own.x, box.top - own.y, box.right + own.x, box.bottom + own.y};
}

Region moved(Region region, Vec2 by) {
  region.map.origin = region.map.origin + by;
  return region;
}

Box uncropped(const Box& area, const Crop& crop) {
  const auto side = [](double from, double to, double share, double open) {
    return share > 0 ? from + (to - from) * share : open;
  };
  return {side(area.left, area.right, crop.left, -open_side),
          side(area.top, area.bottom, crop.top, -open_side),
          side(area.right, area.left, crop.right, open_side),
          side(area.bottom, area.top, crop.bottom, open_side)};
}

Region region_of(const Corners& corners) {
  return {{corners[1] - corners[0], corners[3] - corners[0], corners[0]}};
}

Box common_part(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

std::optional<Box> share_within(const Corners& corners, const Region& region) {
  const Affine inverse = inverse_of(region.map);
  const Affine seen = inverse * region_of(corners).map;
  Box kept = unit_box;
  bool is_slanted = false;
  // Keeps the shares x and y at which `depth + step.x * x + step.y * y` is not negative.
  const auto cut = [&](double depth, Vec2 step, double slack) {
    if (depth + std::min(step.x, 0.0) + std::min(step.y, 0.0) >= -slack) return;
    if (depth + std::max(step.x, 0.0) + std::max(step.y, 0.0) <= slack) {
      kept = {};
    } else if (std::abs(step.y) <= slack) {
      (step.x > 0 ? kept.left : kept.right) = -depth / step.x;
    } else if (std::abs(step.x) <= slack) {
      (step.y > 0 ? kept.top : kept.bottom) = -depth / step.y;
    } else {
      is_slanted = true;
    }
  };
  const auto between = [&](double low, double high, double Vec2::* axis) {
    const Vec2 step{seen.x.*axis, seen.y.*axis};
    const double slack = hairline * (std::abs(inverse.x.*axis) + std::abs(inverse.y.*axis));
    cut(seen.origin.*axis - low, step, slack);
    if (!kept.empty()) cut(high - seen.origin.*axis, step * -1, slack);
  };
  between(region.box.left, region.box.right, &Vec2::x);
  if (!kept.empty()) between(region.box.top, region.box.bottom, &Vec2::y);
  return is_slanted && !kept.empty() ? std::nullopt : std::optional(kept);
}

bool is_whole(const Box& shares) {
  return shares.left == 0 && shares.top == 0 && shares.right == 1 && shares.bottom == 1;
}

bool are_apart(const Corners& a, const Corners& b) {
  return share_within(a, region_of(b)).value_or(unit_box).empty() ||
         share_within(b, region_of(a)).value_or(unit_box).empty();
}

bool is_upright(const Affine& map) {
  const auto along_an_axis = [](Vec2 step) {
    return std::abs(step.x * step.y) <= 1e-9 * (step.x * step.x + step.y * step.y);
  };
  return along_an_axis(map.x) && along_an_axis(map.y);
}

Quad part_of(const Quad& quad, const Box& shares) {
  Quad part = quad;
  if (is_whole(shares)) return part;
  const auto [left, top, right, bottom] = quad.source;
  part.corners = corners_of(shares, region_of(quad.corners).map);
  part.source = {std::lerp(left, right, shares.left), std::lerp(top, bottom, shares.top),
                 std::lerp(left, right, shares.right), std::lerp(top, bottom, shares.bottom)};
  return part;
}

}  // namespace flipbook::core
