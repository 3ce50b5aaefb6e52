#include "player/audio/mailbox.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace flipbook::core {

void apply_command(const MixCommand& command, Mixer& mixer) {
  if (const auto* start = std::get_if<StartSound>(&command)) {
    mixer.start(start->command, start->sound);
  } else if (const auto* stop = std::get_if<StopVoice>(&command)) {
    mixer.stop(*stop);
  } else if (const auto* steer = std::get_if<SteerVoice>(&command)) {
    mixer.steer(*steer);
  } else if (const auto* set = std::get_if<SetVolume>(&command)) {
    mixer.set_volume(set->bus, set->volume);
  }
}

void Mailbox::post(std::vector<MixCommand>& commands, ClockReading reading) {
  auto lock = enter(mutex_);
  if (!lock) return;
  update_.reading = reading;
  if (commands.empty()) return;
  std::ranges::move(commands, std::back_inserter(update_.commands));
  lock.unlock();
  commands.clear();
  posted_.notify_one();
}

void Mailbox::collect(MixUpdate& update) {
  update.commands.clear();
  update.reading.reset();
  if (const auto lock = enter(mutex_)) std::swap(update, update_);
}

void Mailbox::wait(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, time, [this] { return closed_ || !update_.commands.empty(); });
}

void Mailbox::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  posted_.notify_one();
}

void Mailbox::warn(Error warning) {
  const std::scoped_lock lock(warnings_mutex_);
  if (exact_ || std::ranges::count(warnings_, warning) == 0)
    warnings_.push_back(std::move(warning));
}

std::optional<Error> Mailbox::take_warning() {
  const auto lock = enter(warnings_mutex_);
  if (!lock || warnings_.empty()) return std::nullopt;
  Error warning = std::move(warnings_.front());
  warnings_.erase(warnings_.begin());
  return warning;
}

}  // namespace flipbook::core
