#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "player/audio/device_stream.hpp"
#include "player/audio/live_mix.hpp"

namespace flipbook::core {

// Keeps a device's queue filled from a mix, no deeper than proves necessary.
class DeviceFeeder {
 public:
  DeviceFeeder(LiveMix& mix, DeviceStream& stream, int rate);

  bool feed();  // false when the device has gone. It never waits
  bool is_sounding() const { return !mix_.silent_for(waiting_); }

 private:
  using Clock = std::chrono::steady_clock;

  LiveMix& mix_;
  DeviceStream& stream_;
  int rate_;
  std::vector<float> buffer_;
  std::int64_t period_;
  std::int64_t depth_;  // frames to keep queued; it grows each time that proves too few
  std::int64_t waiting_ = 0;
  Clock::time_point last_fed_ = Clock::now();
  Clock::time_point last_taken_ = last_fed_;
};

}  // namespace flipbook::core
