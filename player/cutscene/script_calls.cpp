// Lays a script's steps out in one list, with those of each file that it calls in their place.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "player/cutscene/file_fingerprint.hpp"
#include "player/cutscene/script.hpp"

namespace flipbook::core {
namespace {

std::size_t count_steps(const Instruction& instruction) {
  std::size_t count = 1;
  for (const Instruction& action : instruction.actions) count += count_steps(action);
  return count;
}

void number_instructions(std::vector<Instruction>& instructions, const Instruction* parent,
                         Script& script) {
  for (std::uint32_t position = 0; Instruction& instruction : instructions) {
    instruction.index = static_cast<std::uint32_t>(script.by_index.size());
    instruction.position = position++;
    if (parent) {
      instruction.parent = parent->index;
      instruction.scope = parent->scope;
    }
    script.by_index.push_back(&instruction);
    script.outline.push_back(instruction.command ? key_of(*instruction.command)
                                                 : key_of(*instruction.step));
    number_instructions(instruction.actions, &instruction, script);
  }
}

}  // namespace

const Instruction* Script::label(const Instruction& from, std::string_view name) const {
  const auto& labels = scope_of(from).labels;
  const auto found = labels.find(name);
  return found == labels.end() ? nullptr : &steps[found->second];
}

const Instruction* Script::outer_of(const Instruction& one) const {
  if (one.parent) return by_index[*one.parent];
  return one.scope == 0 ? nullptr : &steps[scope_of(one).first - 1];
}

std::vector<Instruction> ScriptResolver::instructions_of(const Cutscene& cutscene) {
  std::vector<Instruction> all;
  all.reserve(cutscene.steps.size());
  once_count_ = 0;
  for (const ScriptStep& step : cutscene.steps)
    all.push_back(instruction_of(step, fmt::format("steps[{}]", all.size())));
  return all;
}

void ScriptResolver::lay_out(Script& script, std::vector<Instruction> steps) {
  called_steps_ = 0;
  script.scopes.push_back({&script.source, &script.once, script.timeline.id, file_});
  script.scopes[0].skippable = script.source.skippable;
  add_steps(script, std::move(steps));
  number_instructions(script.steps, nullptr, script);
  for (auto& [id, callee] : script.callees) {
    if (callee) callee->steps = {};
  }
}

// To the last scope.
void ScriptResolver::add_steps(Script& script, std::vector<Instruction> steps) {
  const auto scope = static_cast<std::uint32_t>(script.scopes.size() - 1);
  for (Instruction& one : steps) {
    const ScriptStep& step = *one.step;
    const auto position = static_cast<std::uint32_t>(script.steps.size());
    one.scope = scope;
    if (scope > 0) called_steps_ += count_steps(one);
    if (step.type == StepType::label) script.scopes[scope].labels.emplace(step.name, position);
    const Callee* callee =
        step.type == StepType::call && !one.closes ? callee_of(script, one) : nullptr;
    script.steps.push_back(std::move(one));
    if (!callee) continue;
    const bool skippable = script.scopes[scope].skippable && callee->source.skippable;
    script.scopes.push_back({&callee->source, &callee->once, step.name, callee->file, scope,
                             position + 1, 0, skippable});
    add_steps(script, callee->steps);
  }
  script.scopes[scope].end = static_cast<std::uint32_t>(script.steps.size());
}

// Null when it cannot be called. Each file is read once, and its faults are told once.
const Callee* ScriptResolver::callee_of(Script& script, const Instruction& call) {
  const std::string& id = call.step->name;
  const std::string file = assets_.locale.file(cutscene_file(id));
  const auto refuse = [&](const std::string& why, ErrorCode code) {
    const Error error{code, script.scope_of(call).file, call.place + ".cutscene",
                      fmt::format("cannot call \"{}\": {}", id, why)};
    if (std::ranges::count(diagnostics.errors, error) == 0) diagnostics.errors.push_back(error);
    script.is_whole = false;
    return nullptr;
  };
  std::string chain = id;
  std::size_t depth = 0;
  for (const Instruction* link = &call; link; link = script.outer_of(*link), ++depth) {
    const Scope& caller = script.scope_of(*link);
    chain = fmt::format("{} → {}", file_stem(caller.file), chain);
    if (caller.file != file) continue;
    return refuse(fmt::format("it would call itself ({}); use a goto to repeat steps", chain),
                  ErrorCode::invalid);
  }
  if (depth > max_call_depth)
    return refuse(fmt::format("calls nest more than {} deep", max_call_depth), ErrorCode::limit);

  const auto [entry, is_new] = script.callees.try_emplace(id);
  std::shared_ptr<Callee>& callee = entry->second;
  if (is_new) {
    auto json = read_json(files_, file);
    if (!json) return refuse(describe(json.error()), json.error().code);
    script.called_print = script.called_print * 0x100000001b3 + fingerprint_of_file(*json);
    auto source = read_cutscene(std::move(*json), file, diagnostics, own_types_);
    if (!source) return refuse(file + " has errors", ErrorCode::invalid);
    callee = std::make_shared<Callee>(Callee{std::move(*source), file});
    callee->once = once_options_of(callee->source);
    const std::string caller = std::exchange(file_, file);
    callee->steps = instructions_of(callee->source);
    file_ = caller;
    for (ScriptStep& step : callee->closing) {
      step.type = &step == callee->closing.data() ? StepType::sync : StepType::call;
      step.name = id;
      callee->steps.push_back({.step = &step, .place = "steps", .closes = true});
    }
  }
  if (!script.is_whole && !is_new)
    return nullptr;  // it will not run, so one look at each is enough
  if (called_steps_ + callee->steps.size() <= max_called_steps) return callee.get();
  return refuse(fmt::format("the calls would bring in more than {} steps", max_called_steps),
                ErrorCode::limit);
}

}  // namespace flipbook::core
