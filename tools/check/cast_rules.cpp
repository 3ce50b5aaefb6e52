// The cast, and the lines that name it.
#include <fmt/core.h>

#include "formats/base/portable_names.hpp"
#include "formats/script/cast.hpp"
#include "tools/check/near_names.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

void check_character(Inspection& inspection, const std::string& key, const Character& character) {
  if (!inspection.cast_seen.insert(key).second) return;
  const std::string file = project_file;
  const Place place{file, "cast." + key};
  Diagnostics found;
  SceneAssets assets(inspection.resolve_context(), found);
  for (const auto& [mood, path] : character.portraits) {
    const Place own = place / "portraits" / mood;
    inspection.check_case(path, own);
    assets.portrait(path, own);
  }
  inspection.add(found);
  check_assets(inspection, {.sequences = assets.sequences});
  check_name_glyphs(inspection, character.name.empty() ? key : character.name, character.lid,
                    place);
}

// The key that a speaker who is not in the cast may be a slip for, or "".
std::string key_meant_by(const Inspection& inspection, const std::string& speaker) {
  const auto keys = inspection.files.once("", [&] {
    NearNames names;
    for (const auto& entry : inspection.project.cast) names.add(entry.first);
    return names;
  });
  for (const std::string& key : keys->near_to(speaker)) {
    if (!are_in_series(speaker, key)) return key;
  }
  return "";
}

// The key of the first character whose `name` that is, in any letter case, or "".
std::string key_named(const Inspection& inspection, const std::string& speaker) {
  const auto keys = inspection.files.once("", [&] {
    std::map<std::string, std::string> by_name;
    for (const auto& [key, character] : inspection.project.cast) {
      if (!character.name.empty()) by_name.emplace(fold_case(character.name), key);
    }
    return by_name;
  });
  const auto found = keys->find(fold_case(speaker));
  return found == keys->end() ? "" : found->second;
}

}  // namespace

void check_cast(Inspection& inspection) {
  for (const auto& [key, character] : inspection.project.cast)
    check_character(inspection, key, character);
}

void check_speaker(Inspection& inspection, const ScriptStep& line, const Place& place) {
  if (const Character* character = inspection.project.character(line.speaker)) {
    check_character(inspection, line.speaker, *character);
    if (const auto fault = mood_fault(line, inspection.project))
      inspection.error((place / "mood").fault(*fault, ErrorCode::not_found));
  } else if (const std::string named = key_named(inspection, line.speaker); !named.empty()) {
    inspection.warning((place / "speaker")
                           .fault(fmt::format(R"("{}" is a name in the cast, and a speaker )"
                                              R"(is a key; did you mean "{}"?)",
                                              line.speaker, named)));
  } else if (const std::string key = key_meant_by(inspection, line.speaker); !key.empty()) {
    inspection.warning((place / "speaker")
                           .fault(fmt::format(R"("{}" is not in the cast; did you mean "{}"?)",
                                              line.speaker, key)));
  } else if (!line.mood.empty()) {
    inspection.warning((place / "mood")
                           .fault(line.speaker.empty()
                                      ? "it picks no portrait, since the line has no speaker"
                                      : fmt::format(R"(it picks no portrait, since "{}" is not in )"
                                                    "the cast of {}",
                                                    line.speaker, project_file)));
  }
}

}  // namespace flipbook::core
