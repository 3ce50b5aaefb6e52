// The thread that feeds a sound device, and finds another when that one goes.
#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "player/audio/device_feeder.hpp"
#include "player/audio/sound_device.hpp"

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

using Clock = std::chrono::steady_clock;

constexpr auto feeding_interval = 4ms;
constexpr auto looking_interval = 500ms;  // for a change of devices
constexpr auto idle_interval = 24h;       // a command wakes it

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

// Until the mailbox closes, the device goes, or another becomes the default.
void feed_device(Mailbox& mailbox, LiveMix& mix, DeviceStream& stream, int rate,
                 DefaultDeviceWatch watch) {
  DeviceFeeder feeder(mix, stream, rate);
  while (!mailbox.closed() && !watch.has_changed()) {
    if (!feeder.feed()) return;
    mailbox.wait(mix.idle() ? idle_interval : feeding_interval);
  }
  if (feeder.is_sounding()) {  // closing would cut the sound with a click
    stream.mute();
    std::this_thread::sleep_for(FrameRate{rate, 1}.start_of(2 * stream.period()));
  }
}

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
      feed_device(mailbox, mix, **opened, rate, {devices.preferred});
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

class DeviceThread final : public SoundDevice {
 public:
  DeviceThread(Mailbox& mailbox, int rate, Executor& executor)
      : mailbox_(mailbox), thread_(play_on_device, std::ref(mailbox), rate, std::ref(executor)) {}

  ~DeviceThread() override {
    mailbox_.close();
    thread_.join();
  }

 private:
  Mailbox& mailbox_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<SoundDevice> SoundDevice::start(Mailbox& mailbox, int rate, Executor& executor) {
  return std::make_unique<DeviceThread>(mailbox, rate, executor);
}

}  // namespace flipbook::core
