// Tokens that name what is not there, or that break the game's own declarations.
#include <algorithm>

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

void check_argument(Inspection& inspection, const std::string& verb, const VerbArgument& declared,
                    const std::string& value, const Place& place) {
  const auto refuse = [&](const std::string& why) {
    inspection.error(place.fault(fmt::format("{}: {} {}", verb, declared.name, why)));
  };
  if (!declared.values.empty()) {
    if (std::ranges::find(declared.values, value) != declared.values.end()) return;
    std::string advice = did_you_mean(value, declared.values);
    if (advice.empty())
      advice = fmt::format(R"(; use "{}")", fmt::join(declared.values, R"(", ")"));
    return refuse(fmt::format(R"(cannot be "{}"{})", value, advice));
  }
  if (declared.type == ArgumentType::text) return;
  if (value.empty()) return refuse("is empty");
  if (declared.type == ArgumentType::number && !parse_number(value))
    return refuse(fmt::format(R"(must be a number, not "{}")", value));
  if (declared.type == ArgumentType::scene) check_script_id(inspection, value, "scene", place);
  if (declared.type == ArgumentType::cutscene)
    check_script_id(inspection, value, "cutscene", place);
  if (declared.type != ArgumentType::audio) return;
  const auto path = project_path("", value);
  if (!path) return inspection.error(place.fault(path.error().message));
  inspection.check_exists(*path, "sound", place);  // the game plays it, in any format that it likes
}

void check_arguments(Inspection& inspection, const Token& token, const VerbDeclaration& declared,
                     const Place& place) {
  // A declaration with no "args" says nothing about them.
  if (declared.args.empty() && !(declared.origin.json && declared.origin.json->find("args")))
    return;
  std::vector<std::string> names(declared.args.size());
  std::ranges::transform(declared.args, names.begin(), &VerbArgument::name);
  if (token.args.size() > names.size()) {
    return inspection.error(place.fault(fmt::format("{}: it has {} arguments but takes at most {}",
                                                    token.verb, token.args.size(), names.size())));
  }
  std::vector<const std::string*> values(names.size());
  for (std::size_t i = 0; i < token.args.size(); ++i) values[i] = &token.args[i];
  for (const auto& given : token.named) {
    const auto known = std::ranges::find_if(
        names, [&](const std::string& name) { return equal_ignoring_case(name, given.first); });
    if (known == names.end()) {
      return inspection.error(
          place.fault(fmt::format(R"({}: it has no argument "{}"{})", token.verb, given.first,
                                  did_you_mean(given.first, names))));
    }
    values[known - names.begin()] = &given.second;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (values[i]) {
      check_argument(inspection, token.verb, declared.args[i], std::string(trim(*values[i])),
                     place);
    } else if (i == 0) {  // later ones may be left to the game's defaults
      inspection.warning(place.fault(fmt::format("{}: its {} is missing", token.verb, names[i])));
    }
  }
}

bool is_conditional(const PlacedTrack& placed) {
  return !track_condition(placed.track).empty() || (placed.group && is_conditional(*placed.group));
}

}  // namespace

void check_script_id(Inspection& inspection, const std::string& id, std::string_view noun,
                     const Place& place) {
  const std::string folder = fmt::format("{}s", noun);
  const std::string path = join_path(folder, id) + ".json";
  if (check_id(id) && (!inspection.check_case(path, place) ||
                       file_exists(inspection.files, inspection.stand_in(path))))
    return;
  const auto ids = inspection.files.once(
      folder, [&] { return NameIndex(list_stems(inspection.files, folder, ".json")); });
  inspection.error(
      place.fault(fmt::format(R"(there is no {} "{}"{})", noun, id, ids->did_you_mean(id)),
                  ErrorCode::not_found));
}

std::vector<PlacedToken> tokens_of(const SceneView& view) {
  std::vector<PlacedToken> tokens;
  for (const PlacedTrack& placed : view.tracks) {
    const auto* track = std::get_if<CueTrack>(&placed.track);
    for (std::size_t k = 0; track && k < track->cues.size(); ++k) {
      tokens.push_back({track->cues[k].token, placed.place / fmt::format("cues[{}].token", k),
                        &track->cues[k].t, !track->cues[k].when.empty() || is_conditional(placed)});
    }
  }
  for (std::size_t i = 0; i < view.scene.on_end.size(); ++i)
    tokens.push_back({view.scene.on_end[i], {view.timeline.file, fmt::format("onEnd[{}]", i)}});
  return tokens;
}

void check_token(Inspection& inspection, const PlacedToken& token, bool in_scene) {
  const Place& place = token.place;
  Diagnostics found;
  const auto command = resolve_token(token.text, inspection.project, place, found);
  if (!command || !found.warnings.empty()) return inspection.add(found);
  // With no manifest any verb may be the game's, but hardly one so like the player's own.
  if (inspection.project.tokens.empty() && std::holds_alternative<GameVerb>(command->action)) {
    for (const std::string& builtin : builtin_verbs()) {
      const std::string& verb = command->token.verb;
      const bool could_be_meant = builtin.size() < 7 || verb[0] != builtin[0];  // ROUND, GETFLAG
      if (could_be_meant || !is_typo_of(verb, builtin)) continue;
      return inspection.warning(place.fault(fmt::format(
          "the player does not know the verb {}; did you mean \"{}\"?", verb, builtin)));
    }
  }

  if (const SoundSpec* sound = command->sound()) {
    if (inspection.check_case(sound->src, place)) check_sound(inspection, sound->src);
  } else if (const auto* scene = std::get_if<PlayScene>(&command->action)) {
    check_script_id(inspection, scene->id, "scene", place);
    if (scene->rewind_speed)
      inspection.rewinds.push_back(
          {{Target::Kind::scene, scene_file(scene->id)}, scene->rewind_speed});
  } else if (const auto* cutscene = std::get_if<PlayCutscene>(&command->action)) {
    check_script_id(inspection, cutscene->id, "cutscene", place);
  }
  const auto* declaration = find_verb(inspection.project, command->token.verb);
  if (!declaration || !std::holds_alternative<GameVerb>(command->action)) return;
  if (in_scene && !declaration->second.in_scenes) {
    inspection.error(place.fault(
        fmt::format(R"({} may not be used in a scene: {} declares it with "inScenes": false)",
                    declaration->first, project_file)));
  }
  check_arguments(inspection, command->token, declaration->second, place);
}

}  // namespace flipbook::core
