#include "player/director/director.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "player/director/onlooker.hpp"
#include "player/director/saving.hpp"

namespace flipbook::core {

PlaybackId Director::play(Request request) {
  const PlaybackId id = queue.add(std::move(request), halt_at_repeat);
  queue.starts_at_once = 0;
  if (id == current()) {
    queue.front().load = queue.loader.load(queue.front().request, /*open_now=*/true);
    announce(SceneLoad::Stage::opened);
  }
  screen_.load_ahead();
  return id;
}

void Director::fire(const std::shared_ptr<const Command>& command) {
  events.add(EventKind::token, 0, {}).command = command;
  if (auto request = request_of(*command)) {
    play(std::move(*request));
  } else {
    act(*command, 0);
  }
}

void Director::update(Time step, Time unscaled) {
  if (halted_) return;
  report_trigger_faults();
  if (!paused) step_clock.begin(step, unscaled);
  if (!queue.resuming() || try_to_resume()) {
    screen_.finish_reload();
    if (performance_) performance_->finish_reload();
    while (queue.empty()  ? await_trigger()
           : performance_ ? advance_cutscene()
           : playing()    ? advance_scene()
                          : try_to_start()) {
    }
  }
  halted_ ? step_clock.put_off() : idle();
  events.end_rush();
}

bool Director::await_trigger() {
  if (paused) return false;
  if (const auto id = triggers.take_next()) {
    queue.add({{Target::Kind::cutscene, cutscene_file(*id)}}, halt_at_repeat);
    return true;
  }
  if (step_clock.left().game == Time::zero()) return false;
  take_slice({}, {}, /*skippable=*/false);
  return true;
}

bool Director::try_to_start() {
  QueueItem& item = queue.front();
  const Target& target = item.request.target;
  halted_ = !item.request.rewind_speed && std::ranges::count(item.ancestors, target.path) > 0;
  if (onlooker && halt_at_repeat) halted_ = onlooker->halts(*this, halted_);
  if (halted_) return false;
  if (queue.starts_at_once == max_starts_at_once) {
    notify(EventKind::error,
           {ErrorCode::limit, target.path, "",
            fmt::format("more than {} scenes start at one instant, so the queue is cleared",
                        max_starts_at_once)});
    queue.items.clear();
    ducking.unduck(events);
    return true;
  }
  const auto stage = await(/*skipping=*/false, {});
  if (!stage) return false;
  ++queue.starts_at_once;
  clear_closing_picture();
  if (!target.is_cutscene()) {
    if (const auto reason = screen_.start(*stage)) end_scene(*reason);
  } else if (item.load->script()) {
    ended_.reset();
    Venue& venue = *this;
    performance_ = std::make_unique<Performance>(venue, screen_, item, std::move(item.load), world);
    performance_->start(*stage);
  } else {
    end_cutscene(EndReason::failed);
  }
  return true;
}

// The clock stands still until the frames of what a snapshot has put in play are decoded.
bool Director::try_to_resume() {
  using enum SceneLoad::Stage;
  const auto scene = playing() ? playing()->load()->stage() : ready;
  const auto cutscene = performance_ ? performance_->load->stage() : ready;
  if (std::min(scene, cutscene) < ready) return false;
  queue.front().resuming = false;
  idle();  // this step was spent on loading
  const auto report_faults = [&](SceneLoad& load, QueueItem& item) {
    report({.errors = load.take_diagnostics().errors}, screen_.time(), &item.faults);
  };
  if (performance_) report_faults(*performance_->load, queue.front());
  if (playing()) report_faults(*playing()->load(), queue.innermost());
  if (cutscene == failed) performance_->runner.fail();
  if (scene == failed) end_scene(EndReason::failed);
  if (performance_) performance_->resume_voice();
  screen_.book_sounds();
  screen_.load_ahead();
  return true;
}

bool Director::advance_scene() {
  if (paused) return false;  // a scrubbed scene stays where it was put, however often it is updated
  std::optional<EndReason> reason = screen_.settle();
  if (!reason && skip_input.full()) reason = EndReason::skipped;
  if (reason) {
    end_scene(*reason);
    return true;
  }
  if (step_clock.spent()) return false;
  screen_.playback->advance(take_slice(playing()->due(), {}, screen_.skippable()).game);
  return true;
}

bool Director::advance_cutscene() {
  const std::optional<EndReason> reason = performance_->advance();
  if (reason) end_cutscene(*reason);
  return reason.has_value();
}

void Director::end_scene(EndReason reason) {
  if (performance_) return performance_->end_scene(reason);
  closing_ = screen_.end(reason);
  if (reason == EndReason::failed) clear_closing_picture();
  close_front(reason);
}

void Director::end_cutscene(EndReason reason) {
  if (performance_) {
    performance_->end(reason);
    ended_ = std::move(performance_);
    if (reason == EndReason::failed) clear_closing_picture();
  } else {
    announce(SceneLoad::Stage::opened);
    report(EventKind::start, {}).id = queue.front().request.target.id();
    close_cutscene(reason, {}, nullptr, /*tokens_left=*/true);
  }
}

void Director::clear_closing_picture() {
  closing_.reset();
  if (ended_) ended_->load.reset();
}

void Director::stop() {
  if (!queue.empty()) {
    queue.items.resize(1);
    const bool is_cutscene = queue.front().request.target.is_cutscene();
    is_cutscene ? end_cutscene(EndReason::stopped) : end_scene(EndReason::stopped);
  }
  clear_closing_picture();
}

void Director::reload() {
  triggers.wake();
  queue.drop_loads();
  if (performance_ && !performance_->runner.open_ended()) queue.load(queue.front());
  screen_.reload();
}

// ---- Input

void Director::skip() {
  show_hint();
  if (performance_) {
    static_cast<void>(take({Gesture::Kind::skip}));
  } else if (screen_.skippable()) {
    queue.starts_at_once = 0;
    end_scene(EndReason::skipped);
    update({}, {});  // what is next starts at once, so that no frame is drawn between the two
  } else if (!playing() && !queue.empty()) {
    queue.front().skip_asked = true;
  }
}

void Director::advance() {
  // A player who presses start needs no hint over the outro.
  if (!performance_ && screen_.leave_loop()) return;
  if (!performance_ || !performance_->advance_leaves_loop()) show_hint();
  const bool reveals = performance_ && performance_->runner.reveal();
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

Status Director::finish_dialog(std::string label) {
  return take({Gesture::Kind::finish_dialog, 0, std::move(label)});
}

Status Director::take(Gesture gesture) {
  if (!performance_ || events.replaying) return usage_error("no cutscene is playing");
  if (Status taken = performance_->take(std::move(gesture)); !taken) return taken;
  queue.starts_at_once = 0;
  update({}, {});
  return {};
}

void Director::run_step(const std::shared_ptr<const Instruction>& step) {
  step_clock.awaits_code = false;
  performance_->runner.run(step);
  update({}, {});
}

void Director::seek(Time position) {
  if (performance_) {
    if (performance_->runner.open_ended()) return;
    performance_->seek(position);
    update({}, {});
  } else if (playing()) {
    screen_.playback->seek(position);
    screen_.book_sounds();
    screen_.load_ahead();
  } else if (!queue.empty()) {
    queue.front().request.from = position;
  }
}

void Director::set_fast_forward(int factor) {
  if (std::exchange(step_clock.fast_forward, factor) == factor) return;
  screen_.book_sounds();
  static_cast<void>(take({Gesture::Kind::fast_forward, factor}));
}

// ---- Snapshots

Result<Snapshot> Director::save() const {
  return take_snapshot(*this, screen_, performing());
}

Status Director::restore(Snapshot saved) {
  Restoration restoration(std::move(saved), *this, screen_);
  if (Status fits = restoration.reopen(); !fits) return fits;
  stop();
  ended_.reset();
  restoration.put_in_play(performance_);
  update({}, {});
  return {};
}

// ---- State

const Performance* Director::shown_cutscene() const {
  return cutscene() && cutscene()->load ? cutscene() : nullptr;
}

const Timeline* Director::shown_timeline() const {
  if (shown()) return &shown()->timeline();
  return shown_cutscene() ? &shown_cutscene()->runner.script().timeline : nullptr;
}

SceneLoad* Director::loading() const {
  if (queue.resuming()) return (playing() ? playing()->load() : performance_->load).get();
  if (queue.empty() || playing() || (performance_ && !queue.inner)) return nullptr;
  return queue.innermost().load.get();
}

bool Director::locked() const {
  return !queue.empty() && queue.items[0].announced && queue.items[0].request.target.is_cutscene();
}

bool Director::hint_visible() const {
  return screen_.skippable() && shown_timeline()->skip_hint &&
         skip_input.wants_hint(playing() ? playing()->unlapped() - playing()->time() : Time());
}

std::optional<Time> Director::time_to_turning_point() const {
  std::optional<Time> least;
  if (screen_.skippable() && skip_input.held()) least = skip_input.time_to_full();
  if (performance_ && performance_->runner.goes_round()) return least;
  if (const Playback* scene = playing(); scene && !scene->holding()) {
    const auto& loop = scene->timeline().loop;
    const Time left = loop && scene->endless() ? loop->to - scene->position() : scene->remaining();
    if (left > Time::zero() || !scene->endless()) keep_least(least, left);
  }
  if (!performance_) return least;
  keep_least(least, performance_->runner.due());
  const Performance::Countdown left = performance_->countdown();
  keep_least(least, left.voice);
  keep_least(least, left.reading);
  if (const RunningStep* open = performance_->runner.dialogue()) {
    const Time unread = open->reveal_time() - open->read;
    if (unread > Time::zero()) keep_least(least, unread);
  }
  return least;
}

}  // namespace flipbook::core
