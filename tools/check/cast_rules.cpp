// The cast, and the lines that name it.
#include <fmt/core.h>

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
