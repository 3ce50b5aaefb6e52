#pragma once

#include <vector>

#include "formats/ease.hpp"
#include "formats/time.hpp"

namespace flipbook::core {

// Maps progress from 0 to 1. Back, Elastic and Béziers may overshoot that range in between.
double apply_ease(const Ease& ease, double progress);

// One property over time: constant before its first key and after its last.
class Curve {
 public:
  struct Key {
    Time time{};
    double value = 0;
    Ease ease;  // of the segment that leaves this key
  };

  Curve() = default;
  // `keys` may be in any order; two at one time make a jump. With none, the value is `constant`.
  Curve(double constant, std::vector<Key> keys);

  double at(Time time) const { return times_.empty() ? constant_ : interpolate(time); }

 private:
  double interpolate(Time time) const;

  double constant_ = 0;
  std::vector<Time> times_;  // apart from the keys, so that a search stays in few cache lines
  std::vector<Key> keys_;
};

}  // namespace flipbook::core
