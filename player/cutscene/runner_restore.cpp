// Taking a runner's state, and giving it back.
#include <algorithm>

#include "player/cutscene/runner.hpp"

namespace flipbook::core {

SavedRun ScriptRunner::save() const {
  SavedRun saved{state_, script_->outline, !has_tokens_left()};
  std::vector<StepTrace>& trail = saved.state.trail;
  for (RunningStep& running : saved.state.running) {
    running.sketch = sketch_of(running.step());
    if (OwnStepType* type = host_->own_type(running.step().own_type))
      running.saved = type->save({running, state_.skipping});
    if (running.step().type != StepType::timeline) continue;
    for (const Instruction& action :
         std::span(running.instruction->actions).subspan(running.cursor))
      trail[*action.index].pending = true;
  }
  while (!trail.empty() && trail.back() == StepTrace()) trail.pop_back();
  return saved;
}

bool ScriptRunner::adopt(RunState state) {
  if (state.next > script_->steps.size() || state.running.size() > max_running_steps) return false;
  StepId before = 0;
  for (RunningStep& running : state.running) {
    if (running.index >= script_->by_index.size() || running.id > state.last_id) return false;
    running.instruction = {script_, script_->by_index[running.index]};
    if (!running.is_possible() || running.id <= std::exchange(before, running.id)) return false;
    if (!running.points.empty()) running.way = Way(running.points);
    // The host's flags are not yet the snapshot's, so `resume` looks up what else it names.
    if (running.phase == Phase::open && uses_box(running.step().type))
      running.speech = std::make_shared<const Speech>(running.instruction->line, running.named);
  }
  for (const auto shares : {uses_box, plays_scene}) {
    const auto has_it = [&](const RunningStep& running) {
      return running.phase == Phase::open && shares(running.step().type);
    };
    if (std::ranges::count_if(state.running, has_it) > 1) return false;
  }
  state.skipping |= state.failed;
  state.trail.resize(script_->by_index.size());
  for (StepTrace& trace : state.trail) trace.pending = false;
  state_ = std::move(state);
  mark_held();
  return true;
}

void ScriptRunner::resume(const Repairs& repairs) {
  for (RunningStep& running : state_.running) {
    if (running.speech) fill_line(running);
    if (running.step().type != StepType::own) continue;
    if (OwnStepType* type = host_->own_type(running.step().own_type)) {
      type->restore({running, state_.skipping});
    } else if (running.phase == Phase::open) {
      running.phase = Phase::done;  // nobody is left to end it
    }
  }
  if (repairs.script_changed) repair(repairs);
  if (const RunningStep* open = dialogue(); open && state_.skipping && stops_skip(*open))
    end_skip();
}

// Whether the timelines and calls that hold it have let the run in. One that a patch has put behind
// is asked now.
bool ScriptRunner::is_reached(const Instruction& instruction) {
  const Instruction* outer = script_->outer_of(instruction);
  if (!outer) return true;
  if (!is_reached(*outer)) return false;
  std::optional<bool>& allowed = trace_of(*outer).allowed;
  if (!allowed && !outer->step->when.empty()) allowed = allows(*outer);
  return allowed != false;
}

void ScriptRunner::repair(const Repairs& repairs) {
  if (repairs.warning) host_->report_step(EventKind::warning).error = *repairs.warning;
  for (const Scope& scope : script_->scopes) {
    const StepTrace* call = scope.first > 0 ? &trace_of(script_->steps[scope.first - 1]) : nullptr;
    if (!call || (scope.first <= state_.next && call->turn > 0 && call->allowed != false))
      add_stand_ins(scope);
  }
  const StepId awaited = state_.awaited, last_saved = state_.last_id;
  for (const auto& [index, parent] : repairs.owed) {
    if (!is_reached(*script_->by_index[index])) continue;
    const std::uint64_t backdated = state_.trail[index].turn;
    start({script_, script_->by_index[index]}, parent);
    state_.trail[index].turn = backdated;
  }
  state_.awaited = awaited;
  for (RunningStep& running : state_.running) {
    const bool was_edited = std::ranges::count(repairs.edited, running.id) > 0;
    if (was_edited && running.step().type == StepType::choice) {
      running.offered = options_on_offer(*running.instruction);
      if (running.cursor >= running.offered.size()) running.cursor = 0;
      if (running.offered.empty()) running.phase = Phase::done;
    } else if (was_edited) {
      begin_travel(running, running.points[0], running.length);
    }
    running.overdue |= running.id > last_saved;
    show(running);
  }
  mark_held();
}

void ScriptRunner::replace(std::shared_ptr<const Script> script) {
  script_ = std::move(script);
  for (RunningStep& running : state_.running) {
    if (running.instruction->index)
      running.instruction = {script_, script_->by_index[running.index]};
    if (running.speech) fill_line(running);
  }
}

}  // namespace flipbook::core
