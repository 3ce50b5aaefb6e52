// Cuts each step of time at whatever is due, and moves a scene through it and out.
#include <algorithm>

#include "player/director/director.hpp"

namespace flipbook::core {
namespace {

bool changes_music(const Command& command) {
  return std::holds_alternative<PlayMusic>(command.action) ||
         std::holds_alternative<StopMusic>(command.action);
}

// Whether this cue, which is still ahead, is part of the music that watching would leave playing.
bool is_final_music(const TimedCommand& cue, const TimedCommand* last_change,
                    const Timeline& timeline) {
  if (!timeline.keep_music) return false;
  return &cue == last_change ||
         (outlasts_scene(cue, timeline) && cue.command.sound()->bus == Bus::music);
}

// The share of `whole` that `part` is of `total`.
Time share_of(Time whole, Time part, Time total) {
  return Time(mul_div_floor(whole.count(), part.count(), total.count()));
}

// Real time, rounded up, in a stretch that fast-forward has multiplied.
Time unhurried(Time time, int factor) {
  return (time + Time(factor - 1)) / factor;
}

}  // namespace

void Director::update(Time step, Time unscaled) {
  if (halted_) return;
  left_ = paused ? Step() : Step{step * fast_forward_, unscaled * fast_forward_};
  if (left_.game > Time::zero()) awaits_code_ = false;
  if (!paused && !awaits_code_) {
    left_ = {left_.game + owed_.game, left_.unscaled + owed_.unscaled};
    owed_ = {};
  }
  if (!resuming_ || try_to_resume()) {
    if (reloading_) finish_reload();
    if (performance_ && performance_->reloading) finish_cutscene_reload();
    while (queue_.empty() ? await_trigger()
           : performance_ ? advance_cutscene()
           : playing_     ? advance_playing()
                          : try_to_start()) {
    }
  }
  if (!halted_) consume(left_, /*playing=*/false);
  left_ = {};
  rushed_music_.reset();
}

// While nothing plays. True when there is more to do in this step.
bool Director::await_trigger() {
  if (paused) return false;
  if (const auto id = triggers.take_next()) {
    enqueue({{Target::Kind::cutscene, cutscene_file(*id)}});
    return true;
  }
  if (left_.game == Time::zero()) return false;
  consume(next_slice(), /*playing=*/true);
  return true;
}

void Director::consume(Step slice, bool playing) {
  // Taken from what is left, so that rounding cannot add up over the slices of a step.
  const Step before =
      std::exchange(left_, {left_.game - slice.game, left_.unscaled - slice.unscaled});
  clock_ += before.game / fast_forward_ - left_.game / fast_forward_;
  triggers.pass(slice.game, flags);
  if (!playing) return;
  if (slice.game > Time::zero()) starts_at_once_ = 0;
  if (skip_bar_runs()) {
    skip_fill_ +=
        unhurried(before.unscaled, fast_forward_) - unhurried(left_.unscaled, fast_forward_);
  }
  pass(slice);
}

void Director::pass(Step time) {
  if (playing_) playing_->advance(time.game);
  if (performance_) performance_->runner.pass(time.game, time.unscaled);
}

// Goes from one happening to the next. True when the scene has ended; false when the step has.
bool Director::advance_playing() {
  // A scrubbed scene stays where it was put, however often it is updated.
  while (!paused) {
    if (settle_scene()) return true;
    if (skip_fill_ >= skip_hold_time) {
      finish(EndReason::skipped);
      return true;
    }
    if (left_.game == Time::zero() && left_.unscaled == Time::zero()) break;
    consume(next_slice(), /*playing=*/true);
  }
  return false;
}

// Does all that is due in the scene. True when it has ended.
bool Director::settle_scene() {
  fire_due_cues();
  if (playing_->remaining() > Time::zero() || playing_->holding()) return false;
  if (playing_->timeline().end_mode == EndMode::hold && !playing_->rewinding()) {
    playing_->begin_hold();
    report(EventKind::hold, playing_->time()).id = playing_->timeline().id;
    return false;
  }
  finish(skipping()              ? EndReason::skipped
         : playing_->rewinding() ? EndReason::rewound
                                 : EndReason::finished);
  return true;
}

// Until the next cue, the scene's end, or whatever the cutscene has next.
std::optional<Time> Director::time_to_next() const {
  std::optional<Time> least = performance_ ? performance_->runner.due() : std::nullopt;
  if (playing_ && !playing_->holding()) {
    const TimedCommand* cue = playing_->next_cue();
    keep_least(least, cue ? cue->time - playing_->position() : playing_->remaining());
  }
  return least;
}

// As much of the step as passes before something is due, on either clock.
Director::Step Director::next_slice() const {
  constexpr Time never = Time::max();
  const Time game =
      std::min(time_to_next().value_or(never), triggers.time_to_next_cooldown().value_or(never));
  Time unscaled = performance_ ? performance_->runner.reading_due().value_or(never) : never;
  if (skip_bar_runs()) {
    const Time after = unhurried(left_.unscaled, fast_forward_) - (skip_hold_time - skip_fill_);
    unscaled = std::min(unscaled, left_.unscaled - after * fast_forward_);
  }
  Step slice = left_;
  if (game < slice.game) slice = {game, share_of(left_.unscaled, game, left_.game)};
  if (unscaled < slice.unscaled) slice = {share_of(left_.game, unscaled, left_.unscaled), unscaled};
  return slice;
}

void Director::report_token(const Command& command, Time time, bool skipped) {
  Event& event = report(EventKind::token, time);
  event.command = playing_->share(command);
  event.skipped = skipped;
}

// Whether a token that fires out of real time counts, which it does unless it is cosmetic. Every
// change of music is acted on, so that the music ends up right, but the game hears only the last.
bool Director::survives_rush(const Command& command) {
  if (!changes_music(command)) return !command.cosmetic;
  if (replaying()) return true;
  if (rushed_music_) events.erase(events.begin() + *rushed_music_);
  rushed_music_ = std::ssize(events);
  return true;
}

void Director::fire_due_cues() {
  const bool rushed = skipping() || replaying();
  for (const TimedCommand* cue = playing_->next_cue(); cue && cue->time <= playing_->position();
       cue = playing_->next_cue()) {
    playing_->disarm_next_cue();
    if (rushed && !survives_rush(cue->command)) continue;
    report_token(cue->command, cue->time, rushed);
    if (!is_booked(cue->command)) act(cue->command, playing_->id());
  }
}

void Director::fire_remaining_cues() {
  const Timeline& timeline = playing_->timeline();
  const auto ahead = std::span(timeline.cues).subspan(playing_->next_cue_index());
  const auto last = std::find_if(ahead.rbegin(), ahead.rend(), [](const TimedCommand& cue) {
    return changes_music(cue.command);
  });
  const TimedCommand* last_change = last == ahead.rend() ? nullptr : &*last;
  // The last change of music goes to the mixer first, lest it stop the audio tracks that are kept.
  if (last_change && timeline.keep_music) {
    act(last_change->command, 0, timeline.duration - last_change->time);
  }
  // A cutscene promises the music of watching, where this scene would have ended what was playing.
  const bool silences = last_change && !timeline.keep_music && inner_;
  if (silences) soundtrack.stop_music(clock_, {});
  while (playing_->next_cue()) {
    const TimedCommand& cue = *playing_->next_cue();
    playing_->disarm_next_cue();
    const bool tells_of_silence = silences && &cue == last_change && !cue.command.sound();
    if (cue.command.cosmetic && !tells_of_silence && !is_final_music(cue, last_change, timeline))
      continue;
    report_token(cue.command, cue.time, true);
    if (&cue != last_change) act(cue.command, 0, timeline.duration - cue.time);
  }
}

// A scene that a cutscene's skip ran through has started no sound, not even those that it keeps.
void Director::start_kept_tracks() {
  const Timeline& timeline = playing_->timeline();
  if (playing_->rewinding()) return;
  for (const TimedCommand& cue : timeline.cues) {
    if (!is_final_music(cue, nullptr, timeline)) continue;
    report_token(cue.command, timeline.duration, true);
    act(cue.command, 0, timeline.duration - cue.time);
  }
}

void Director::finish(EndReason reason) {
  soundtrack.leave(*playing_, clock_);
  if (skipping() && reason == EndReason::skipped) start_kept_tracks();
  fire_remaining_cues();
  playing_->jump_to_end();
  const Time end = playing_->end_time();
  if (!playing_->rewinding()) {
    for (std::size_t i = 0; const Command& command : playing_->timeline().on_end) {
      if (playing_->has_fired_on_end(i++)) continue;
      report_token(command, end, false);
      act(command, 0);
    }
  }
  if (reason != EndReason::failed && !inner_) closing_ = playing_;
  close_scene(reason, end);
}

}  // namespace flipbook::core
