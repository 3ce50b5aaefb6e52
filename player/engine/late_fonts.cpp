#include "player/engine/late_fonts.hpp"

namespace flipbook::core {

Result<std::shared_ptr<const Font>> LateFonts::read(BuiltInFont which) {
  auto& font = read_[static_cast<std::size_t>(which)];
  if (font) return font;
  const std::string name =
      which == BuiltInFont::bold ? "flipbook-sans-bold.ttf" : "flipbook-sans.ttf";
  if (!files) return Error{ErrorCode::unsupported, name, "", "this player was built without it"};
  if (!files->has_arrived(name, {})) return not_arrived(name);
  if (!files->size(name)) return Error{ErrorCode::io, name, "", "cannot get the built-in font"};
  if (const Status opened = assign(font, read_font(*files, name)); !opened) return opened.error();
  return font;
}

Status LateFonts::supply(std::shared_ptr<const FontSet>& fonts, const TextStyle& style,
                         std::string_view text, TextRuns runs) {
  while (const auto lacking = fonts->lacks(style, text, runs)) {
    const auto font = read(*lacking);
    if (!font) return font.error();
    fonts = std::make_shared<const FontSet>(fonts->with(*lacking, *font));
  }
  return {};
}

Status LateFonts::supply(LoadedScene& load) {
  Status outcome;
  if (!load.fonts->is_partial()) return outcome;
  // It goes on after one that has not arrived, so that both weights are asked for at once.
  const auto need = [&](const TextStyle& style, std::string_view text, TextRuns runs) {
    if (Status had = supply(load.fonts, style, text, runs); !had) outcome = std::move(had);
  };
  for (const TimelineLayer* layer : load.timeline->all_layers()) {
    const auto* text = std::get_if<TextLayer>(&layer->content);
    if (!text) continue;
    for (const TextLayer::Line& line : text->lines)
      need(text->style, line.words.text, line.words.runs);
  }
  if (!load.script || !load.settings.draws_dialogue) return outcome;
  const TextStyle plain{.font = load.settings.dialogue_font};
  const TextStyle bold{.font = load.settings.dialogue_font, .bold = true};
  for (const Instruction* step : load.script->by_index) {
    need(bold, step->line.speaker, {});
    need(plain, step->line.text.text, step->line.text.runs);
    for (const Wording& option : step->line.options) need(plain, option.text, option.runs);
  }
  return outcome;
}

}  // namespace flipbook::core
