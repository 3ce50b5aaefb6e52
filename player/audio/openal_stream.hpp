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

// One queue of stereo floats on the default device. It belongs to the thread that opens it, and
// its context is current on that thread alone.
class OpenAlStream {
 public:
  static Result<std::unique_ptr<OpenAlStream>> open(int rate);
  ~OpenAlStream();

  struct Progress {
    std::int64_t waiting = 0;  // frames that the device has not taken yet
    bool ran_dry = false;      // it stopped for lack of them, and the queue is now empty
    bool connected = true;
  };
  Progress poll();

  std::int64_t period() const;  // how many frames the device takes at a time
  void queue(std::span<const float> interleaved);
  void play();  // unless it is playing, or nothing is queued
  void clear();
  void mute();  // over the next period

 private:
  struct Handles;
  explicit OpenAlStream(std::unique_ptr<Handles> handles);

  std::unique_ptr<Handles> al_;
};

}  // namespace flipbook::core
