#include "player/engine/parts.hpp"

#include <algorithm>

namespace flipbook::core {

const bool has_gl = FLIPBOOK_GL, has_text = FLIPBOOK_TEXT, has_audio = FLIPBOOK_AUDIO;

namespace {

bool shows_text(const TimelineLayer& layer) {
  const auto* text = std::get_if<TextLayer>(&layer.content);
  const auto* captions = text ? std::get_if<CaptionFeed>(&text->content) : nullptr;
  return text && (!captions || std::ranges::any_of(captions->spans, [](const auto& span) {
           return !span.text.empty();
         }));
}

bool is_a_line(const Instruction* step) {
  return step->step->type == StepType::say || step->step->type == StepType::choice;
}

bool is_for_want_of_audio(const Error& error) {
  return !has_audio && error.minor && error.message.find("FLIPBOOK_AUDIO") != std::string::npos;
}

}  // namespace

void warn_of_absent_parts(LoadedScene& load, const Instructions& steps, Diagnostics& diagnostics) {
  const auto warn = [&](const char* part, const char* outcome) {
    const Error warning{ErrorCode::unsupported, load.request.target.path, "",
                        std::string("this player was built with ") + part + " off, so " + outcome};
    if (load.absent_parts.insert(part).second) diagnostics.warnings.push_back(warning);
  };
  if (!has_gl && !load.effects.empty())
    warn("FLIPBOOK_GL", "effects are drawn only if the game draws them");
  if (!has_text && (std::ranges::any_of(load.timeline->layers, shows_text) ||
                    (load.settings.draws_dialogue && std::ranges::any_of(steps, is_a_line)))) {
    warn("FLIPBOOK_TEXT", "no text is drawn");
  }
  if (std::erase_if(diagnostics.errors, is_for_want_of_audio) > 0)
    warn("FLIPBOOK_AUDIO", "sounds are silent, and take no time");
}

}  // namespace flipbook::core
