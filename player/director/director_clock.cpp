// Moves the scene that is playing through time, and out by each of its ways.
#include <algorithm>

#include "player/director/director.hpp"

namespace flipbook::core {
namespace {

bool changes_music(const TimedCommand& cue) {
  return std::holds_alternative<PlayMusic>(cue.command.action) ||
         std::holds_alternative<StopMusic>(cue.command.action);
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

}  // namespace

void Director::update(Time step, Time unscaled) {
  if (halted_) return;
  left_ = paused ? Step() : Step{step * fast_forward_, unscaled};
  if (reloading_) finish_reload();
  while (!queue_.empty() && (playing_ ? advance_playing() : try_to_start())) {
  }
  if (!halted_) consume(left_, /*playing=*/false);
  left_ = {};
}

void Director::consume(Step slice, bool playing) {
  // Taken from what is left, so that rounding cannot add up over the slices of a step.
  clock_ += left_.game / fast_forward_ - (left_.game - slice.game) / fast_forward_;
  left_ = {left_.game - slice.game, left_.unscaled - slice.unscaled};
  if (!playing) return;
  if (slice.game > Time::zero()) starts_at_once_ = 0;
  if (skip_bar_runs()) skip_fill_ += slice.unscaled;
  playing_->advance(slice.game);
}

// Goes from one happening to the next. True when the scene has ended; false when the step has.
bool Director::advance_playing() {
  Playback& playback = *playing_;
  const bool holds = playback.timeline().end_mode == EndMode::hold && !playback.rewinding();
  // A scrubbed scene stays where it was put, however often it is updated.
  while (!paused) {
    fire_due_cues();
    if (playback.remaining() == Time::zero() && !playback.holding()) {
      if (!holds) {
        finish(playback.rewinding() ? EndReason::rewound : EndReason::finished);
        return true;
      }
      playback.begin_hold();
      report(EventKind::hold, playback.time()).id = playback.timeline().id;
    }
    if (skip_fill_ >= skip_hold_time) {
      finish(EndReason::skipped);
      return true;
    }
    if (left_.game == Time::zero() && left_.unscaled == Time::zero()) break;
    consume(next_slice(), /*playing=*/true);
  }
  return false;
}

// As much of the step as passes before the next cue, the end, or a full skip bar.
Director::Step Director::next_slice() const {
  Step slice = left_;
  const TimedCommand* cue = playing_->next_cue();
  const Time until = cue ? cue->time - playing_->position() : playing_->remaining();
  if (!playing_->holding() && until < slice.game) {
    slice = {until, share_of(left_.unscaled, until, left_.game)};
  }
  if (const Time unfilled = skip_hold_time - skip_fill_;
      skip_bar_runs() && unfilled < slice.unscaled) {
    slice = {share_of(left_.game, unfilled, left_.unscaled), unfilled};
  }
  return slice;
}

void Director::report_token(const Command& command, Time time, bool skipped) {
  Event& event = report(EventKind::token, time);
  event.command = playing_->share(command);
  event.skipped = skipped;
}

void Director::fire_due_cues() {
  for (const TimedCommand* cue = playing_->next_cue(); cue && cue->time <= playing_->position();
       cue = playing_->next_cue()) {
    playing_->disarm_next_cue();
    report_token(cue->command, cue->time, false);
    if (!is_booked(cue->command)) act(cue->command, playing_->id());
  }
}

void Director::fire_remaining_cues() {
  const Timeline& timeline = playing_->timeline();
  const auto ahead = std::span(timeline.cues).subspan(playing_->next_cue_index());
  const auto last = std::find_if(ahead.rbegin(), ahead.rend(), changes_music);
  const TimedCommand* last_change = last == ahead.rend() ? nullptr : &*last;
  // The last change of music goes to the mixer first, lest it stop the audio tracks that are kept.
  if (last_change && timeline.keep_music) {
    act(last_change->command, 0, timeline.duration - last_change->time);
  }
  for (const TimedCommand& cue : ahead) {
    playing_->disarm_next_cue();
    if (cue.command.cosmetic && !is_final_music(cue, last_change, timeline)) continue;
    report_token(cue.command, cue.time, true);
    if (&cue != last_change) act(cue.command, 0, timeline.duration - cue.time);
  }
}

void Director::finish(EndReason reason) {
  soundtrack.leave(*playing_, clock_);
  fire_remaining_cues();
  playing_->jump_to_end();
  const Time end = playing_->end_time();
  if (!playing_->rewinding()) {
    for (const Command& command : playing_->timeline().on_end) {
      report_token(command, end, false);
      act(command, 0);
    }
  }
  if (reason != EndReason::failed) closing_ = playing_;
  close_item(reason, end);
}

}  // namespace flipbook::core
