// Cutting parallelograms by geometry.
#pragma once

#include <limits>
#include <optional>

#include "player/picture/transform.hpp"

namespace flipbook::core {

inline constexpr double open_side = std::numeric_limits<double>::infinity();
inline constexpr Box open_box{-open_side, -open_side, open_side, open_side};
inline constexpr Box unit_box{0, 0, 1, 1};

// A box, laid on the stage by a map. Any of its sides may be open.
struct Region {
  Affine map;
  Box box = unit_box;

  Corners corners() const { return corners_of(box, map); }
  // In the box's own coordinates, the bounds of `other`, which has no open side.
  Box bounds_of(const Region& other) const;
};

Region moved(Region region, Vec2 by);
// `by` is in stage pixels; `box` is in the coordinates of `map`.
Box grown_on_stage(const Box& box, const Affine& map, double by);
// The sides of `area` that `crop` leaves; one that it does not move is open.
Box uncropped(const Box& area, const Crop& crop);

Region region_of(const Corners& corners);
Box common_part(const Box& a, const Box& b);

// The part of `corners` that lies in `region`, in shares of its sides; it may be empty. None when
// that part is no parallelogram.
std::optional<Box> share_within(const Corners& corners, const Region& region);
bool is_whole(const Box& shares);
bool are_apart(const Corners& a, const Corners& b);  // they may touch
bool is_upright(const Affine& map);

Quad part_of(const Quad& quad, const Box& shares);

}  // namespace flipbook::core
