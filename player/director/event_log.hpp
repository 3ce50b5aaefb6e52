// The events that the game has yet to poll.
#pragma once

#include <span>

#include "player/director/step_clock.hpp"
#include "player/timeline/event.hpp"

namespace flipbook::core {

class EventLog {
 public:
  explicit EventLog(const StepClock& clock) : clock_(clock) {}

  Event& add(EventKind kind, PlaybackId playback, Time time);  // for the caller to fill in
  std::optional<Event> poll();
  std::span<const Event> unpolled() const { return std::span(events_).subspan(polled_); }

  // Whether a token that fires out of real time counts, which it does unless it is cosmetic. Every
  // change of music is acted on, so that the music ends up right, but the game hears only the last
  // of a rush. One that counts must be the next to be added.
  bool survives_rush(const Command& command);
  void end_rush() { rushed_music_.reset(); }

  // A snapshot that is restored where it was taken brings events that may still be waiting here.
  void drop_twins(std::span<const Event> saved);
  void resume(std::span<const Event> saved);  // after those that are waiting

  bool replaying = false;  // of a replay, the game hears only the errors

 private:
  const StepClock& clock_;
  std::vector<Event> events_;  // emptied only when all are polled, so that it stops allocating
  std::size_t polled_ = 0;
  std::optional<std::ptrdiff_t> rushed_music_;  // in `events_`
  Event unheard_;
};

}  // namespace flipbook::core
