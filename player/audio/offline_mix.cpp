#include "player/audio/offline_mix.hpp"

#include <utility>

namespace flipbook::core {

void OfflineMix::send(MixCommand command) {
  const std::scoped_lock lock(mutex_);
  commands_.push_back(std::move(command));
}

void OfflineMix::render(std::span<float> interleaved) {
  std::unique_lock lock(mutex_);
  const std::vector<MixCommand> commands = std::exchange(commands_, {});
  lock.unlock();
  for (const MixCommand& command : commands) apply_command(command, mixer_);
  mixer_.mix(position_, interleaved);
  position_ += std::ssize(interleaved) / 2;
  lock.lock();
  while (auto failure = mixer_.take_failure()) warnings_.push_back(std::move(*failure));
}

std::optional<Error> OfflineMix::take_warning() {
  const std::scoped_lock lock(mutex_);
  if (warnings_.empty()) return std::nullopt;
  Error warning = std::move(warnings_.front());
  warnings_.erase(warnings_.begin());
  return warning;
}

}  // namespace flipbook::core
