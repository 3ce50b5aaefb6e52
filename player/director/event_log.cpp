#include "player/director/event_log.hpp"

#include <algorithm>

namespace flipbook::core {

Event& EventLog::add(EventKind kind, PlaybackId playback, Time time) {
  // Named first: GCC 12 miscompiles this assignment when its left side is the conditional itself.
  Event& event = replaying && kind != EventKind::error ? unheard_ : events_.emplace_back();
  return event = {kind, playback, time, clock_.late()};
}

std::optional<Event> EventLog::poll() {
  if (polled_ == events_.size()) return std::nullopt;
  Event event = std::move(events_[polled_++]);
  if (polled_ == events_.size()) {
    events_.clear();
    polled_ = 0;
  }
  return event;
}

bool EventLog::survives_rush(const Command& command) {
  if (!changes_music(command)) return !command.cosmetic;
  if (replaying) return true;
  if (rushed_music_) events_.erase(events_.begin() + *rushed_music_);
  rushed_music_ = std::ssize(events_);
  return true;
}

void EventLog::drop_twins(std::span<const Event> saved) {
  const auto identity = [](const Event& e) {
    return std::tuple(e.kind, e.playback, e.time, e.command ? e.command->text : e.text);
  };
  const auto first = events_.begin() + static_cast<std::ptrdiff_t>(polled_);
  if (first == events_.end()) return;
  const auto twin = std::ranges::find(saved, identity(*first), identity);
  events_.erase(
      first,
      std::ranges::mismatch(first, events_.end(), twin, saved.end(), {}, identity, identity).in1);
}

void EventLog::resume(std::span<const Event> saved) {
  // A game that copied the stage of what was stopped would undo its own loading.
  for (Event& event : events_) event.stage.reset();
  events_.insert(events_.end(), saved.begin(), saved.end());
}

}  // namespace flipbook::core
