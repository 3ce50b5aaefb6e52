// The scheduler: which step starts, waits and finishes when.
#include "player/cutscene/runner.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

const Instruction* first_scene_among(std::span<const Instruction> instructions) {
  constexpr std::size_t farthest = 256;
  for (const Instruction& one : instructions.first(std::min(instructions.size(), farthest))) {
    if (plays_scene(one.step->type)) return &one;
    if (const Instruction* inside = first_scene_among(one.actions)) return inside;
  }
  return nullptr;
}

}  // namespace

const RunningStep* ScriptRunner::find(StepId id) const {
  const auto found = std::ranges::lower_bound(state_.running, id, {}, &RunningStep::id);
  return found != state_.running.end() && found->id == id ? &*found : nullptr;
}

bool ScriptRunner::is_within(const RunningStep& running, StepId ancestor) const {
  const RunningStep* link = &running;
  while (link && link->id != ancestor) link = find(link->parent);
  return link != nullptr;
}

// A timeline that waits stops with all that is on its clock, so what it leaves on the stage does
// not depend on how long the player reads. A shake or a flash leaves nothing, and dies away
// meanwhile.
void ScriptRunner::mark_held() {
  std::vector<RunningStep>& all = state_.running;
  for (RunningStep& running : all) running.held = false;
  for (const RunningStep& running : all) {
    const bool waits = running.phase == Phase::open || running.phase == Phase::queued;
    if (!waits || !running.step().pause || running.step().type == StepType::own) continue;
    for (const RunningStep* link = find(running.parent); link; link = find(link->parent))
      all[link - all.data()].held = true;
  }
  for (RunningStep& running : all) {
    const StepType type = running.step().type;
    const RunningStep* parent = find(running.parent);
    running.held |= parent && parent->held && running.phase == Phase::timed &&
                    type != StepType::shake && type != StepType::flash;
  }
}

std::optional<Time> ScriptRunner::due(const RunningStep& running) const {
  Time end = running.length;
  if (running.step().type == StepType::timeline) {
    const std::vector<Instruction>& actions = running.instruction->actions;
    if (running.cursor == actions.size()) return std::nullopt;
    end = actions[running.cursor].step->start;
  } else if (running.phase != Phase::timed &&
             (running.phase != Phase::open || !running.step().duration)) {
    return std::nullopt;
  }
  if (end <= running.elapsed) return Time::zero();
  return running.held ? std::nullopt : std::optional(end - running.elapsed);
}

std::optional<Time> ScriptRunner::due() const {
  std::optional<Time> least;
  for (const RunningStep& running : state_.running) keep_least(least, due(running));
  return least;
}

std::optional<Time> ScriptRunner::reading_due() const {
  std::optional<Time> least;
  for (const RunningStep& running : state_.running) keep_least(least, reading_due(running));
  return least;
}

void ScriptRunner::elapse(RunningStep& running, Time game) {
  if (running.phase == Phase::queued || running.phase == Phase::done || running.held) return;
  running.elapsed += game;
  show(running);
  if (running.step().type != StepType::own || is_rushed()) return;
  OwnStepType* type = host_->own_type(running.step().own_type);
  if (type && type->update({running})) running.phase = Phase::done;
}

void ScriptRunner::pass(Time game, Time reading) {
  for (RunningStep& running : state_.running) {
    if (running.phase == Phase::open) running.read += reading;
    if (game > Time::zero()) elapse(running, game);
  }
  state_.clock += game;
}

void ScriptRunner::settle() {
  while (!aborted_ && do_one_thing()) {
  }
  mark_held();
  show_camera();
}

// At one instant: what ends, then what a timeline starts, then what was queued, then the script.
bool ScriptRunner::do_one_thing() {
  std::vector<RunningStep>& all = state_.running;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const RunningStep& running = all[i];
    bool ends = running.phase == Phase::done;
    if (running.step().type == StepType::timeline) {
      ends |= running.cursor == running.instruction->actions.size() &&
              std::ranges::find(all.begin() + static_cast<std::ptrdiff_t>(i), all.end(), running.id,
                                &RunningStep::parent) == all.end();
    } else if (due(running) == Time::zero()) {
      if (running.step().type == StepType::route && begin_leg(all[i])) return true;
      ends = true;
    } else if (reading_due(running) == Time::zero()) {
      note_input();
      ends = true;
    }
    if (ends) {
      finish(i);
      return true;
    }
  }
  if (open_next()) return true;
  for (RunningStep& running : all) {
    if (running.step().type != StepType::timeline || due(running) != Time::zero()) continue;
    start({running.instruction, &running.instruction->actions[running.cursor++]}, running.id);
    return true;
  }
  return start_next_step();
}

