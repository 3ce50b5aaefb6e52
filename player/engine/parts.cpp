#include "player/engine/parts.hpp"

#include <algorithm>

namespace flipbook::core {

const bool has_text = FLIPBOOK_TEXT;

namespace {

bool shows_text(const TimelineLayer* layer) {
  const auto* text = std::get_if<TextLayer>(&layer->content);
  const auto has_words = [](const TextLayer::Line& line) { return !line.words.text.empty(); };
  return text && (!text->captioned || std::ranges::any_of(text->lines, has_words));
}

bool is_a_line(const Instruction* step) {
  return step->step->type == StepType::say || step->step->type == StepType::choice;
}

}  // namespace

void warn_of_absent_parts(LoadedScene& load, const Instructions& steps, Diagnostics& diagnostics) {
  const auto warn = [&](const char* part, const char* outcome) {
    const Error warning{ErrorCode::unsupported, load.request.target.path, "",
                        std::string("this player was built with ") + part + " off, so " + outcome};
    if (load.absent_parts.insert(part).second) diagnostics.warnings.push_back(warning);
  };
  if (!FLIPBOOK_GL && !load.effects.empty())
    warn("FLIPBOOK_GL", "effects are drawn only if the game draws them");
  if (!has_text && (std::ranges::any_of(load.timeline->all_layers(), shows_text) ||
                    (load.settings.draws_dialogue && std::ranges::any_of(steps, is_a_line)))) {
    warn("FLIPBOOK_TEXT", "no text is drawn");
  }
  if (!FLIPBOOK_AUDIO && !load.sounds.empty()) warn("FLIPBOOK_AUDIO", "no sound is played");
}

}  // namespace flipbook::core
