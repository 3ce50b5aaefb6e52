#pragma once

#include <mutex>

#include "player/audio/mailbox.hpp"

namespace flipbook::core {

// Every sample in turn. One thread may render while another makes the other calls. Unlike a
// Mailbox it never puts anything off, so the samples depend on the order of the calls alone.
class OfflineMix {
 public:
  explicit OfflineMix(int rate) : mixer_(rate) {}

  void send(MixCommand command);
  void render(std::span<float> interleaved);
  std::optional<Error> take_warning();

 private:
  Mixer mixer_;  // these two belong to the thread that renders
  std::int64_t position_ = 0;

  std::mutex mutex_;  // never held while a file is read
  std::vector<MixCommand> commands_;
  std::vector<Error> warnings_;
};

}  // namespace flipbook::core
