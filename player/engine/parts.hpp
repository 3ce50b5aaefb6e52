// The parts that a build may leave out. player/absent/ then stands in for them.
#pragma once

#include "player/engine/loaded_scene.hpp"

namespace flipbook::core {

extern const bool has_gl, has_text, has_audio;

using Instructions = std::vector<const Instruction*>;

// Adds one warning for each such part that `load` uses, with these of its steps, and takes out the
// errors of the sounds that it could not read for that reason.
void warn_of_absent_parts(LoadedScene& load, const Instructions& steps, Diagnostics& diagnostics);

}  // namespace flipbook::core
