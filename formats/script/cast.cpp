#include "formats/script/cast.hpp"

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

using MoodEntry = Named<std::string>::value_type;

const MoodEntry* find_mood(const Character& character, std::string_view mood) {
  for (const MoodEntry& entry : character.portraits) {
    if (entry.first == mood) return &entry;
  }
  return nullptr;
}

}  // namespace

Portrait portrait_of(const ScriptStep& line, const Project& project) {
  const Character* character = project.character(line.speaker);
  if (!line.portrait.empty() || !character || character->portraits.empty()) return {line.portrait};
  const MoodEntry* shown = character->portraits.data();
  for (const char* mood : {"neutral", "default", line.mood.c_str()}) {
    if (const MoodEntry* better = find_mood(*character, mood)) shown = better;
  }
  return {shown->second, fmt::format("cast.{}.portraits.{}", line.speaker, shown->first)};
}

std::optional<std::string> mood_fault(const ScriptStep& line, const Project& project) {
  const Character* character = project.character(line.speaker);
  if (!character || line.mood.empty() || !line.portrait.empty() || find_mood(*character, line.mood))
    return std::nullopt;
  std::vector<std::string> moods;
  moods.reserve(character->portraits.size());
  for (const MoodEntry& entry : character->portraits) moods.push_back(entry.first);
  return fmt::format(R"("{}" has no portrait for the mood "{}"{})", line.speaker, line.mood,
                     did_you_mean(line.mood, moods));
}

}  // namespace flipbook::core
