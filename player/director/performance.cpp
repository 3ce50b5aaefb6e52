// Plays a cutscene, and the scenes in it: in real time, or on a made-up clock to skip or replay.
#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/director/director.hpp"

namespace flipbook::core {

Event& Director::report_step(EventKind kind) {
  awaits_code_ |= kind == EventKind::ready;
  Event& event = report(kind, cutscene_time());
  event.playback = current();
  return event;
}

void Director::fire_step(const std::shared_ptr<const Command>& command, bool skipped) {
  if ((skipped || replaying()) && !survives_rush(*command)) return;
  Event& event = report_step(EventKind::token);
  event.command = command;
  event.skipped = skipped;
  act(*command, current());
}

void Director::speak(const std::string& voice) {
  if (!replaying()) soundtrack.speak(voice, clock_);
}

OwnStepType* Director::own_type(const std::string& name) const {
  const auto found = own_types.find(name);
  return found == own_types.end() ? nullptr : found->second.get();
}

void Director::start_cutscene(const Item& item, Stage stage) {
  const auto script = item.load->script();
  if (!script) return end_cutscene(EndReason::failed);
  ended_.reset();
  performance_ = {item.id, item.load, {script, item.request.open_ended, *this}, flags, world};
  report(EventKind::start, {}).id = script->timeline.id;
  ScriptRunner& runner = performance_->runner;
  runner.watches_laps = halt_at_repeat;
  runner.fast_forward = fast_forward_ > 1;
  performance_->gestures.push_back({Gesture::Kind::fast_forward, fast_forward_});
  if (stage == Stage::failed) runner.fail();
  runner.set_stage(world);
  if (item.skip_asked && script->timeline.skippable) {
    runner.begin_skip();
  } else if (item.request.from && !runner.state().failed) {
    replay(*item.request.from);
  }
  load_ahead();
}

// Goes from one happening to the next. True when the cutscene has ended; false when the step has.
bool Director::advance_cutscene() {
  ScriptRunner& runner = performance_->runner;
  for (bool was_skipping = false;;) {
    runner.settle();
    if (runner.over()) {
      end_cutscene(runner.state().failed ? EndReason::failed
                   : skipping()          ? EndReason::skipped
                                         : EndReason::finished);
      return true;
    }
    if (std::exchange(was_skipping, skipping()) != skipping()) book_sounds();
    if (runner.scene() && !playing_) {
      if (!start_inner()) return false;
      continue;
    }
    if (playing_ && settle_scene()) continue;
    if (std::exchange(performance_->foreseen, runner.next_scene()) != runner.next_scene())
      load_ahead();

    if (awaits_code_ || (skipping() && runner.wants_step())) {
      if (!awaits_code_) return false;
      owed_ = {owed_.game + left_.game, owed_.unscaled + left_.unscaled};
      left_ = {};
      return false;
    }
    if (skipping()) {
      skip_on();
    } else if (replaying()) {
      replay_on();
    } else if (skip_fill_ >= skip_hold_time) {
      let_go_of_skip();
      const Gesture skip{.kind = Gesture::Kind::skip, .at = cutscene_time()};
      static_cast<void>(apply(performance_->gestures.emplace_back(skip)));
    } else if (left_.game > Time::zero() || left_.unscaled > Time::zero()) {
      consume(next_slice(), /*playing=*/true);
    } else {
      return false;
    }
  }
}

// False while the scene is loading, and the cutscene's clock stands still.
bool Director::start_inner() {
  ScriptRunner& runner = performance_->runner;
  if (!inner_) inner_ = Item{++last_id_, scene_request(*runner.scene()->step)};
  inner_->skip_asked |= runner.scene_is_overdue();
  const auto stage = await(*inner_);
  if (!stage) return false;
  const bool stops_skip = *stage != Stage::failed && !inner_->load->timeline()->skippable;
  if (stops_skip && skipping() && !runner.state().failed) runner.end_skip();
  start_scene(*inner_, *stage);
  return true;
}

void Director::close_inner(EndReason reason) {
  const bool by_input = reason == EndReason::skipped && (!skipping() || playing_->holding());
  // A loop that is being skipped would otherwise wait for the same scene at every lap.
  if (skipping() && !expected_ && reason == EndReason::skipped)
    expected_ = Item{.request = inner_->request, .load = playing_->load()};
  inner_.reset();
  unduck();
  if (by_input) let_go_of_skip();
  performance_->runner.finish_scene(by_input);
}

// A skip is a patient player: it lets all that runs come to rest before it answers anything.
void Director::skip_on() {
  ScriptRunner& runner = performance_->runner;
  std::optional<Time> next = time_to_next();
  if (replaying() && !runner.state().failed) {
    const Time left = *performance_->replay_to - cutscene_time();
    if (left <= Time::zero()) return runner.end_skip();
    if (next) keep_least(next, left);
  }
  if (next) return pass({*next, {}});
  if (!runner.answer()) playing_ ? finish(EndReason::skipped) : runner.end_skip();
}

void Director::end_cutscene(EndReason reason) {
  Item& item = queue_.front();
  const std::string id = item.request.target.id();
  const Time time = cutscene_time();
  std::shared_ptr<const FinalStage> left;
  const bool tokens_left =
      !performance_ || (performance_->runner.aborted() && performance_->runner.has_tokens_left());
  if (inner_) stop_scene();
  if (performance_) {
    performance_->replay_to.reset();
    performance_->runner.release(reason == EndReason::stopped || reason == EndReason::failed);
    left = std::make_shared<const FinalStage>(FinalStage{id, performance_->runner.state().stage});
    // Another cutscene may start before the game has copied this one's stage.
    if (world.camera) world.camera = left->stage.camera;
    const bool has_game = !performance_->runner.script().stand_ins;
    for (const auto& [name, actor] : left->stage.actors) {
      const bool was_made = has_game && actor.visible && !actor.prefab.empty();
      if (was_made || world.actors.contains(name)) world.actors[name] = actor;
    }
    ended_ = Performance{item.id, performance_->load, std::move(performance_->runner)};
    performance_.reset();
    if (reason == EndReason::failed) clear_closing_picture();
  } else {
    announce(item, Stage::opened);
    report(EventKind::start, {}).id = id;
  }
  close_cutscene(reason, time, std::move(left), tokens_left);
}

void Director::close_cutscene(EndReason reason, Time time, std::shared_ptr<const FinalStage> left,
                              bool tokens_left) {
  const std::string id = queue_.front().request.target.id();
  report_end(reason, time);
  report(EventKind::unlock, time).stage = std::move(left);
  triggers.note_end(id);
  if (reason == EndReason::failed && tokens_left) triggers.note_failure(id, flags);
  awaits_code_ = false;
  pop_item(reason);
}

void Director::replay(Time position) {
  Performance& performance = *performance_;
  if (inner_) stop_scene();
  resuming_ = false;
  performance.runner.release(/*clears_fade=*/true);
  if (soundtrack.music_owner() == performance.id) soundtrack.stop_music(clock_, {});
  std::vector<Gesture>& gestures = performance.gestures;
  if (gestures.size() == performance.replayed + 1 && gestures.back().at == cutscene_time())
    gestures.insert(gestures.end(), performance.undone.begin(), performance.undone.end());
  performance.undone.clear();
  performance.replay_to = std::clamp(position, Time(), max_scene_duration);
  performance.replayed = 0;
  performance.foreseen = nullptr;
  flags = performance.flags_before;
  performance.runner = {performance.load->script(), /*open_ended=*/false, *this};
  performance.runner.set_stage(performance.world_before);
}

void Director::replay_on() {
  Performance& performance = *performance_;
  const Time left = *performance.replay_to - cutscene_time();
  std::optional<Time> next = time_to_next();
  if (performance.replayed < performance.gestures.size()) {
    const Gesture& gesture = performance.gestures[performance.replayed];
    if (gesture.at <= cutscene_time()) {
      ++performance.replayed;
      return static_cast<void>(apply(gesture));  // an edit may have taken away what it answered
    }
    keep_least(next, gesture.at - cutscene_time());
  }
  if (left > Time::zero()) {
    keep_least(next, performance.runner.reading_due());
    keep_least(next, left);
    return pass({*next, *next});
  }

  performance.replay_to.reset();
  const auto undone = std::span(performance.gestures).subspan(performance.replayed);
  performance.undone.assign(undone.begin(), undone.end());
  performance.gestures.resize(performance.replayed);
  performance.runner.watches_laps = halt_at_repeat;
  const Gesture pace{Gesture::Kind::fast_forward, fast_forward_, "", cutscene_time()};
  static_cast<void>(apply(performance.gestures.emplace_back(pace)));
  if (!playing_) return;
  if (ducked_by_) report(EventKind::duck, {});
  report(EventKind::start, playing_->time()).id = playing_->timeline().id;
  book_sounds();
}

// New strings or pictures change nothing in the run; new steps have to be played from the start.
void Director::finish_cutscene_reload() {
  Performance& performance = *performance_;
  const Stage stage = performance.reloading->stage();
  if (stage < Stage::ready) return;
  const auto load = std::exchange(performance.reloading, nullptr);
  report_diagnostics(*load);
  if (stage == Stage::failed) return;
  const bool same_steps = load->fingerprint() == performance.load->fingerprint();
  performance.load = load;
  report_step(EventKind::reloaded).id = load->timeline()->id;
  if (same_steps) {
    performance.runner.replace(load->script());
    performance.foreseen = nullptr;
  } else {
    replay(performance.replay_to.value_or(cutscene_time()));
  }
}

}  // namespace flipbook::core
