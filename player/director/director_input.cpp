// What the player, the game and the tools do to whatever is playing.
#include <algorithm>

#include "player/director/director.hpp"

namespace flipbook::core {

// During a cutscene's scene, a skip is that scene's.
bool Director::skippable() const {
  if (playing_) return playing_->skippable();
  return performance_ && !inner_ && performance_->runner.script().timeline.skippable;
}

void Director::skip() {
  if (queue_.empty()) return;
  touched_ = true;
  if (performance_) {
    static_cast<void>(take({Gesture::Kind::skip}));
  } else if (!playing_) {
    queue_.front().skip_asked = true;
  } else if (skippable()) {
    starts_at_once_ = 0;
    finish(EndReason::skipped);
    update({}, {});  // what is next starts at once, so that no frame is drawn between the two
  }
}

void Director::hold_skip(bool down) {
  if (down == skip_down_) return;
  skip_down_ = down;
  skip_held_ = down && !queue_.empty();
  touched_ |= skip_held_;
  skip_fill_ = {};
}

void Director::let_go_of_skip() {
  skip_held_ = false;
  skip_fill_ = {};
}

void Director::show_hint() {
  touched_ |= !queue_.empty();
}

void Director::advance() {
  show_hint();
  if (!performance_) return;
  const bool reveals = performance_->runner.reveal();
  static_cast<void>(take({reveals ? Gesture::Kind::reveal : Gesture::Kind::advance}));
}

void Director::move_selection(int by) {
  show_hint();
  static_cast<void>(take({Gesture::Kind::select, by}));
}

Status Director::choose(int number) {
  show_hint();
  return take({Gesture::Kind::choose, number});
}

Status Director::finish_dialog(const std::string& label) {
  return take({Gesture::Kind::finish_dialog, 0, label});
}

void Director::run_step(const std::shared_ptr<const Instruction>& step) {
  awaits_code_ = false;
  performance_->runner.run(step);
  update({}, {});
}

// Applies an input to the cutscene, and keeps it for a replay.
Status Director::take(Gesture gesture) {
  if (!performance_ || replaying())
    return Error{ErrorCode::usage, "", "", "no cutscene is playing"};
  gesture.at = cutscene_time();
  if (Status applied = apply(gesture); !applied) return applied;
  performance_->gestures.push_back(std::move(gesture));
  starts_at_once_ = 0;
  update({}, {});
  return {};
}

Status Director::apply(const Gesture& gesture) {
  ScriptRunner& runner = performance_->runner;
  switch (gesture.kind) {
    case Gesture::Kind::advance:
      runner.reveal();  // in a replay, the line may have been made longer
      runner.advance();
      break;
    case Gesture::Kind::reveal:
      runner.reveal();
      break;
    case Gesture::Kind::select:
      runner.move_selection(gesture.number);
      break;
    case Gesture::Kind::choose:
      return runner.choose(gesture.number);
    case Gesture::Kind::finish_dialog:
      return runner.finish_dialog(gesture.label);
    case Gesture::Kind::fast_forward:
      runner.fast_forward = gesture.number > 1;
      break;
    case Gesture::Kind::skip:
      if (skipping()) break;
      if (inner_ && !playing_) inner_->skip_asked = true;
      if (skippable()) playing_ ? finish(EndReason::skipped) : runner.begin_skip();
      break;
  }
  return {};
}

void Director::seek(Time position) {
  if (performance_) {
    if (performance_->runner.open_ended()) return;
    if (position <= Time::zero()) performance_->gestures.clear();
    replay(position);
    update({}, {});
  } else if (playing_) {
    playing_->seek(position);
    book_sounds();
    load_ahead();
  } else if (!queue_.empty()) {
    queue_.front().request.from = position;
  }
}

void Director::set_fast_forward(int factor) {
  if (std::exchange(fast_forward_, factor) == factor) return;
  book_sounds();
  static_cast<void>(take({Gesture::Kind::fast_forward, factor}));
}

bool Director::hint_visible() const {
  if (!skippable() || !shown_timeline()->skip_hint) return false;
  return touched_ || (playing_ && playing_->holding() &&
                      playing_->position() >= playing_->end_time() + hint_delay);
}

double Director::skip_progress() const {
  return to_seconds(skip_fill_) / to_seconds(skip_hold_time);
}

std::optional<Time> Director::time_to_turning_point() const {
  std::optional<Time> least;
  if (performance_ && !performance_->runner.goes_round()) {
    least = performance_->runner.due();
    if (const RunningStep* open = performance_->runner.dialogue()) {
      const Time unread = open->instruction->line.reveal_time() - open->read;
      if (unread > Time::zero()) keep_least(least, unread);
    }
  }
  const bool goes_round = performance_ && performance_->runner.goes_round();
  if (playing_ && !playing_->holding() && !goes_round) keep_least(least, playing_->remaining());
  if (skip_bar_runs()) keep_least(least, skip_hold_time - skip_fill_);
  return least;
}

}  // namespace flipbook::core
