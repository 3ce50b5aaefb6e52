#include "player/director/performance.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/director/onlooker.hpp"

namespace flipbook::core {
namespace {

// Another cutscene may start before the game has copied this one's stage.
void carry_over(const ScriptRunner& runner, GameWorld& world) {
  const StageState& stage = runner.state().stage;
  if (world.camera) world.camera = stage.camera;
  for (const auto& [name, actor] : stage.actors) {
    const bool was_made = !runner.script().stand_ins && actor.visible && !actor.prefab.empty();
    if (was_made || world.actors.contains(name)) world.actors[name] = actor;
  }
}

}  // namespace

Performance::Performance(Venue& venue, Screen& screen, const SavedItem& item,
                         std::shared_ptr<SceneLoad> from, GameWorld world)
    : id(item.id),
      load(std::move(from)),
      runner(load->script(), item.request.open_ended, *this),
      venue_(venue),
      screen_(screen),
      world_before_(std::move(world)) {}

Event& Performance::report_step(EventKind kind) {
  venue_.step_clock.awaits_code |= kind == EventKind::ready;
  return venue_.events.add(kind, id, time());
}

void Performance::fire_step(const std::shared_ptr<const Command>& command, bool skipped) {
  if ((skipped || replaying()) && !venue_.events.survives_rush(*command)) return;
  Event& event = report_step(EventKind::token);
  event.command = command;
  event.skipped = skipped;
  if (venue_.act(*command, id)) screen_.load_ahead();
}

void Performance::note_test(const Instruction& step) {
  if (venue_.onlooker) venue_.onlooker->note_step(step, runner.script().scope_of(step).file);
}

void Performance::note_played(const std::string& callee) {
  venue_.triggers.note_call(callee);
  // The journal may steer a loop too.
  venue_.flags_digest ^= fingerprint_of(std::to_string(venue_.times_played(callee)) + '*' + callee);
  venue_.review_triggers();
}

OwnStepType* Performance::own_type(const std::string& name) const {
  const auto found = venue_.own_types.find(name);
  return found == venue_.own_types.end() ? nullptr : found->second.get();
}

// A scene that has been round its loop waits, as one that holds does.
Time Performance::scene_time_left() const {
  const auto& scene = screen_.playback;
  const bool waits = !scene || (scene->endless() && scene->position() > scene->unlapped());
  return waits ? Time() : scene->remaining();
}

void Performance::start(SceneLoad::Stage stage) {
  const QueueItem& item = venue_.queue.front();
  const Timeline& timeline = runner.script().timeline;
  screen_.script = &runner;
  prelude = {venue_.flags, venue_.triggers.state};
  report_step(EventKind::start).id = timeline.id;
  venue_.backlog.current = 0;
  go_live();
  if (stage == SceneLoad::Stage::failed) runner.fail();
  runner.set_stage(world_before_);
  if (item.skip_asked && timeline.skippable) {
    runner.begin_skip();
  } else if (item.request.from && !runner.state().failed) {
    replay(*item.request.from);
  }
  screen_.load_ahead();
}

void Performance::resume(const Repairs& repairs) {
  screen_.script = &runner;
  runner.fast_forward = venue_.step_clock.fast_forward > 1;
  runner.resume(repairs);
}

std::optional<EndReason> Performance::advance() {
  for (bool was_skipping = false;;) {
    runner.settle();
    if (runner.over() && runner.state().failed) return EndReason::failed;
    if (runner.over()) return skipping() ? EndReason::skipped : EndReason::finished;
    if (std::exchange(was_skipping, skipping()) != skipping()) screen_.book_sounds();
    if (runner.scene() && !screen_.playback) {
      if (!start_scene()) return std::nullopt;
      continue;
    }
    if (const auto reason = screen_.playback ? screen_.settle() : std::nullopt) {
      end_scene(*reason);
      continue;
    }
    const Instruction* next_scene = runner.next_scene();
    if (std::exchange(foreseen_, next_scene) != next_scene) screen_.load_ahead();

    if (venue_.step_clock.awaits_code) venue_.step_clock.put_off();
    if (venue_.step_clock.awaits_code || (skipping() && runner.wants_step())) return std::nullopt;
    if (skipping()) {
      skip_on();
    } else if (replaying()) {
      replay_on();
    } else if (venue_.skip_input.full()) {
      venue_.skip_input.use_up();
      static_cast<void>(take({Gesture::Kind::skip}));
    } else if (countdown().is_over()) {
      static_cast<void>(take({Gesture::Kind::close}));
    } else if (!venue_.step_clock.spent()) {
      pass_live();
    } else {
      return std::nullopt;
    }
  }
}

std::optional<Time> Performance::due() const {
  std::optional<Time> least = runner.due();
  if (screen_.playback) keep_least(least, screen_.playback->due());
  return least;
}

void Performance::pass(Slice slice) {
  if (screen_.playback) screen_.playback->advance(slice.game);
  linger(slice.unscaled);
  runner.pass(slice.game, slice.unscaled);
}

// False while the scene is loading, and the cutscene's clock stands still.
bool Performance::start_scene() {
  std::optional<QueueItem>& inner = venue_.queue.inner;
  if (!inner) inner = QueueItem{{++venue_.queue.last_id, scene_request(*runner.scene()->step)}};
  inner->skip_asked |= runner.scene_is_overdue();
  const auto stage = venue_.await(skipping(), time());
  if (!stage) return false;
  const bool stops_skip = *stage != SceneLoad::Stage::failed && !inner->load->timeline()->skippable;
  if (stops_skip && skipping() && !runner.state().failed) runner.end_skip();
  if (const auto reason = screen_.start(*stage)) end_scene(*reason);
  return true;
}

void Performance::end_scene(EndReason reason) {
  const std::optional<Playback> scene = screen_.end(reason);
  const bool skipped = reason == EndReason::skipped;
  const bool by_input = skipped && (!skipping() || scene->holding());
  // A loop that is being skipped would otherwise wait for the same scene at every lap.
  if (skipped && skipping()) venue_.queue.keep(venue_.queue.inner->request, scene->load());
  venue_.close_inner();
  if (by_input) venue_.skip_input.use_up();
  runner.finish_scene(by_input);
}

// A skip is a patient player: it lets all that runs come to rest before it answers anything.
void Performance::skip_on() {
  std::optional<Time> next = due();
  if (replaying() && !runner.state().failed) {
    if (time() >= replay_to_) return runner.end_skip();
    if (next) keep_least(next, replay_to_ - time());
  }
  if (next) return pass({*next, {}});
  if (runner.answer() || screen_.leave_loop()) return;
  screen_.playback ? end_scene(EndReason::skipped) : runner.end_skip();
}

void Performance::end(EndReason reason) {
  const bool tokens_left = runner.aborted() && runner.has_tokens_left();
  if (venue_.queue.inner) end_scene(EndReason::stopped);
  venue_.events.replaying = false;
  // As it is for the cutscene itself, a stop is no reason to leave one out of the journal.
  for (const Scope* scope = &runner.scope(); reason == EndReason::stopped && scope->first > 0;
       scope = &runner.script().scopes[scope->outer])
    note_played(scope->id);
  runner.release(reason == EndReason::stopped || reason == EndReason::failed);
  carry_over(runner, venue_.world);
  screen_.script = nullptr;
  FinalStage left{venue_.queue.front().request.target.id(), runner.state().stage};
  venue_.close_cutscene(reason, time(), std::make_shared<const FinalStage>(std::move(left)),
                        tokens_left);
}

bool Performance::advance_is_for_scene() const {
  return runner.scene() && !runner.dialogue() && !runner.input_wait() && !skipping();
}

bool Performance::awaits_advance() const {
  return runner.awaits_advance() || (advance_leaves_loop() && screen_.playback->looping());
}

Status Performance::take(Gesture gesture) {
  gesture.at = time();
  Status applied = apply(gesture);
  if (applied) gestures_.push_back(std::move(gesture));
  return applied;
}

Status Performance::apply(const Gesture& gesture) {
  switch (gesture.kind) {
    case Gesture::Kind::advance:
      if (advance_is_for_scene()) screen_.leave_loop();
      runner.reveal();  // in a replay, the line may have been made longer
      runner.advance();
      break;
    case Gesture::Kind::reveal:
      runner.reveal();
      break;
    case Gesture::Kind::close:
      runner.close_line();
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
      if (venue_.queue.inner && !screen_.playback) venue_.queue.inner->skip_asked = true;
      if (screen_.skippable())
        screen_.playback ? end_scene(EndReason::skipped) : runner.begin_skip();
      break;
  }
  return {};
}

// From here on it is the player who steers, at the pace that is set now.
void Performance::go_live() {
  runner.watches_laps = venue_.halt_at_repeat;
  static_cast<void>(take({Gesture::Kind::fast_forward, venue_.step_clock.fast_forward}));
}

void Performance::seek(Time position) {
  if (position <= Time::zero()) gestures_.clear();
  replay(position);
}

void Performance::replay(Time position) {
  if (venue_.queue.inner) end_scene(EndReason::stopped);
  venue_.queue.front().resuming = false;
  runner.release(/*clears_fade=*/true);
  if (venue_.soundtrack.music_owner() == id)
    venue_.soundtrack.stop_music(venue_.step_clock.now(), {});
  if (gestures_.size() == replayed_ + 1 && gestures_.back().at == time())
    gestures_.insert(gestures_.end(), undone_.begin(), undone_.end());
  undone_.clear();
  venue_.events.replaying = true;
  replay_to_ = std::clamp(position, Time(), max_scene_duration);
  replayed_ = 0;
  venue_.backlog.take_back();
  foreseen_ = nullptr;
  venue_.flags = prelude.flags;
  venue_.triggers.state.journal = prelude.triggers.journal;
  venue_.triggers.state.once = prelude.triggers.once;
  venue_.review_triggers();
  runner = {load->script(), /*open_ended=*/false, *this};
  runner.set_stage(world_before_);
}

void Performance::replay_on() {
  std::optional<Time> next = due();
  if (replayed_ < gestures_.size()) {
    const Time wait = gestures_[replayed_].at - time();
    // An edit may have taken away what it answered.
    if (wait <= Time::zero()) return static_cast<void>(apply(gestures_[replayed_++]));
    keep_least(next, wait);
  }
  if (time() < replay_to_) {
    const Countdown left = countdown();
    if (left.is_over() && replayed_ == gestures_.size())
      return gestures_.push_back({.kind = Gesture::Kind::close, .at = time()});
    keep_least(next, left.voice);
    if (!left.is_over()) keep_least(next, left.reading);
    keep_least(next, runner.reading_due());
    keep_least(next, replay_to_ - time());
    return pass({*next, *next});
  }

  venue_.events.replaying = false;
  undone_.assign(gestures_.begin() + static_cast<std::ptrdiff_t>(replayed_), gestures_.end());
  gestures_.resize(replayed_);
  go_live();
  if (!screen_.playback) return;
  if (venue_.ducking.by != 0) venue_.report(EventKind::duck, {});
  venue_.report(EventKind::start, screen_.time()).id = screen_.playback->timeline().id;
  screen_.book_sounds();
}

// Goes on in the script of `load` as a saved game would. False if its place there makes no sense.
bool Performance::change_script() {
  SavedRun run = runner.save();
  const Repairs repairs = rejoin(run, load->script());
  runner = {load->script(), /*open_ended=*/false, *this};
  if (!runner.adopt(std::move(run.state))) return false;
  const Instruction* scene = runner.scene();
  if (const auto& inner = venue_.queue.inner;
      inner && (!scene || scene_file(scene->step->name) != inner->request.target.path)) {
    screen_.end(EndReason::stopped);
    venue_.close_inner();
  }
  runner.watches_laps = venue_.halt_at_repeat;
  resume(repairs);
  return true;
}

// New strings or pictures change nothing in the run. Edited steps are played from the start, but
// a player who only changes the language must not be given their tokens again.
void Performance::finish_reload() {
  std::shared_ptr<SceneLoad>& incoming = venue_.queue.front().load;
  if (!incoming || incoming->stage() < SceneLoad::Stage::ready) return;
  const auto fresh = std::exchange(incoming, nullptr);
  venue_.report(fresh->take_diagnostics(), screen_.time());
  if (fresh->stage() == SceneLoad::Stage::failed) return;
  const auto before = std::exchange(load, fresh);
  const bool same_steps = before->fingerprint() == fresh->fingerprint();
  const bool is_translation = before->timeline()->language != fresh->timeline()->language;
  report_step(EventKind::reloaded).id = load->timeline()->id;
  const auto voice = [&] {
    const RunningStep* line = runner.dialogue();
    return line ? line->instruction->line.voice : "";
  };
  const std::string heard = voice();
  if (same_steps) {
    runner.replace(load->script());
  } else if (const Time at = replaying() ? replay_to_ : time();
             !is_translation || replaying() || !change_script()) {
    return replay(at);
  }
  if (voice() != heard && !replaying()) {
    speak("");
    resume_voice();
  }
  foreseen_ = nullptr;
}

}  // namespace flipbook::core
