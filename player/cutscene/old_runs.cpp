#include "player/cutscene/old_runs.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

constexpr std::uint32_t no_step = UINT32_MAX;

bool could_have_made(const RunningStep& running, const std::string& scene) {
  const ScriptStep& step = running.step();
  if (!running.is_possible()) return false;
  if (running.phase == RunningStep::Phase::open) {
    if (plays_scene(step.type)) return !running.announced && scene_file(step.name) == scene;
    return uses_box(step.type) == running.announced &&
           (step.type == StepType::choice) != running.offered.empty();
  }
  if (running.phase != RunningStep::Phase::timed) return true;
  if (running.speed > 0) return step.type == StepType::route;
  if (running.length == Time::zero()) return step.type == StepType::timeline;
  if (running.pans || running.zooms) return moves_camera(step.type);
  if (!running.points.empty()) return step.type == StepType::move;
  if (running.from != 0 || running.to != 0)
    return step.type >= StepType::shake && step.type <= StepType::letterbox;
  return step.type == StepType::wait || step.type == StepType::emote || step.type == StepType::own;
}

// Steps are more often added than taken away, and more often moved than retimed.
std::int64_t unlikeliness(const RunningStep& running, std::int64_t shift) {
  const bool retimed = running.step().duration.value_or(running.length) != running.length;
  return 2 * std::abs(shift) + (shift < 0 ? 1 : 0) + (retimed ? 7 : 0);
}

}  // namespace

void guess_steps(RunState& state, const std::shared_ptr<const Script>& script,
                 const std::string& scene) {
  std::map<StepId, std::uint32_t> index_of;
  std::int64_t shift = 0;  // of the step before, which the next is likely to share
  std::uint32_t first_free = 0;
  for (RunningStep& running : state.running) {
    const auto parent = index_of.find(running.parent);
    std::pair best(INT64_MAX, no_step);
    for (const Instruction* one : script->by_index) {
      const bool stands_right = parent != index_of.end() ? one->parent == parent->second
                                                         : !one->parent && running.parent == 0 &&
                                                               *one->index >= first_free;
      running.instruction = {script, one};
      if (!stands_right || !could_have_made(running, scene)) continue;
      best = std::min(
          best,
          {unlikeliness(running, std::int64_t{*one->index} - running.index - shift), *one->index});
    }
    if (best.second != no_step) shift = std::int64_t{best.second} - running.index;
    if (best.second != no_step && running.parent == 0) first_free = best.second + 1;
    index_of[running.id] = running.index = best.second;
  }
  state.next = std::min(state.next, static_cast<std::uint32_t>(script->steps.size()));
  const auto awaited = index_of.find(state.awaited);
  if (awaited == index_of.end()) return;
  state.reached = awaited->second;
  if (awaited->second != no_step) {
    state.next = script->by_index[awaited->second]->position + 1;
  } else if (state.next > 0) {
    --state.next;  // whatever stands there now has not run
  }
}

void assume_history(SavedRun& saved, const Script& script) {
  RunState& state = saved.state;
  saved.outline = script.outline;
  const std::size_t count = script.by_index.size();
  const std::size_t passed =
      state.next < script.steps.size() ? *script.steps[state.next].index : count;
  state.trail.assign(count, {});
  state.turns = passed;
  for (std::size_t i = 0; i < passed; ++i) state.trail[i].turn = i + 1;
  if (!state.reached && state.next > 0 && state.next <= script.steps.size())
    state.reached = script.steps[state.next - 1].index;

  const auto forget = [&](const auto& self, const Instruction& action) -> void {
    state.trail[*action.index] = {};
    for (const Instruction& inner : action.actions) self(self, inner);
  };
  for (RunningStep& running : state.running) {
    if (running.index >= count) continue;
    const Instruction& instruction = *script.by_index[running.index];
    running.sketch = sketch_of(*instruction.step);
    for (const Instruction& action : instruction.actions) {
      if (action.step->start > running.elapsed) forget(forget, action);
    }
  }
}

}  // namespace flipbook::core
