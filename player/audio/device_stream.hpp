// All that a library does for the sound device. It is in system/ or in miniaudio/.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "formats/base/error.hpp"

namespace flipbook::core {

// What the system offers. Asking may take as long as opening a device.
struct AudioDevices {
  std::string names;
  std::string preferred;  // changes when the default device does; empty when there is none

  bool operator==(const AudioDevices&) const = default;
};
AudioDevices list_audio_devices();

// One queue of stereo floats on the default device. It belongs to the thread that opens it.
class DeviceStream {
 public:
  static Result<std::unique_ptr<DeviceStream>> open(int rate);

  DeviceStream() = default;
  DeviceStream(const DeviceStream&) = delete;
  DeviceStream& operator=(const DeviceStream&) = delete;
  virtual ~DeviceStream() = default;

  struct Progress {
    std::int64_t waiting = 0;  // frames that the device has not taken yet
    bool ran_dry = false;      // it stopped for lack of them, and the queue is now empty
    bool connected = true;
  };
  virtual Progress poll() = 0;

  virtual std::int64_t period() const = 0;  // how many frames the device takes at a time
  virtual void queue(std::span<const float> interleaved) = 0;
  virtual void play() = 0;  // unless it is playing, or nothing is queued
  virtual void clear() = 0;
  virtual void mute() = 0;  // over the next period
};

inline Error no_audio_device() {
  return {ErrorCode::unsupported, "", "",
          "no audio device could be opened, so playback is silent until there is one"};
}

// With no card, ALSA prints a page of complaints. This stops those of the calling thread.
void silence_alsa();

}  // namespace flipbook::core
