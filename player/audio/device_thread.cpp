#include "player/audio/device_thread.hpp"

#include <algorithm>
#include <chrono>

#include "player/audio/live_mix.hpp"
#include "player/audio/openal_stream.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr auto feeding_interval = 4ms;
constexpr Time buffer_time = 5ms;
constexpr Time longest_queue = 250ms;

class DeviceFeeder {
 public:
  DeviceFeeder(Mailbox& mailbox, OpenAlStream& stream, int rate)
      : mailbox_(mailbox),
        stream_(stream),
        rate_(rate),
        mix_(mailbox, rate, Streaming::ahead),
        buffer_(2 * frames_in(buffer_time, rate)),
        period_(stream.period()),
        depth_(2 * period_ + std::ssize(buffer_)) {}

  // Returns false when the device has gone.
  bool run() {
    while (!mailbox_.closed()) {
      if (!feed()) return false;
      if (mix_.idle()) {
        stream_.clear();
        waiting_ = 0;
        mailbox_.wait(std::nullopt);
      } else {
        mailbox_.wait(feeding_interval);
      }
    }
    if (!mix_.silent_for(waiting_)) {  // closing would cut the sound with a click
      stream_.mute();
      std::this_thread::sleep_for(FrameRate{rate_, 1}.start_of(2 * period_));
    }
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::int64_t frames_since(Clock::time_point then, Clock::time_point now) const {
    return frames_in(std::chrono::duration_cast<Time>(std::min<Clock::duration>(now - then, 1s)),
                     rate_);
  }

  bool feed() {
    const Clock::time_point now = Clock::now();
    const OpenAlStream::Progress progress = stream_.poll();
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
    const std::int64_t played = std::min(frames_since(last_taken_, now), period_);
    const std::int64_t lead = waiting_ == 0 ? 0 : waiting_ + period_ / 2 - played;
    if (mix_.listen({waiting_, lead}, frames_since(last_fed_, now))) {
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
    return true;
  }

  Mailbox& mailbox_;
  OpenAlStream& stream_;
  int rate_;
  LiveMix mix_;
  std::vector<float> buffer_;
  std::int64_t period_;
  std::int64_t depth_;  // frames to keep queued; it grows each time that proves too few
  std::int64_t waiting_ = 0;
  Clock::time_point last_fed_ = Clock::now();
  Clock::time_point last_taken_ = last_fed_;
};

}  // namespace

void play_on_device(Mailbox& mailbox, int rate) {
  if (auto stream = OpenAlStream::open(rate); !stream) {
    mailbox.warn(stream.error());
  } else if (!DeviceFeeder(mailbox, **stream, rate).run()) {
    mailbox.warn({ErrorCode::io, "", "", "the audio device was lost, so playback is silent"});
  }
  for (MixUpdate unheard; !mailbox.closed(); mailbox.wait(std::nullopt)) mailbox.collect(unheard);
}

}  // namespace flipbook::core
