// The thread that feeds a sound device, and finds another when that one goes.
#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "player/audio/device_stream.hpp"
#include "player/audio/live_mix.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

using Clock = std::chrono::steady_clock;

constexpr auto feeding_interval = 4ms;
constexpr auto looking_interval = 500ms;  // for a change of devices
constexpr auto idle_interval = 24h;       // a command wakes it
constexpr Time buffer_time = 5ms;
constexpr Time longest_queue = 250ms;

// Looks on a thread of its own, since a look may take longer than the queue lasts.
struct DefaultDeviceWatch {
  // Never waits.
  bool has_changed() {
    if (!look.valid() && Clock::now() - last_look >= looking_interval) {
      last_look = Clock::now();
      look = std::async(std::launch::async, list_audio_devices);
    }
    if (!look.valid() || look.wait_for(0s) != std::future_status::ready) return false;
    const std::string now = look.get().preferred;
    return !now.empty() && now != preferred;
  }

  std::string preferred;
  Clock::time_point last_look = Clock::now();
  std::future<AudioDevices> look;
};

class DeviceFeeder {
 public:
  DeviceFeeder(Mailbox& mailbox, LiveMix& mix, DeviceStream& stream, int rate)
      : mailbox_(mailbox),
        mix_(mix),
        stream_(stream),
        rate_(rate),
        buffer_(2 * frames_in(buffer_time, rate)),
        period_(stream.period()),
        depth_(2 * period_ + std::ssize(buffer_)) {}

  // Until the mailbox closes, the device goes, or another becomes the default.
  void run(DefaultDeviceWatch watch) {
    while (!mailbox_.closed() && !watch.has_changed()) {
      if (!feed()) return;
      if (mix_.idle()) {
        stream_.clear();
        waiting_ = 0;
      }
      mailbox_.wait(mix_.idle() ? idle_interval : feeding_interval);
    }
    if (!mix_.silent_for(waiting_)) {  // closing would cut the sound with a click
      stream_.mute();
      std::this_thread::sleep_for(FrameRate{rate_, 1}.start_of(2 * period_));
    }
  }

 private:
  std::int64_t frames_since(Clock::time_point then, Clock::time_point now) const {
    return frames_in(std::chrono::duration_cast<Time>(std::min<Clock::duration>(now - then, 1s)),
                     rate_);
  }

  bool feed() {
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

// Keeps the mix up with the game until `time`, or until the devices are no longer `known`.
void wait_for_device(Mailbox& mailbox, LiveMix& mix, const AudioDevices& known,
                     Clock::time_point time) {
  for (Clock::time_point last_look = Clock::now(); !mailbox.closed();) {
    mix.go_unheard();
    mailbox.wait(mix.idle() ? idle_interval : looking_interval / 5);
    if (Clock::now() >= time) return;
    if (Clock::now() - last_look < looking_interval) continue;
    last_look = Clock::now();
    if (list_audio_devices() != known) return;
  }
}

}  // namespace

void play_on_device(Mailbox& mailbox, int rate, Executor& executor) {
  LiveMix mix(mailbox, rate, {&executor});
  // A device may be only busy, which no list shows. But OpenAL prints a line at each failure, so
  // the tries get rarer.
  Clock::duration patience = looking_interval;
  bool warned = false;
  while (!mailbox.closed()) {
    const AudioDevices devices = list_audio_devices();
    const Clock::time_point tried = Clock::now();
    if (const auto opened = DeviceStream::open(rate)) {
      DeviceFeeder(mailbox, mix, **opened, rate).run({devices.preferred});
      mix.go_unheard();
      if (Clock::now() - tried > looking_interval) {  // else it fails as soon as it is opened
        patience = looking_interval;
        warned = false;
        continue;
      }
    } else if (!std::exchange(warned, true)) {
      mailbox.warn(opened.error());
    }
    wait_for_device(mailbox, mix, devices, tried + patience);
    patience = std::min<Clock::duration>(2 * patience, 1min);
  }
}

}  // namespace flipbook::core
