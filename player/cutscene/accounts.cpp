#include "player/cutscene/accounts.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

enum class Side { ahead, behind, bypassed };

bool may_jump(const Instruction& instruction) {
  const StepType type = instruction.step->type;
  return type == StepType::end || type == StepType::go_to || type == StepType::branch ||
         type == StepType::choice || type == StepType::dialog ||
         std::ranges::any_of(instruction.actions, may_jump);
}

struct Accounts {
  // Which of the script's own steps the run came through. They go by stretches that have no way
  // in or out but at their ends. One that is all new was reached if the one before led into it.
  std::vector<bool> path_taken() const {
    const std::vector<Instruction>& steps = script.steps;
    std::vector<bool> taken;
    bool led_in = true;
    for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
      bool is_known = false, ran = false;
      end = first + 1;
      while (end < steps.size() && !may_jump(steps[end - 1]) &&
             steps[end].step->type != StepType::label && !steps[end].closes)
        ++end;
      for (const Instruction& step : std::span(steps).subspan(first, end - first)) {
        if (!alignment.in_order(*step.index)) continue;
        is_known = true;
        ran |= state.trail[*step.index].turn > 0 || state.trail[*step.index].pending;
      }
      if (steps[first].closes) led_in = taken[script.outer_of(steps[first])->position];
      if (!is_known) ran = led_in;
      taken.resize(end, ran);
      const Instruction& last = steps[end - 1];
      const StepTrace& trace = state.trail[*last.index];
      led_in = ran && (!may_jump(last) || (trace.turn > 0 && !trace.jumped));
    }
    return taken;
  }

  // Whether watching the new script would have left the game with something that it lacks.
  bool is_owed(const Instruction& one, bool in_running_timeline) const {
    const std::uint32_t index = *one.index;
    if (state.trail[index].pending && !state.trail[index].settled) return true;
    if (state.trail[index].turn > 0) return false;
    if (alignment.in_order(index) && !in_running_timeline) return false;  // it was jumped over
    const ScriptStep& step = *one.step;
    if (step.type == StepType::spawn) return !state.stage.actors.contains(step.actor);
    // One that replaces something may be the same scene under another name.
    if (step.type == StepType::play_scene) return alignment.old_of(index) || !replacements[index];
    if (step.type == StepType::call) return one.closes;  // which enters it in the journal
    return step.type == StepType::set || (one.command && !one.command->cosmetic);
  }

  // For the next patch: what this one has put behind counts as passed where it now stands.
  void backdate(const Instruction& one, bool owed) {
    std::uint64_t& turn = state.trail[*one.index].turn;
    if (owed || !alignment.in_order(*one.index)) {
      turn = turn_before;
    } else if (!one.parent && turn > 0) {
      turn_before = turn;
    }
  }

  // `timeline` is the running one that it is an action of, or null.
  void settle(const Instruction& one, Side side, const RunningStep* timeline) {
    const std::uint32_t index = *one.index;
    StepTrace& trace = state.trail[index];
    const StepType type = one.step->type;
    const bool replayed = trace.turn >= replayed_from && state.reached != index;
    const bool owed = side == Side::behind && is_owed(one, timeline != nullptr);
    if (side == Side::behind) backdate(one, owed);
    if (owed) {
      owed_steps.push_back({index, timeline ? timeline->id : 0});
      trace.settled = false;
      return;
    }
    const std::uint64_t reached_turn = state.reached ? state.trail[*state.reached].turn : 0;
    // A step that is ahead only because the script loops is to run again.
    const bool put_ahead =
        !alignment.in_order(index) || (!trace.pending && (timeline || trace.turn >= reached_turn));
    const bool was_only_passed = type == StepType::label || (trace.allowed == false && !replayed);
    if (was_only_passed && side == Side::ahead && put_ahead) trace = {};
    const bool is_done = trace.settled || (trace.turn > 0 && put_ahead);
    trace.settled = (replayed || (side == Side::ahead && is_done)) &&
                    (leaves_mark(type) || type == StepType::branch || type == StepType::choice ||
                     trace.allowed.has_value());

    const auto found = timelines.find(index);
    const RunningStep* running = found == timelines.end() ? nullptr : found->second;
    for (const Instruction& action : one.actions) {
      const bool is_past = running && action.position < running->cursor;
      settle(action, !running ? side : is_past ? Side::behind : Side::ahead, running);
    }
  }

  RunState& state;
  const Script& script;
  const Alignment& alignment;
  const std::vector<bool>& replacements;
  std::uint64_t replayed_from;

  std::map<std::uint32_t, const RunningStep*> timelines;  // that run, by index
  std::uint64_t turn_before = 1;
  std::vector<OwedStep> owed_steps;
};

}  // namespace

std::vector<OwedStep> settle_accounts(RunState& state, const Script& script,
                                      const Alignment& alignment,
                                      const std::vector<bool>& replacements,
                                      std::uint64_t replayed_from) {
  Accounts accounts{state, script, alignment, replacements, replayed_from};
  for (const RunningStep& running : state.running) {
    if (running.step().type == StepType::timeline) accounts.timelines[running.index] = &running;
  }
  const std::vector<bool> taken = accounts.path_taken();
  for (const Instruction& step : script.steps) {
    const Side passed = taken[step.position] ? Side::behind : Side::bypassed;
    accounts.settle(step, step.position >= state.next ? Side::ahead : passed, nullptr);
  }
  return std::move(accounts.owed_steps);
}

}  // namespace flipbook::core
