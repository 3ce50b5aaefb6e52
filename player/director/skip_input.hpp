// The skip input, the bar that holding it fills, and the hint that tells of it.
#pragma once

#include <utility>

#include "formats/base/time.hpp"

namespace flipbook::core {

inline constexpr Time skip_hold_time = std::chrono::milliseconds(1100);
inline constexpr Time hint_delay = std::chrono::seconds(3);  // of a scene's holding at its end

class SkipInput {
 public:
  // A press counts only if there is an item to skip as it goes down.
  void set(bool down, bool has_item) {
    if (std::exchange(down_, down) == down) return;
    empty_bar(down && has_item);
    touched |= held_;
  }
  void use_up() { empty_bar(false); }  // the next skip needs a new press
  // If it `carries`, a press goes on to the next item, and fills its bar afresh.
  void leave_item(bool carries) {
    empty_bar(held_ && carries);
    touched = held_;
  }
  void fill(Time real) { fill_ += real; }

  bool held() const { return held_; }
  bool full() const { return fill_ >= skip_hold_time; }
  Time time_to_full() const { return skip_hold_time - fill_; }
  double progress() const { return to_seconds(fill_) / to_seconds(skip_hold_time); }
  bool wants_hint(Time in_hold) const { return touched || in_hold >= hint_delay; }

  bool touched = false;  // a key or click during this item

 private:
  void empty_bar(bool held) {
    held_ = held;
    fill_ = {};
  }

  bool down_ = false;  // as the game reports it
  bool held_ = false;  // and it has skipped nothing yet
  Time fill_{};
};

}  // namespace flipbook::core
