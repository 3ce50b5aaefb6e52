#include "tools/check/outset.hpp"

#include <fmt/format.h>

#include "tools/check/terms.hpp"

namespace flipbook::core {

void begin_from(const Outset& outset, Director& director) {
  TriggerState& story = director.triggers.state;
  for (const auto& [name, value] : outset.values) {
    if (const auto cutscene = cutscene_counted_by(name)) {
      story.journal[*cutscene].times = GivenFacts(outset.values).times_played(*cutscene);
    } else {
      director.flags[name] = value;
    }
  }
  story.once = outset.once;
}

Outset outset_left_by(const Director& director) {
  Outset left{director.flags, director.triggers.state.once};
  for (const auto& [cutscene, played] : director.triggers.state.journal)
    left.values[played_name(cutscene)] = static_cast<double>(played.times);
  return left;
}

std::string describe_outset(const Outset& outset) {
  std::vector<std::string> parts;
  parts.reserve(outset.values.size());
  for (const auto& [name, value] : outset.values)
    parts.push_back(fmt::format("{}={}", name, value_as_typed(value)));
  for (const auto& [cutscene, options] : outset.once) {
    for (const OnceOption& option : options) {
      if (!option.taken) continue;
      parts.push_back(
          fmt::format(R"("{}" taken before)", option.text.empty() ? option.lid : option.text));
    }
  }
  return parts.empty() ? "" : fmt::format("with {}", fmt::join(parts, ", "));
}

}  // namespace flipbook::core
