#include "player/director/answers.hpp"

#include <fmt/core.h>

namespace flipbook::core {
namespace {

// No expression starts so.
std::string text_of_cue(const TimedCommand& cue) {
  return fmt::format("@{} {} when {}", format_ms(cue.time), cue.command->text,
                     cue.command->when->expression.source);
}

}  // namespace

void Answers::read_tracks(const Timeline& timeline, const Reader& read) {
  shut.assign(timeline.gates.size(), false);
  for (std::size_t i = 1; i < shut.size(); ++i) {
    const auto& [when, parent, sprite] = timeline.gates[i];
    shut[i] = shut[parent] || shut[sprite];
    if (shut[i] || !when) continue;
    const std::string& text = when->expression.source;
    if (!by_text.contains(text)) by_text.insert_or_assign(text, FlagValue(read(*when)));
    shut[i] = !is_set(by_text.find(text)->second);
  }
}

std::optional<bool> Answers::of(const TimedCommand& cue) const {
  const auto found = by_text.find(text_of_cue(cue));
  return found == by_text.end() ? std::nullopt : std::optional(is_set(found->second));
}

void Answers::note(const TimedCommand& cue, std::optional<bool> answer) {
  const std::string text = text_of_cue(cue);
  if (answer) {
    by_text.insert_or_assign(text, FlagValue(*answer));
  } else {
    by_text.erase(text);
  }
}

}  // namespace flipbook::core
