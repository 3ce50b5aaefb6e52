// Time in the mix is counted in stereo frames from the clock's zero.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "formats/base/time.hpp"

namespace flipbook::core {

inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max() / 2;

// To the nearest frame.
inline std::int64_t frames_in(Time time, int rate) {
  return (mul_div_floor(time.count(), 2 * rate, flicks_per_second) + 1) >> 1;
}

// The shortest fade that is not heard as a click: 5 ms.
inline std::int64_t declick_frames(int rate) {
  return rate / 200;
}

// A straight line from 0 at `begin` to 1 at `end`, level on either side. The default is always 1.
struct Ramp {
  std::int64_t begin = -never;
  std::int64_t end = -never;

  double at(std::int64_t frame) const {
    if (frame >= end) return 1;
    if (frame <= begin) return 0;
    return static_cast<double>(frame - begin) / static_cast<double>(end - begin);
  }
};

// A gain that moves to each new value in a straight line.
class Glide {
 public:
  double target() const { return to_; }
  void go_to(double value, std::int64_t frames) {
    from_ = now();
    to_ = value;
    ramp_ = {0, frames};
    elapsed_ = 0;
  }
  // The gain of the next frame.
  double advance() {
    const double value = now();
    ++elapsed_;
    return value;
  }

 private:
  double now() const {
    return elapsed_ >= ramp_.end ? to_ : from_ + (to_ - from_) * ramp_.at(elapsed_);
  }

  double from_ = 1;
  double to_ = 1;
  Ramp ramp_{0, 0};
  std::int64_t elapsed_ = 0;
};

}  // namespace flipbook::core