bool ScriptRunner::start_next_step() {
  if (find(state_.awaited) || waits_to_sync()) return false;
  state_.awaited = 0;
  state_.syncing = false;
  if (state_.next < script_->steps.size()) {
    state_.reached = script_->steps[state_.next].index;
    start({script_, &script_->steps[state_.next++]}, 0);
    return true;
  }
  if (open_ended_ && !state_.closed && !state_.failed && !std::exchange(asked_, true)) {
    ++steps_taken_;
    host_->report_step(EventKind::ready).skipped = state_.skipping;
  }
  return false;
}

void ScriptRunner::run(const std::shared_ptr<const Instruction>& instruction) {
  asked_ = false;
  if (!instruction->brings) return start(instruction, 0);
  script_ = {instruction, instruction->brings};
  state_.trail.assign(script_->by_index.size(), {});
  state_.next = 0;
}

StepTrace& ScriptRunner::trace_of(const Instruction& instruction) {
  return instruction.index ? state_.trail[*instruction.index] : untraced_;
}

void ScriptRunner::take_turn(const Instruction& instruction) {
  StepTrace& trace = trace_of(instruction);
  trace = {.turn = ++state_.turns,
           .outcome = trace.settled ? trace.outcome : 0,
           .settled = trace.settled};
}

void ScriptRunner::start(const std::shared_ptr<const Instruction>& instruction, StepId parent) {
  const ScriptStep& step = *instruction->step;
  if (state_.skipping && ++state_.skipped_steps > max_skipped_steps) end_skip();
  if (aborted_) return;
  if (parent == 0) ++steps_taken_;
  ++effort_now_;
  if (!admit(*instruction)) return;
  switch (step.type) {
    case StepType::label:
      return;
    case StepType::sync:
      state_.syncing = true;
      return;
    case StepType::end:
      return end_script(*instruction);
    case StepType::set:
      return set_flag(*instruction);
    case StepType::call:  // the return
      return host_->note_played(step.name);
    case StepType::go_to:
      return jump(*instruction, step.go_to);
    case StepType::branch:
      return branch(*instruction);
    case StepType::token:
      if (instruction->command) host_->fire_step(instruction->command, is_rushed());
      return;
    default:
      break;
  }
  if (state_.running.size() == max_running_steps) {
    return abort(*instruction, fmt::format("more than {} steps run at once", max_running_steps));
  }
  RunningStep running{.id = ++state_.last_id,
                      .index = instruction->index.value_or(0),
                      .parent = parent,
                      .instruction = instruction};
  if (!begin(running)) return;
  if (parent == 0 && !step.parallel) state_.awaited = running.id;
  show(running);
  state_.running.push_back(std::move(running));
}

void ScriptRunner::finish(std::size_t position) {
  const RunningStep running = std::move(state_.running[position]);
  state_.running.erase(state_.running.begin() + static_cast<std::ptrdiff_t>(position));
  show_camera();
  leave(running);
  if (running.step().type != StepType::own) return;
  if (OwnStepType* type = host_->own_type(running.step().own_type))
    type->finish({running, is_rushed()});
}

void ScriptRunner::jump(const Instruction& from, const std::string& label) {
  const Instruction* to = script_->label(from, label);
  if (!to) return;  // no label: the next step follows
  trace_of(from).jumped = true;
  take_turn(*to);
  state_.reached = to->index;
  state_.closed = false;
  if (to->position < std::exchange(state_.next, to->position)) note_lap(from, label);
}

// Flags alone steer a script, so the same jump with the same flags would come again for ever. So
// would one with no new look at them in between, whatever a counter has done meanwhile.
bool ScriptRunner::Laps::repeats(const std::string& place, std::uint64_t flags,
                                 std::uint64_t last_test) {
  ++count;
  return !seen.insert(fingerprint_of(fmt::format("{}={}", place, flags))).second ||
         !seen.insert(fingerprint_of(fmt::format("{}?{}", place, last_test))).second;
}

