#pragma once

#include <memory>

#include "player/audio/mailbox.hpp"

namespace flipbook::core {

// While it lives, what is posted plays on whichever device is the default.
class SoundDevice {
 public:
  static std::unique_ptr<SoundDevice> start(Mailbox& mailbox, int rate, Executor& executor);

  SoundDevice() = default;
  SoundDevice(const SoundDevice&) = delete;
  SoundDevice& operator=(const SoundDevice&) = delete;
  virtual ~SoundDevice() = default;

  // Follows each post. A device with no thread of its own is fed here.
  virtual void update() {}
};

}  // namespace flipbook::core
