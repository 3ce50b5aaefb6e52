#include "player/director/saving.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/old_runs.hpp"

namespace flipbook::core {
namespace {

// A scene's progress counts cues, and those of the scenes that it nests are among them.
std::string fingerprint_text(const SceneLoad& load) {
  std::uint64_t print = load.fingerprint();
  if (const auto timeline = load.timeline(); timeline && !timeline->nested.empty()) {
    for (const TimedCommand& cue : timeline->cues)
      print = print * 0x100000001b3 + static_cast<std::uint64_t>(cue.time.count()) + 1;
  }
  return fmt::format("{:016x}", print);
}

bool counts(const Instruction* one) {
  return one->step->type == StepType::set || one->step->type == StepType::call;
}

Error misfit() {
  return {ErrorCode::invalid, "snapshot", "", "it is damaged: its parts do not fit together"};
}

// Whether a director could have been in this state, as far as that needs no file.
bool is_coherent(const Snapshot& saved) {
  const auto is_known = [&](const SavedItem& item) { return item.id <= saved.last_id; };
  if (!std::ranges::all_of(saved.queue, is_known)) return false;
  if (saved.queue.empty()) return !saved.cutscene && !saved.inner && !saved.scene;
  const SavedItem& front = saved.queue.front();
  if (!front.request.target.is_cutscene()) return !saved.cutscene && !saved.inner;
  if (!saved.cutscene) return !saved.inner && !saved.scene;
  return front.announced && (saved.inner ? is_known(*saved.inner) : !saved.scene);
}

}  // namespace

Result<Snapshot> take_snapshot(const Venue& venue, const Screen& screen,
                               const Performance* performance) {
  const PlayQueue& queue = venue.queue;
  if (std::ranges::any_of(queue.items, [](auto& item) { return item.request.open_ended; })) {
    return Error{ErrorCode::usage, "", "",
                 "a cutscene that takes its steps from code cannot be saved; save after it ends"};
  }
  Snapshot saved{.flags = venue.flags,
                 .world = venue.world,
                 .triggers = venue.triggers.state,
                 .sounds = venue.soundtrack.ongoing(venue.step_clock.now()),
                 .events = {venue.events.unpolled().begin(), venue.events.unpolled().end()},
                 .queue = {queue.items.begin(), queue.items.end()},
                 .inner = queue.inner,
                 .last_id = queue.last_id,
                 .ducking = venue.ducking,
                 .touched = venue.skip_input.touched,
                 .backlog = venue.backlog};
  if (performance) {
    saved.cutscene = performance->runner.save();
    const Script& script = performance->runner.script();
    if (!script.once.empty() || std::ranges::any_of(script.by_index, counts))
      saved.prelude = performance->prelude;
    saved.queue[0].fingerprint = fingerprint_text(*performance->load);
  }
  if (screen.playback) {
    saved.scene = screen.playback->progress();
    saved.innermost().fingerprint = fingerprint_text(*screen.playback->load());
  }
  return saved;
}

Status Restoration::reopen() {
  if (!is_coherent(saved_)) return misfit();
  const std::vector<Event> as_numbered_then = saved_.events;
  renumber(saved_, venue_.queue.last_id);
  if (Status fits = saved_.cutscene ? reopen_cutscene() : Status(); !fits) return fits;
  if (saved_.scene && !scene_left_script_) reopen_scene();
  venue_.events.drop_twins(as_numbered_then);
  return {};
}

std::shared_ptr<SceneLoad> Restoration::load_now(const Request& request) {
  auto load = venue_.queue.loader.load(request, /*open_now=*/false);
  load->wait_until_resolved();
  return load;
}

Status Restoration::reopen_cutscene() {
  const SavedItem& item = saved_.queue[0];
  cutscene_load_ = load_now(item.request);
  const bool same_file = fingerprint_text(*cutscene_load_) == item.fingerprint;
  const auto script = cutscene_load_->script();
  // It was read once as it is, so it is the game that has changed: a step type is missing.
  if (!script && same_file) return cutscene_load_->take_diagnostics().errors.at(0);
  scene_left_script_ = saved_.inner.has_value();
  if (!script) return {};

  SavedRun& run = *saved_.cutscene;
  const std::string open_scene = saved_.inner ? saved_.inner->request.target.path : "";
  const bool is_guess = run.outline.empty() && !same_file;
  if (is_guess) guess_steps(run.state, script, open_scene);
  if (run.outline.empty()) assume_history(run, *script);
  if (!same_file) repairs_ = rejoin(run, script);
  if (is_guess && !repairs_.warning) {
    repairs_.warning = {ErrorCode::invalid, script->timeline.file, "",
                        "it has changed since Flipbook 0.1.0 saved the game, so it goes on at "
                        "the likeliest step"};
  }
  performance_ =
      std::make_unique<Performance>(venue_, screen_, item, std::move(cutscene_load_), saved_.world);
  performance_->prelude = saved_.prelude.value_or(Prelude{saved_.flags, saved_.triggers});
  if (!performance_->runner.adopt(std::move(run.state))) return misfit();
  const Instruction* scene = performance_->runner.scene();
  if (scene && scene_file(scene->step->name) == open_scene) scene_left_script_ = false;
  return same_file && scene_left_script_ ? misfit() : Status();
}

void Restoration::reopen_scene() {
  const SavedItem& item = saved_.innermost();
  Request request = item.request;
  if (!request.rewind_speed) request.from = saved_.scene->elapsed;  // for the clips that stream
  request.laps = saved_.scene->laps;
  scene_load_ = load_now(request);
  if (!scene_load_->timeline()) return;
  const bool same_file = fingerprint_text(*scene_load_) == item.fingerprint;
  playback_.emplace(std::move(scene_load_), request).resume(*saved_.scene, same_file);
}

void Restoration::put_in_play(std::unique_ptr<Performance>& performance) {
  PlayQueue& queue = venue_.queue;
  venue_.flags = std::move(saved_.flags);
  venue_.world = std::move(saved_.world);
  venue_.triggers.state = std::move(saved_.triggers);
  venue_.triggers.wake();
  venue_.soundtrack.resume(saved_.sounds, venue_.step_clock.now());
  venue_.events.resume(saved_.events);
  venue_.skip_input.touched = saved_.touched;
  venue_.backlog = std::move(saved_.backlog);
  venue_.backlog.trim();
  queue.last_id = saved_.last_id;
  queue.starts_at_once = 0;
  if (saved_.queue.empty()) return;

  saved_.innermost().fingerprint.clear();  // its file may be gone
  for (SavedItem& item : saved_.queue) queue.items.push_back({std::move(item)});
  if (saved_.inner) queue.inner = QueueItem{std::move(*saved_.inner)};
  venue_.ducking = saved_.ducking;
  if (const QueueItem& front = queue.front(); front.announced && front.request.target.is_cutscene())
    venue_.triggers.under_way = front.request.target.id();
  if (scene_left_script_) {
    venue_.report_end(EndReason::stopped, {});
    venue_.close_inner();
  }
  // A scene that cannot be read goes on to fail as it would at its start.
  queue.innermost().load = std::move(scene_load_);
  queue.front().resuming = playback_ || performance_;
  screen_.playback = std::move(playback_);
  screen_.read_tracks();
  performance = std::move(performance_);
  if (performance) performance->resume(repairs_);
  if (!cutscene_load_) return;
  venue_.report(cutscene_load_->take_diagnostics(), {});
  venue_.close_cutscene(EndReason::failed, saved_.cutscene->state.clock, nullptr,
                        !saved_.cutscene->tokens_fired);
}

}  // namespace flipbook::core
