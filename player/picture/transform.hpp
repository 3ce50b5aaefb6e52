// Between a picture's own pixels and the stage.
#pragma once

#include <array>

#include "player/picture/picture.hpp"
#include "player/text/box.hpp"

namespace flipbook::core {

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

  std::array<Vec2, 4> corners(const Box& box) const;
  Box unproject(const Box& on_stage) const;  // holds all that lands there

 private:
  Vec2 apply(Vec2 point) const;

  Vec2 axis_;  // where a step along the picture's x leads
  Vec2 origin_;
  double widening_ = 1;
};

}  // namespace flipbook::core
