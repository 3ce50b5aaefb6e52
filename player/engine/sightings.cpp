#include "player/engine/sightings.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

constexpr std::size_t portraits_ahead = 2;
constexpr std::size_t steps_ahead = 64;  // that are searched for them

// In the order of the file, since nobody knows which way a branch will go.
void sight_portraits(const Script& script, std::size_t from_step, Time in,
                     std::vector<Sighting>& out) {
  if (from_step >= script.steps.size()) return;
  const auto ahead = std::span(script.by_index).subspan(script.steps[from_step].index.value_or(0));
  const std::size_t enough = out.size() + portraits_ahead;
  for (const Instruction* step : ahead.first(std::min(ahead.size(), steps_ahead))) {
    const std::optional<std::uint32_t> portrait = step->line.portrait;
    if (portrait && out.size() < enough &&
        std::ranges::count(out, *portrait, &Sighting::sequence) == 0)
      out.push_back({*portrait, 0, in});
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