void ScriptRunner::note_lap(const Instruction& from, const std::string& label) {
  if (jumps_now_.count == 0 || state_.clock - jumps_now_.began >= shortest_lap) {
    jumps_now_ = {.began = state_.clock};
    effort_now_ = 0;
  }
  std::string place = fmt::format("{}{}{}", from.scope, from.place, label);
  const bool repeats = jumps_now_.repeats(place, host_->flags_digest(), last_test_);
  if (repeats || jumps_now_.count > max_jumps_at_once || effort_now_ > max_steps_at_once) {
    return abort(from, fmt::format("the loop back to \"{}\" takes no time and no input{}", label,
                                   repeats ? ""
                                           : fmt::format(", and has not ended after {} laps",
                                                         jumps_now_.count - 1)));
  }
  if (!watches_laps || is_rushed() || goes_round_) return;
  if (laps_.count == 0) laps_.began = state_.clock;
  for (const RunningStep& running : state_.running) {
    place += fmt::format("{},{},{};", running.index, running.cursor,
                         due(running).value_or(Time()).count());
  }
  place += std::to_string(host_->scene_time_left().count());
  goes_round_ = laps_.repeats(place, host_->flags_digest(), last_test_);
  still_counts_ = !goes_round_ && is_too_long_to_watch(laps_.count, state_.clock - laps_.began);
  goes_round_ |= still_counts_;
}

void ScriptRunner::note_input() {
  jumps_now_ = laps_ = {};
  goes_round_ = still_counts_ = false;
}

void ScriptRunner::abort(const Instruction& at, std::string message) {
  host_->report_step(EventKind::error).error = {ErrorCode::invalid, script_->scope_of(at).file,
                                                at.place, std::move(message)};
  aborted_ = state_.failed = true;
}

void ScriptRunner::fault(const Instruction& at, const char* field, std::string message) {
  if (state_.failed) return;  // the first fault is the one to mend
  host_->report_step(EventKind::error).error = {ErrorCode::not_found, script_->scope_of(at).file,
                                                at.place + "." + field, std::move(message)};
  fail();
}

void ScriptRunner::fail() {
  state_.failed = true;
  asked_ = false;
  begin_skip();
}

bool ScriptRunner::over() const {
  return aborted_ || (state_.next >= script_->steps.size() && state_.running.empty() &&
                      (!open_ended_ || state_.closed || state_.failed));
}

bool ScriptRunner::has_tokens_left() const {
  const auto matters = [](const Instruction& one) {
    const StepType type = one.step->type;
    return one.command
               ? !one.command->cosmetic
               : type == StepType::set || type == StepType::play_scene || type == StepType::own;
  };
  return std::ranges::any_of(state_.running,
                             [&](auto& one) { return matters(*one.instruction); }) ||
         std::ranges::any_of(script_->by_index, [&](const Instruction* one) {
           return state_.trail[*one->index].turn == 0 && matters(*one);
         });
}

// Runs what the script waits for to its end, while the cutscene's clock and all else stand still.
void ScriptRunner::hurry() {
  const StepId awaited = state_.awaited;
  const std::uint64_t step = steps_taken_;
  const auto is_hurried = [&](const RunningStep& running) {
    return awaited == 0 || is_within(running, awaited);
  };
  if (asked_) return;
  hurrying_ = true;
  while (!aborted_ && !state_.skipping && steps_taken_ == step && !dialogue() && !scene() &&
         !input_wait()) {
    mark_held();
    std::optional<Time> least;
    for (const RunningStep& running : state_.running) {
      if (is_hurried(running)) keep_least(least, due(running));
    }
    RunningStep* untimed =
        first([&](const RunningStep& one) { return one.phase == Phase::open && is_hurried(one); });
    if (!least && !untimed) break;
    if (!least) untimed->phase = Phase::done;
    for (RunningStep& running : state_.running) {
      if (least && is_hurried(running)) elapse(running, *least);
    }
    // The script's next step is not part of the hurry.
    while (!aborted_ && !state_.running.empty() && (awaited == 0 || find(awaited)) &&
           steps_taken_ == step && do_one_thing()) {
    }
  }
  hurrying_ = false;
}

const Instruction* ScriptRunner::next_scene() const {
  for (const RunningStep& running : state_.running) {
    if (plays_scene(running.step().type) && running.phase == Phase::queued)
      return running.instruction.get();
    if (running.step().type != StepType::timeline) continue;
    const auto ahead = std::span(running.instruction->actions).subspan(running.cursor);
    if (const Instruction* inside = first_scene_among(ahead)) return inside;
  }
  return first_scene_among(std::span(script_->steps).subspan(state_.next));
}

void ScriptRunner::release(bool clears_fade) {
  for (const RunningStep& running : std::exchange(state_.running, {})) {
    leave(running);
    if (running.step().type == StepType::dialog && running.phase == Phase::open)
      close_dialog(running, /*skipped=*/false);
    if (running.step().type != StepType::own) continue;
    if (OwnStepType* type = host_->own_type(running.step().own_type))
      type->finish({running, state_.skipping, /*stopped=*/true});
  }
  StageState& stage = state_.stage;
  state_.following.clear();
  stage.camera = state_.home;
  stage.letterbox = 0;
  if (clears_fade) stage.fade = {};
  asked_ = false;
}

}  // namespace flipbook::core
