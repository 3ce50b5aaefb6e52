#include "player/engine/sightings.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

constexpr std::size_t portraits_ahead = 2;
constexpr std::size_t steps_ahead = 64;  // that are searched for them

// It follows a goto, and else the order of the file, since nobody knows which way a branch will go.
void sight_portraits(const Script& script, std::size_t from_step, Time in,
                     std::vector<Sighting>& out) {
  if (from_step >= script.steps.size()) return;
  const std::size_t enough = out.size() + portraits_ahead;
  std::size_t next = *script.steps[from_step].index;
  for (std::size_t seen = 0;
       seen < steps_ahead && next < script.by_index.size() && out.size() < enough; ++seen) {
    const Instruction& one = *script.by_index[next++];
    const std::optional<std::uint32_t> portrait = one.line.portrait;
    if (portrait && std::ranges::count(out, *portrait, &Sighting::sequence) == 0)
      out.push_back({*portrait, 0, in});
    const auto label = script.labels.find(one.step->go_to);
    if (one.step->type == StepType::go_to && label != script.labels.end())
      next = *script.steps[label->second].index;
  }
}

}  // namespace

void sight_opening(const Script& script, std::vector<Sighting>& out) {
  if (script.backdrop) out.push_back({*script.backdrop});
  sight_portraits(script, 0, {}, out);
}

void sight(const ScriptRunner& runner, const DrawList& backstage, std::vector<Sighting>& out) {
  for (const DrawItem& item : backstage.items) {
    if (const auto* sprite = std::get_if<SpriteItem>(&item))
      out.push_back({sprite->sequence, sprite->frame});
  }
  const RunningStep* open = runner.dialogue();
  if (open && open->instruction->line.portrait) out.push_back({*open->instruction->line.portrait});
  // The step that has just begun may be a timeline, with lines still to come.
  const std::size_t next = runner.state().next;
  sight_portraits(runner.script(), next - (next > 0 ? 1 : 0), std::chrono::seconds(1), out);
}

}  // namespace flipbook::core
