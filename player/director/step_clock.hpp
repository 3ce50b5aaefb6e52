// The player's clock, and what is left of the step that an update is working through.
#pragma once

#include <utility>

#include "formats/base/time.hpp"

namespace flipbook::core {

// Part of a step, on both of the game's clocks and times the fast-forward.
struct Slice {
  Time game{};
  Time unscaled{};
};

class StepClock {
 public:
  void begin(Time step, Time unscaled) {
    left_ = {step * fast_forward, unscaled * fast_forward};
    if (step > Time::zero()) awaits_code = false;
    if (!awaits_code) hand_over(owed_, left_);
  }
  void put_off() { hand_over(left_, owed_); }  // what is left joins a later step

  // As much of the step as passes before something is due, on either clock.
  Slice next_slice(std::optional<Time> game, std::optional<Time> unscaled) const {
    Slice slice = left_;
    if (game && *game < slice.game) slice = {*game, share_of(left_.unscaled, *game, left_.game)};
    if (unscaled && *unscaled < slice.unscaled)
      slice = {share_of(left_.game, *unscaled, left_.unscaled), *unscaled};
    return slice;
  }

  // Returns the real time in it. Both sums go by what is left, so that rounding cannot add up.
  Time take(Slice slice) {
    const Time was_late = late(), was_real = real_left();
    left_ = {left_.game - slice.game, left_.unscaled - slice.unscaled};
    now_ += was_late - late();
    return was_real - real_left();
  }

  // How much of the unscaled clock must be taken for this much real time to pass.
  Time hurried(Time real) const { return left_.unscaled - (real_left() - real) * fast_forward; }

  Time now() const { return now_; }
  Time late() const { return left_.game / fast_forward; }  // is whatever happens now
  Slice left() const { return left_; }
  bool spent() const { return left_.game == Time::zero() && left_.unscaled == Time::zero(); }

  int fast_forward = 1;
  // The game owes a cutscene a step that starts at this instant. A step with time in it ends that.
  bool awaits_code = false;

 private:
  static void hand_over(Slice& from, Slice& to) {
    to.game += std::exchange(from.game, {});
    to.unscaled += std::exchange(from.unscaled, {});
  }
  static Time share_of(Time whole, Time part, Time total) {
    return Time(mul_div_floor(whole.count(), part.count(), total.count()));
  }
  Time real_left() const { return (left_.unscaled + Time(fast_forward - 1)) / fast_forward; }

  Time now_{};
  Slice left_, owed_;
};

}  // namespace flipbook::core
