// The steps that read and write the story: conditions, `set`, `once` and calls.
#include <algorithm>

#include <fmt/core.h>

#include "player/cutscene/runner.hpp"

namespace flipbook::core {
namespace {

bool flag_equals(const Flags& flags, const std::string& name, const FlagValue& wanted) {
  const auto found = flags.find(name);
  const FlagValue value = found == flags.end() ? FlagValue(false) : found->second;
  // SETFLAG:coins|3 makes a number, which "3" should match too.
  const auto* text = std::get_if<std::string>(&wanted);
  return value == wanted || (text && value == parse_flag_value(*text));
}

}  // namespace

void ScriptRunner::note_test(const Instruction& at) {
  last_test_ = host_->flags_digest() * 0x100000001b3 + at.index.value_or(UINT32_MAX);
}

bool ScriptRunner::allows(const Instruction& at) {
  if (at.step->when.empty()) return true;
  note_test(at);
  return host_->allows(at.step->when, script_->scope_of(at).file, at.place + ".when");
}

// Whether its turn, which it takes, is to have any effect.
bool ScriptRunner::admit(const Instruction& instruction) {
  const ScriptStep& step = *instruction.step;
  StepTrace& trace = trace_of(instruction);
  const StepTrace before = trace;
  take_turn(instruction);
  if (step.type == StepType::branch) return true;
  if (instruction.closes) {
    trace.allowed = trace_of(*script_->outer_of(instruction)).allowed;
  } else if (!step.when.empty()) {
    // What it guards may have changed the flags since, and must still be played to its end.
    trace.allowed = before.settled && before.allowed ? *before.allowed : allows(instruction);
  }
  const bool passed_over = trace.allowed == false;
  if (passed_over || step.type != StepType::choice) trace.settled = false;
  if (step.type == StepType::call && !instruction.closes) {
    const Scope& callee = script_->scope_of(script_->steps[instruction.position + 1]);
    passed_over ? leave_call(callee) : enter_call(callee);
    return false;
  }
  return !passed_over && !(leaves_mark(step.type) && before.settled && before.allowed != false);
}

void ScriptRunner::branch(const Instruction& instruction) {
  const ScriptStep& step = *instruction.step;
  StepTrace& trace = trace_of(instruction);
  if (!std::exchange(trace.settled, false) || trace.outcome == 0) {
    if (!step.flag.empty()) note_test(instruction);
    host_->note_test(instruction);
    const bool matches =
        step.flag.empty() || flag_equals(host_->script_flags(), step.flag, step.equals);
    trace.outcome = matches && allows(instruction) ? 1 : 2;
  }
  jump(instruction, trace.outcome == 1 ? step.go_to : step.otherwise);
}

void ScriptRunner::set_flag(const Instruction& instruction) {
  const ScriptStep& step = *instruction.step;
  host_->note_test(instruction);
  auto value = value_of(step.value, host_->facts());
  if (!value) {
    host_->report_step(EventKind::error).error = {
        ErrorCode::invalid, script_->scope_of(instruction).file, instruction.place + ".to",
        value.error().message, /*minor=*/true};
    return;
  }
  Token token{"SETFLAG", {step.flag}};
  token.args.push_back(
      std::visit([](const auto& plain) { return fmt::format("{}", plain); }, *value));
  effort_now_ += token.args[1].size() / 256;  // each is kept until the game polls
  host_->fire_step(std::make_shared<const Command>(
                       Command{format_token(token), token, SetFlag{step.flag, std::move(*value)}}),
                   is_rushed());
}

bool& ScriptRunner::was_taken(const Instruction& choice, std::uint32_t option) {
  const Scope& scope = script_->scope_of(choice);
  const std::vector<ChoiceOption>& options = choice.step->options;
  OnceOptions& remembered = host_->once_memory()[scope.id];
  if (!choice.index) return find_or_add(remembered, *choice.step, options[option]).taken;
  bring_up_to_date(remembered, *scope.once);
  std::size_t slot = choice.first_once;
  for (std::uint32_t i = 0; i < option; ++i) slot += options[i].once ? 1 : 0;
  return remembered[slot].taken;
}

std::vector<std::uint32_t> ScriptRunner::options_on_offer(const Instruction& choice) {
  std::vector<std::uint32_t> offered;
  const std::vector<ChoiceOption>& options = choice.step->options;
  if (!options.empty()) note_test(choice);
  host_->note_test(choice);
  for (std::uint32_t i = 0; i < options.size(); ++i) {
    const ChoiceOption& option = options[i];
    if (!option.if_flag.empty() && !is_set(host_->script_flags(), option.if_flag)) continue;
    if (option.once && was_taken(choice, i)) continue;
    if (option.when.empty() || host_->allows(option.when, script_->scope_of(choice).file,
                                             fmt::format("{}.options[{}].when", choice.place, i)))
      offered.push_back(i);
  }
  return offered;
}

const Scope& ScriptRunner::scope() const {
  const std::vector<Instruction>& steps = script_->steps;
  return script_->scopes[state_.next < steps.size() ? steps[state_.next].scope : 0];
}

// In a callee it waits only for what that has started, so that it runs as it would alone.
bool ScriptRunner::waits_to_sync() const {
  const std::uint32_t first = scope().first, end = scope().end;
  return state_.syncing && std::ranges::any_of(state_.running, [&](const RunningStep& running) {
           const std::uint32_t starts = script_->scope_of(*running.instruction).first;
           return first == 0 || (starts >= first && starts < end);
         });
}

void ScriptRunner::enter_call(const Scope& callee) {
  add_stand_ins(callee);
  if (!callee.skippable && state_.skipping && !state_.failed) end_skip();
}

// Goes to the sync that closes it.
void ScriptRunner::leave_call(const Scope& callee) {
  const Instruction& closing = script_->steps[callee.end - 2];
  take_turn(closing);
  state_.reached = closing.index;
  state_.next = callee.end - 1;
  state_.syncing = true;
}

void ScriptRunner::end_script(const Instruction& end) {
  trace_of(end).jumped = true;
  if (const Scope& own = script_->scope_of(end); end.scope != 0) {
    if (state_.next >= own.first && state_.next < own.end) leave_call(own);
    return;
  }
  state_.next = static_cast<std::uint32_t>(script_->steps.size());
  state_.closed = true;
  asked_ = false;
}

}  // namespace flipbook::core
