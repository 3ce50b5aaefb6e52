// The parts that a build may leave out. player/absent/ then stands in for them.
#pragma once

#include "player/engine/loaded_scene.hpp"

namespace flipbook::core {

extern const bool has_text;

using Instructions = std::vector<const Instruction*>;

// Adds one warning for each such part that `load` uses, with these of its steps.
void warn_of_absent_parts(LoadedScene& load, const Instructions& steps, Diagnostics& diagnostics);

}  // namespace flipbook::core
