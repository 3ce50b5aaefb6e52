// Taking a runner's state, and giving it back.
#include <algorithm>

#include "player/cutscene/runner.hpp"

namespace flipbook::core {
namespace {

// Whether the scheduler could have made this. A snapshot comes from a file that anyone may edit.
bool is_possible(const RunningStep& running) {
  using Phase = RunningStep::Phase;
  const ScriptStep& step = running.step();
  const bool waits = uses_box(step.type) || plays_scene(step.type);
  const bool is_camera = step.type == StepType::camera || step.type == StepType::camera_back;
  const bool phase_fits =
      running.phase == Phase::done ||
      (running.phase == Phase::queued ? waits
       : running.phase == Phase::timed
           ? !waits
           : waits || step.type == StepType::wait_for_input || step.type == StepType::own);
  const std::size_t cursors =
      step.type == StepType::choice && running.phase == Phase::open
          ? running.offered.size()
          : running.instruction->actions.size() + step.route.size() + step.options.size() + 1;
  const auto is_option = [&](std::uint32_t option) { return option < step.options.size(); };
  return phase_fits && running.parent < running.id && running.cursor < cursors &&
         (running.phase != Phase::queued || (running.cursor == 0 && running.offered.empty())) &&
         std::ranges::all_of(running.offered, is_option) &&
         running.points.size() <= step.path.size() + 2 &&
         (!running.pans || (is_camera && !running.points.empty())) &&
         (step.type != StepType::route || running.speed > 0) && running.elapsed >= Time::zero() &&
         running.length >= Time::zero() && running.read >= Time::zero();
}

}  // namespace

RunState ScriptRunner::save() const {
  RunState state = state_;
  for (RunningStep& running : state.running) {
    OwnStepType* type = host_->own_type(running.step().own_type);
    if (type) running.saved = type->save({running, state.skipping});
  }
  return state;
}

bool ScriptRunner::adopt(RunState state) {
  if (state.next > script_->steps.size() || state.running.size() > max_running_steps) return false;
  StepId before = 0;
  for (RunningStep& running : state.running) {
    if (running.index >= script_->by_index.size() || running.id > state.last_id) return false;
    running.instruction = {script_, script_->by_index[running.index]};
    if (!is_possible(running) || running.id <= std::exchange(before, running.id)) return false;
    if (!running.points.empty()) running.way = Way(running.points);
  }
  for (const auto shares : {uses_box, plays_scene}) {
    const auto has_it = [&](const RunningStep& running) {
      return running.phase == Phase::open && shares(running.step().type);
    };
    if (std::ranges::count_if(state.running, has_it) > 1) return false;
  }
  state.skipping |= state.failed;
  state_ = std::move(state);
  mark_held();
  return true;
}

void ScriptRunner::resume() {
  for (RunningStep& running : state_.running) {
    if (running.step().type != StepType::own) continue;
    if (OwnStepType* type = host_->own_type(running.step().own_type)) {
      type->restore({running, state_.skipping});
    } else if (running.phase == Phase::open) {
      running.phase = Phase::done;  // nobody is left to end it
    }
  }
  if (const RunningStep* open = dialogue(); open && state_.skipping && stops_skip(*open))
    end_skip();
}

void ScriptRunner::replace(std::shared_ptr<const Script> script) {
  script_ = std::move(script);
  for (RunningStep& running : state_.running) {
    if (running.instruction->index)
      running.instruction = {script_, script_->by_index[running.index]};
  }
}

}  // namespace flipbook::core
