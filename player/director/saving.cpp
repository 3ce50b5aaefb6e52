// Takes the director's state, and puts one in its place.
#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/old_runs.hpp"
#include "player/director/director.hpp"

namespace flipbook::core {
namespace {

std::string fingerprint_text(const SceneLoad& load) {
  return fmt::format("{:016x}", load.fingerprint());
}

Error misfit() {
  return {ErrorCode::invalid, "snapshot", "", "it is damaged: its parts do not fit together"};
}

// Whether a director could have been in this state, as far as that needs no file.
bool is_coherent(const Snapshot& saved) {
  const auto is_known = [&](const Snapshot::Item& item) { return item.id <= saved.last_id; };
  if (!std::ranges::all_of(saved.queue, is_known)) return false;
  if (saved.queue.empty()) return !saved.cutscene && !saved.inner && !saved.scene;
  const Snapshot::Item& front = saved.queue.front();
  if (!front.request.target.is_cutscene()) return !saved.cutscene && !saved.inner;
  if (!saved.cutscene) return !saved.inner && !saved.scene;
  return front.announced && (saved.inner ? is_known(*saved.inner) : !saved.scene);
}

// A snapshot that is restored where it was taken brings events that may still be waiting there.
void drop_twins(std::vector<Event>& events, std::size_t polled, const std::vector<Event>& saved) {
  const auto identity = [](const Event& e) {
    return std::tuple(e.kind, e.playback, e.time, e.command ? e.command->text : e.text);
  };
  const auto first = events.begin() + static_cast<std::ptrdiff_t>(polled);
  if (first == events.end()) return;
  const auto twin = std::ranges::find(saved, identity(*first), identity);
  events.erase(
      first,
      std::ranges::mismatch(first, events.end(), twin, saved.end(), {}, identity, identity).in1);
}

}  // namespace

// What was playing, loaded again. One whose file is gone or invalid has only its load.
struct Director::Reopened {
  std::shared_ptr<SceneLoad> cutscene_load, scene_load;
  std::optional<Performance> performance;
  Repairs repairs;
  std::optional<Playback> playback;
  bool scene_left_script = false;  // no step plays it any more
};

Result<Snapshot> Director::save(std::size_t polled) const {
  if (std::ranges::any_of(queue_, [](const Item& item) { return item.request.open_ended; })) {
    return Error{ErrorCode::usage, "", "",
                 "a cutscene that takes its steps from code cannot be saved; save after it ends"};
  }
  const auto keep = [](const Item& item) {
    return Snapshot::Item{item.id, item.request, item.announced, item.skip_asked, "", item.faults};
  };
  Snapshot saved{.flags = flags,
                 .world = world,
                 .triggers = triggers.state,
                 .sounds = soundtrack.ongoing(clock_),
                 .events = {events.begin() + static_cast<std::ptrdiff_t>(polled), events.end()},
                 .last_id = last_id_,
                 .ducked_by = ducked_by_ ? ducked_by_->id : 0,
                 .ducker_ended = ducked_by_ ? ducked_by_->ended_at : Time(),
                 .touched = touched_};
  std::ranges::transform(queue_, std::back_inserter(saved.queue), keep);
  if (inner_) saved.inner = keep(*inner_);
  if (performance_) {
    saved.cutscene = performance_->runner.save();
    saved.queue[0].fingerprint = fingerprint_text(*performance_->load);
  }
  if (playing_) {
    saved.scene = playing_->progress();
    (inner_ ? *saved.inner : saved.queue[0]).fingerprint = fingerprint_text(*playing_->load());
  }
  return saved;
}

std::shared_ptr<SceneLoad> Director::reopen(const Request& request) {
  auto load = loader_.load(request, /*open_now=*/false);
  load->wait_until_resolved();
  return load;
}

Status Director::reopen_cutscene(Snapshot& saved, Reopened& reopened) {
  const Snapshot::Item& item = saved.queue[0];
  const auto load = reopened.cutscene_load = reopen(item.request);
  const bool same_file = fingerprint_text(*load) == item.fingerprint;
  const auto script = load->script();
  // It was read once as it is, so it is the game that has changed: a step type is missing.
  if (!script && same_file) return load->take_diagnostics().errors.at(0);
  reopened.scene_left_script = saved.inner.has_value();
  if (!script) return {};

  SavedRun& run = *saved.cutscene;
  const std::string open_scene = saved.inner ? saved.inner->request.target.path : "";
  const bool is_guess = run.outline.empty() && !same_file;
  if (is_guess) guess_steps(run.state, script, open_scene);
  if (run.outline.empty()) assume_history(run, *script);
  Repairs& repairs = reopened.repairs;
  if (!same_file) repairs = rejoin(run, script, saved.flags);
  if (is_guess && !repairs.warning) {
    repairs.warning = {ErrorCode::invalid, script->timeline.file, "",
                           "it has changed since Flipbook 0.1.0 saved the game, so it goes on at "
                           "the likeliest step"};
  }
  reopened.performance = {item.id, load, {script, false, *this}, saved.flags, saved.world};
  if (!reopened.performance->runner.adopt(std::move(run.state))) return misfit();
  const Instruction* scene = reopened.performance->runner.scene();
  if (scene && scene_file(scene->step->name) == open_scene) reopened.scene_left_script = false;
  return same_file && reopened.scene_left_script ? misfit() : Status();
}

void Director::reopen_scene(const Snapshot& saved, Reopened& reopened) {
  const Snapshot::Item& item = saved.inner ? *saved.inner : saved.queue[0];
  Request request = item.request;
  if (!request.rewind_speed) request.from = saved.scene->elapsed;  // for the clips that stream
  const auto load = reopened.scene_load = reopen(request);
  if (!load->timeline()) return;
  reopened.playback.emplace(item.id, load, request)
      .resume(*saved.scene, fingerprint_text(*load) == item.fingerprint);
}

// All of a snapshot that needs no file.
void Director::take_over(Snapshot saved) {
  const auto item_of = [](Snapshot::Item& item) {
    return Item{.id = item.id,
                .request = std::move(item.request),
                .announced = item.announced,
                .skip_asked = item.skip_asked,
                .faults = std::move(item.faults)};
  };
  stop();
  // A game that copied the stage of what is stopped would undo its own loading.
  for (Event& event : events) event.stage.reset();
  ended_.reset();
  flags = std::move(saved.flags);
  world = std::move(saved.world);
  triggers.state = std::move(saved.triggers);
  triggers.wake();
  soundtrack.resume(saved.sounds, clock_);
  std::ranges::move(saved.events, std::back_inserter(events));
  std::ranges::transform(saved.queue, std::back_inserter(queue_), item_of);
  if (saved.inner) inner_ = item_of(*saved.inner);
  if (saved.ducked_by != 0 && !queue_.empty()) ducked_by_ = {saved.ducked_by, saved.ducker_ended};
  last_id_ = saved.last_id;
  touched_ = saved.touched;
  starts_at_once_ = 0;
}

void Director::drop_inner() {
  report_end(EndReason::stopped, {});
  inner_.reset();
  unduck();
}

Status Director::restore(Snapshot saved, std::size_t polled) {
  if (!is_coherent(saved)) return misfit();
  const std::vector<Event> unpolled = saved.events;
  renumber(saved, last_id_);
  Reopened reopened;
  const bool tokens_left = saved.cutscene && !saved.cutscene->tokens_fired;
  const Time time = saved.cutscene ? saved.cutscene->state.clock : Time();
  if (Status fits = saved.cutscene ? reopen_cutscene(saved, reopened) : Status(); !fits)
    return fits;
  if (saved.scene && !reopened.scene_left_script) reopen_scene(saved, reopened);

  drop_twins(events, polled, unpolled);
  take_over(std::move(saved));
  if (reopened.scene_left_script) drop_inner();
  playing_ = std::move(reopened.playback);
  performance_ = std::move(reopened.performance);
  resuming_ = playing_ || performance_;
  // A scene that cannot be read goes on to fail as it would at its start.
  if (reopened.scene_load && !playing_)
    (inner_ ? *inner_ : queue_.front()).load = reopened.scene_load;
  if (performance_) {
    performance_->runner.fast_forward = fast_forward_ > 1;
    performance_->runner.resume(reopened.repairs);
  } else if (reopened.cutscene_load) {
    report_diagnostics(*reopened.cutscene_load);
    close_cutscene(EndReason::failed, time, nullptr, tokens_left);
  }
  update({}, {});
  return {};
}

// False while frames are still decoding, and the clock stands still.
bool Director::try_to_resume() {
  const Stage scene = playing_ ? playing_->load()->stage() : Stage::ready;
  const Stage cutscene = performance_ ? performance_->load->stage() : Stage::ready;
  if (std::min(scene, cutscene) < Stage::ready) return false;
  resuming_ = false;
  consume(left_, /*playing=*/false);  // this step was spent on loading
  if (performance_) report_faults(queue_.front(), performance_->load->take_diagnostics().errors);
  if (playing_)
    report_faults(inner_ ? *inner_ : queue_.front(), playing_->load()->take_diagnostics().errors);
  if (cutscene == Stage::failed) performance_->runner.fail();
  if (scene == Stage::failed) finish(EndReason::failed);
  const RunningStep* line = performance_ ? performance_->runner.dialogue() : nullptr;
  if (line && !skipping()) soundtrack.speak(line->step().voice, clock_, line->elapsed);
  book_sounds();
  load_ahead();
  return true;
}

}  // namespace flipbook::core
