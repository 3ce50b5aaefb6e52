#pragma once

#include <vector>

#include "formats/base/time.hpp"
#include "formats/ease.hpp"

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

  // Reads several curves at one time. Those of a track mostly share their keyframes, and then one
  // search and one ease serve them all.
  class Reader {
   public:
    explicit Reader(Time time) : time_(time) {}

    double operator()(const Curve& curve) {
      return curve.times_.empty() ? curve.constant_ : interpolate(curve);
    }

   private:
    double interpolate(const Curve& curve);

    Time time_;
    const Key* from_ = nullptr;  // starts the segment last read, which ends at the key after it
    std::size_t next_ = 0;       // the index of that end
    double eased_ = 0;
  };

  double at(Time time) const { return Reader(time)(*this); }
  const std::vector<Key>& keys() const { return keys_; }  // by time

 private:
  double constant_ = 0;
  std::vector<Time> times_;  // apart from the keys, so that a search stays in few cache lines
  std::vector<Key> keys_;
};

}  // namespace flipbook::core
