// Asks a remote pack for pictures in the order that they are needed, a few neighbours at a time.
#pragma once

#include <algorithm>

#include "formats/base/time.hpp"
#include "player/clips/clip_reader.hpp"

namespace flipbook::core {

class WishList {
 public:
  void add(const ClipReader& clip, std::size_t picture, Time needed_in = {}) {
    const std::size_t first = std::min(first_, picture), last = std::max(last_, picture);
    if (&clip == clip_ && last - first < longest_run) {
      first_ = first;
      last_ = last;
      return;
    }
    send();
    clip_ = &clip;
    first_ = last_ = picture;
    needed_in_ = needed_in;
  }

  // Asks for the last of them. Returns how soon one is needed that has not arrived.
  Time send() {
    if (clip_ && !clip_->has_arrived(first_, last_)) lead_ = std::min(lead_, needed_in_);
    clip_ = nullptr;
    return lead_;
  }

 private:
  static constexpr std::size_t longest_run = 8;

  const ClipReader* clip_ = nullptr;
  std::size_t first_ = 0, last_ = 0;
  Time needed_in_{};
  Time lead_ = Time::max();
};

}  // namespace flipbook::core
