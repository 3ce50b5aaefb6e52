#include "player/audio/device_feeder.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time buffer_time = 5ms;
constexpr Time longest_queue = 250ms;

std::int64_t frames_within(std::chrono::nanoseconds time, int rate) {
  return frames_in(std::chrono::duration_cast<Time>(std::min<std::chrono::nanoseconds>(time, 1s)),
                   rate);
}

}  // namespace

DeviceFeeder::DeviceFeeder(LiveMix& mix, DeviceStream& stream, int rate)
    : mix_(mix),
      stream_(stream),
      rate_(rate),
      buffer_(2 * frames_in(buffer_time, rate)),
      period_(stream.period()),
      depth_(2 * period_ + std::ssize(buffer_)) {}

bool DeviceFeeder::feed() {
  const Clock::time_point now = Clock::now();
  const DeviceStream::Progress progress = stream_.poll();
  if (!progress.connected) return false;
  if (progress.ran_dry) {
    if (!mix_.silent_for(waiting_)) {
      depth_ = std::max(depth_, std::min(depth_ + period_, frames_in(longest_queue, rate_)));
    }
    mix_.restart();
  }
  if (progress.waiting != waiting_) last_taken_ = now;
  waiting_ = progress.waiting;

  // The device takes a period at a time. In between, its position is reckoned by the clock.
  const std::int64_t played = std::min(frames_within(now - last_taken_, rate_), period_);
  const std::int64_t lead = waiting_ == 0 ? 0 : waiting_ + period_ / 2 - played;
  if (mix_.listen({waiting_, lead}, frames_within(now - last_fed_, rate_))) {
    stream_.clear();
    waiting_ = 0;
  }
  last_fed_ = now;
  if (waiting_ == 0) last_taken_ = now;

  for (; waiting_ < depth_; waiting_ += std::ssize(buffer_) / 2) {
    mix_.render(buffer_);
    stream_.queue(buffer_);
  }
  stream_.play();
  if (mix_.idle()) {
    stream_.clear();
    waiting_ = 0;
  }
  return true;
}

}  // namespace flipbook::core
