#include "player/audio/live_mix.hpp"

#include <algorithm>
#include <utility>

namespace flipbook::core {
namespace {

using namespace std::chrono_literals;

constexpr Time most_drift = 40ms;
// Sound runs on through a long frame, but not through a game that has stopped: one whose updates
// take no time, or one that makes none.
constexpr Time longest_standstill = 100ms;
constexpr Time longest_stall = 1s;

}  // namespace

LiveMix::LiveMix(Mailbox& mailbox, int rate, Streaming streaming)
    : mailbox_(mailbox), mixer_(rate, streaming), drift_limit_(frames_in(most_drift, rate)) {}

bool LiveMix::listen(Queue queue, std::int64_t elapsed) {
  mailbox_.collect(update_);
  standing_ += elapsed;
  if (!update_.reading) {
    if (standing_ > frames_in(longest_stall, mixer_.rate())) running_ = false;
    return false;
  }
  const std::int64_t step = read_clock();

  // In silence the mix can move unheard, and so go back for the attack of a new sound.
  const auto onset = first_missed_onset();
  const std::int64_t replayed = running_ && onset ? cursor_ - *onset : 0;
  const bool starts_afresh =
      should_run() && (onset || !running_) && silent_for(std::max(queue.frames, replayed));
  if (starts_afresh) {
    mixer_.cut();
    // After a pause it goes on from where it was, unless that is out of step.
    if (onset || std::abs(cursor_ - clock_) > drift_limit_) cursor_ = onset.value_or(clock_);
    was_ahead_ = false;
  } else if (should_run() && (step != 0 || !running_) &&
             has_strayed(queue.lead, limit_for(step, elapsed))) {
    cursor_ = clock_ + queue.lead;
  }
  running_ = should_run();
  for (const MixCommand& command : update_.commands) apply_command(command, mixer_);
  return starts_afresh;
}

bool LiveMix::revise(std::int64_t queued, std::int64_t delay, std::int64_t elapsed) {
  mailbox_.collect(update_);
  standing_ += std::min(elapsed, drift_limit_);  // one long frame is no standstill
  const std::int64_t step = update_.reading ? read_clock() : 0;
  const bool ran_dry = queued <= delay;
  // A sound that keeps its attack is late by the delay, and may stay so.
  const std::int64_t limit = limit_for(step, elapsed) + delay;
  const bool strayed =
      should_run() && (step != 0 || !running_) && has_strayed(running_ ? queued : delay, limit);
  if (!ran_dry && !strayed && running_ == should_run() && update_.commands.empty()) return false;

  if (strayed || (ran_dry && running_)) {
    cursor_ = clock_ + delay;
  } else if (running_) {
    cursor_ -= queued - delay;
  }
  running_ = should_run();
  // A stream that dropped out would be missing from the whole queue.
  mixer_.wait_for_streams();
  mixer_.skip_to(clock_);
  for (const MixCommand& command : update_.commands) apply_command(command, mixer_);
  keep_attacks(limit_for(step, step));
  return true;
}

// Returns how far it has moved.
std::int64_t LiveMix::read_clock() {
  const std::int64_t clock = frames_in(update_.reading->clock, mixer_.rate());
  const std::int64_t step = clock - std::exchange(clock_, clock);
  const bool was_paused = std::exchange(paused_, update_.reading->paused);
  if (step != 0 || was_paused || !update_.commands.empty()) standing_ = 0;
  return step;
}

bool LiveMix::should_run() const {
  return !paused_ && standing_ <= frames_in(longest_standstill, mixer_.rate());
}

// Of the new sounds that the mix has passed, or is yet to start on, but that are still in step.
std::optional<std::int64_t> LiveMix::first_missed_onset() const {
  const bool in_step = running_ && cursor_ >= clock_ - drift_limit_;
  std::optional<std::int64_t> first;
  for (const MixCommand& command : update_.commands) {
    const auto* start = std::get_if<StartSound>(&command);
    if (!start) continue;
    const std::int64_t at = frames_in(start->command.at, mixer_.rate());
    if (at < clock_ - drift_limit_ || (in_step && at >= cursor_)) continue;
    first = std::min({at, clock_, first.value_or(never)});
  }
  return first;
}

// The reading may be as old as a step, or as the time since the last look.
std::int64_t LiveMix::limit_for(std::int64_t step, std::int64_t elapsed) const {
  const std::int64_t doubt =
      std::min({step, elapsed, frames_in(longest_standstill, mixer_.rate())});
  return std::max(drift_limit_, doubt + doubt / 2);
}

bool LiveMix::has_strayed(std::int64_t lead, std::int64_t limit) {
  const std::int64_t drift = cursor_ - lead - clock_;
  // A game that is held up after it measures its step reports one stale time, so wait for another.
  const bool strayed = drift < -limit || (drift > limit && (was_ahead_ || !running_));
  was_ahead_ = drift > limit && !strayed;
  return strayed;
}

// Goes back for the sounds that began up to `latest` ago. Where that would repeat a piece of an
// older sound, it delays them instead.
void LiveMix::keep_attacks(std::int64_t latest) {
  std::vector<VoiceId> begun;
  std::int64_t onset = cursor_;
  for (const MixCommand& command : update_.commands) {
    const auto* start = std::get_if<StartSound>(&command);
    if (!start || start->command.played != Time{}) continue;
    const std::int64_t at = frames_in(start->command.at, mixer_.rate());
    if (at < clock_ - latest || at >= cursor_) continue;
    begun.push_back(start->command.voice);
    onset = std::min(onset, at);
  }
  if (mixer_.plays_through(onset)) {
    for (const VoiceId voice : begun) mixer_.keep_whole(voice, cursor_);
  } else {
    cursor_ = onset;
  }
}

void LiveMix::go_unheard() {
  mixer_.skip_to(clock_);
  listen({}, 0);
  running_ = false;
  cursor_ = -never;
}

void LiveMix::render(std::span<float> interleaved) {
  if (running_) {
    mixer_.mix(cursor_, interleaved);
    cursor_ += std::ssize(interleaved) / 2;
  } else {
    mixer_.rest(interleaved);
  }
  for (Error& failure : mixer_.take_failures()) mailbox_.warn(std::move(failure));
}

}  // namespace flipbook::core
