#include "player/engine/sightings.hpp"

#include <algorithm>
#include <array>

namespace flipbook::core {
namespace {

constexpr std::size_t lines_ahead = 2;   // that bring a new portrait or icon
constexpr std::size_t steps_ahead = 64;  // that are searched for them

// Nobody knows which way a branch will go, so each way gives its first such line before any gives a
// second. The way to the `likeliest` label, if there is one, comes first.
void sight_lines(const Script& script, std::size_t from_step, const Instruction* likeliest, Time in,
                 std::vector<Sighting>& out) {
  if (from_step >= script.steps.size()) return;
  std::size_t lines = 0;
  std::array<std::size_t, steps_ahead> ways{};  // each is at a step of Script::by_index
  std::size_t count = 0;
  const auto add_way = [&](std::size_t index) {
    if (count < ways.size()) ways[count++] = index;
  };
  const auto at = [](const Instruction* one) -> std::size_t {
    return one ? *one->index : SIZE_MAX;
  };
  add_way(at(likeliest));
  add_way(*script.steps[from_step].index);
  for (std::size_t way = 0, seen = 0; way < count && seen < steps_ahead && lines < lines_ahead;) {
    if (ways[way] >= script.by_index.size()) {
      ++way;
      continue;
    }
    ++seen;
    const Instruction& one = *script.by_index[ways[way]];
    const ScriptStep& step = *one.step;
    const auto at_label = [&](std::string_view name) { return at(script.label(one, name)); };
    const std::size_t elsewhere = step.type == StepType::end && one.scope > 0
                                      ? at(&script.steps[script.scope_of(one).end - 1])
                                      : at_label(step.go_to);
    ways[way] = goes_straight_on(step) ? ways[way] + 1 : elsewhere;
    if (!step.when.empty() && elsewhere != SIZE_MAX) add_way(elsewhere);
    if (step.type == StepType::branch)
      add_way(at_label(step.otherwise.empty() ? step.go_to : step.otherwise));
    for (const ChoiceOption& option : step.options) add_way(at_label(option.go_to));
    const std::size_t before = out.size();
    for (const std::uint32_t still : one.line.stills) {
      if (std::ranges::count(out, still, &Sighting::sequence) == 0) out.push_back({still, 0, in});
    }
    if (out.size() == before) continue;
    ++lines;
    add_way(ways[way++]);
  }
}

}  // namespace

void sight_opening(const Script& script, std::vector<Sighting>& out) {
  if (script.backdrop) out.push_back({*script.backdrop});
  sight_lines(script, 0, nullptr, {}, out);
}

void sight(const ScriptRunner& runner, const DrawList& backstage, std::vector<Sighting>& out) {
  for (const DrawItem& item : backstage.items) {
    if (const auto* sprite = std::get_if<SpriteItem>(&item))
      out.push_back({sprite->sequence, sprite->frame});
  }
  const RunningStep* open = runner.dialogue();
  if (open) {
    for (const std::uint32_t still : open->instruction->line.stills) out.push_back({still});
  }
  const Instruction* selected = nullptr;
  if (open && !open->offered.empty()) {
    selected = runner.script().label(*open->instruction,
                                     open->step().options[open->offered[open->cursor]].go_to);
  }
  // The step that has just begun may be a timeline, with lines still to come.
  const std::size_t next = runner.state().next;
  sight_lines(runner.script(), next - (next > 0 ? 1 : 0), selected, std::chrono::seconds(1), out);
}

}  // namespace flipbook::core
