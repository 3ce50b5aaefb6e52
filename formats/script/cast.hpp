// What a say or a choice takes from the project's cast.
#pragma once

#include <optional>
#include <string>

#include "formats/project.hpp"
#include "formats/script/cutscene.hpp"

namespace flipbook::core {

struct Portrait {
  std::string path;        // empty for none
  std::string cast_place;  // in flipbook.json; empty when it is the line's own
};

// The line's own; else that of its mood, "default", "neutral" or the character's first.
Portrait portrait_of(const ScriptStep& line, const Project& project);

// A sentence, when the line asks one of the cast for a portrait in a mood that it lacks.
std::optional<std::string> mood_fault(const ScriptStep& line, const Project& project);

}  // namespace flipbook::core
