// What passes between the game's thread and the one that mixes.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "player/audio/audio_output.hpp"
#include "player/audio/mixer.hpp"

namespace flipbook::core {

void apply_command(const MixCommand& command, Mixer& mixer);

struct ClockReading {
  Time clock{};
  bool paused = false;
};

// The work of one or more updates, which takes effect all at once.
struct MixUpdate {
  std::vector<MixCommand> commands;
  std::optional<ClockReading> reading;
};

// Neither side waits for the other: one that finds it busy tries again at its next turn. An `exact`
// one never puts anything off or leaves it out, so what passes depends on the order of calls alone.
class Mailbox {
 public:
  explicit Mailbox(bool exact = false) : exact_(exact) {}

  // Empties `commands`, if it can.
  void post(std::vector<MixCommand>& commands, ClockReading reading);
  // Overwrites `update` with what was posted since the last time.
  void collect(MixUpdate& update);

  void wait(std::chrono::milliseconds time);  // or less, until there are commands or it closes
  void close();
  bool closed() const { return closed_; }

  void warn(Error warning);
  std::optional<Error> take_warning();

 private:
  std::unique_lock<std::mutex> enter(std::mutex& mutex) const {
    return exact_ ? std::unique_lock(mutex) : std::unique_lock(mutex, std::try_to_lock);
  }

  const bool exact_;
  std::mutex mutex_;
  std::condition_variable posted_;
  MixUpdate update_;
  std::atomic<bool> closed_ = false;

  std::mutex warnings_mutex_;
  std::vector<Error> warnings_;
};

}  // namespace flipbook::core
