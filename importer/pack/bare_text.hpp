// Text files without what only their author reads.
#pragma once

#include <string>
#include <string_view>

#include "formats/preset/preset.hpp"
#include "formats/shape.hpp"

namespace flipbook::core::importer {

// Only the fields that the player reads or hands to the game. `json` must be valid for `shape`.
Json read_fields(const Json& json, const codec::Shape& shape,
                 const std::vector<std::string>& own_tags = {});

// The same for a scene or a cutscene, which also keeps the fingerprint that snapshots know it by.
std::string bare_script(const Json& json, const codec::Shape& shape,
                        const std::vector<std::string>& own_tags = {});

std::string bare_strings(const Json& json);
std::string bare_shader(const Preset& preset);  // every line stays where it was

// For valid JSON of the game's own: every byte but its comments and its "$schema".
std::string bare_data(std::string_view text);

}  // namespace flipbook::core::importer
