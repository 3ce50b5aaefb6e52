// The line or curve that an actor or the camera travels.
#pragma once

#include <vector>

#include "player/cutscene/stage.hpp"

namespace flipbook::core {

// A centripetal Catmull-Rom curve, which makes no loop or cusp however its points are spaced.
class Way {
 public:
  Way() = default;
  explicit Way(std::vector<Vec3> points);  // one or more

  double length() const { return distances_.back(); }
  // Even steps of `progress` cover even distances. Outside 0 to 1 it goes straight on.
  Vec3 at(double progress) const;
  Vec2 heading(double progress) const;  // of any length; zero when it goes nowhere

 private:
  std::size_t piece_at(double distance) const;

  std::vector<Vec3> samples_;  // joined by straight pieces
  std::vector<double> distances_;
};

// The nearest direction, with a diagonal counting as sideways. Nothing for no heading.
std::optional<Facing> facing_of(Vec2 heading);

}  // namespace flipbook::core
