#include "player/timeline/resolve_wording.hpp"

#include <fmt/core.h>

namespace flipbook::core {

Wording resolve_wording(Translator::Words words, bool is_markup, const Place& owner,
                        SceneAssets& assets, Diagnostics& diagnostics) {
  Markup markup = (is_markup ? parse_markup : as_typed)(words.text, words.in_pseudo);
  Error fault{.message = markup.fault};
  for (TextRun& run : markup.runs) {
    if (!run.font.empty()) assets.markup_fonts.insert(run.font);
    if (!run.icon) continue;
    const auto still = assets.icon(markup.images[*run.icon]);
    if (!still) {
      fault = {.code = still.error().code, .message = describe(still.error())};
      continue;
    }
    run.icon = *still;
    run.icon_size = assets.sequences[*still].size;
  }
  if (fault.message.empty()) return {std::move(markup), std::move(words.language), is_markup};

  if (words.source == Translator::Words::Source::authored) {
    diagnostics.errors.push_back((owner / "text").fault(fault.message, fault.code));
    diagnostics.errors.back().minor = true;
  } else {
    const Place place =
        owner / (words.source == Translator::Words::Source::strings ? "lid" : "text");
    diagnostics.warnings.push_back(
        place.fault(fmt::format("the text in {} shows as typed: {}", words.language, fault.message),
                    fault.code));
  }
  return {as_typed(words.text, words.in_pseudo), std::move(words.language), is_markup};
}

}  // namespace flipbook::core
