#pragma once

#include "player/timeline/translator.hpp"
#include "player/timeline/wording.hpp"

namespace flipbook::core {

// Reads the markup of `words`, if they have any, opens its icons and notes its fonts. With bad
// markup, or an icon that cannot be opened, they show as they were typed. That is a minor error in
// an authored text, and a warning in any other. `owner` is what has the "text" and the "lid".
Wording resolve_wording(Translator::Words words, bool is_markup, const Place& owner,
                        SceneAssets& assets, Diagnostics& diagnostics);

}  // namespace flipbook::core
