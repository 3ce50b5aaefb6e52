// Between a picture's own pixels and the stage.
#pragma once

#include <array>

#include "player/picture/picture.hpp"
#include "player/text/box.hpp"

namespace flipbook::core {

// A parallelogram: where a box's top left, top right, bottom right and bottom left land.
using Corners = std::array<Vec2, 4>;

Corners corners_of(const Box& box, const Affine& map);
Affine inverse_of(const Affine& map);  // not finite when `map` flattens
// Stage pixels for each unit along an axis, measured square to the other.
Vec2 density_of(const Affine& map);
double snapped(double at, double cells);  // to the nearest line of a grid of `cells` to a unit

class Transform {
 public:
  // For a picture that measures `size` in its own pixels, of which `density` make a stage pixel.
  Transform(const Placement& placement, Vec2 size, double density = 1);

  // Moves the picture so that its top left falls on a grid of `cells` to a stage pixel. An axis
  // with 0 is left alone.
  void snap(Vec2 cells);

  // Widens the result by `factor` about `centre_x`. A fitted stage is rounded to whole pixels, so
  // it is stretched a little; this undoes that.
  void match_aspect(double factor, double centre_x);

  const Affine& to_stage() const { return map_; }
  Corners corners(const Box& box) const { return corners_of(box, map_); }
  Box unproject(const Box& on_stage) const;  // holds all that lands there

 private:
  Affine map_;
};

}  // namespace flipbook::core
