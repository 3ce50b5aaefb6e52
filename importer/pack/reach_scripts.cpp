#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "importer/pack/reacher.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/uses.hpp"
#include "player/timeline/command.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core::importer {

void Reacher::scene(const Scene& scene, const std::string& path) {
  for (const FoundTrack& found : all_tracks(scene)) track(*found.track, {path, found.place});
  for (std::size_t i = 0; i < scene.on_end.size(); ++i)
    token(scene.on_end[i], {path, fmt::format("onEnd[{}]", i)});
  if (!found_.errors.empty() || observer_.cancelled()) return;

  // Some errors show only beside the assets, such as a colour given for an effect's number.
  const ResolveContext context{
      files_, reach_.project, "",
      [&](const std::string& asset, bool has_frames, Diagnostics&) {
        if (has_frames) return reach_.clips.at(asset).sequence;
        return core::Sequence{.size = {1, 1}, .picture_of = {0}, .starts = {Time(0), Time(1)}};
      },
      [](const std::string&) { return Time(); }};
  Diagnostics resolving;
  resolve_scene(scene, path, context, resolving);
  for (const Error& error : resolving.errors) {
    if (!error.minor) fail(error);
  }
}

void Reacher::track(const Track& any, const Use& use) {
  if (const VisualTrack* visual = as_visual(any)) {
    for (const Fx& fx : visual->fx) preset(fx.preset, use);
  }
  if (const auto* sprite = std::get_if<SpriteTrack>(&any)) {
    if (!sprite->clip.empty()) clip(clip_folder(sprite->clip), use);
    file(sprite->image, FileKind::image, use);
  } else if (const auto* words = std::get_if<TextTrack>(&any)) {
    file(words->style.font, FileKind::font, use);
    lids_.insert(words->lid);
  } else if (const auto* fx = std::get_if<FxTrack>(&any)) {
    preset(fx->preset, use);
  } else if (const auto* audio = std::get_if<AudioTrack>(&any)) {
    file(audio->src, FileKind::sound, use);
  } else if (const auto* cue_track = std::get_if<CueTrack>(&any)) {
    const std::vector<Cue>& cues = cue_track->cues;
    for (std::size_t i = 0; i < cues.size(); ++i)
      token(cues[i].token, {use.file, fmt::format("{}.cues[{}]", use.place, i)});
  }
}

void Reacher::cutscene(const Cutscene& cutscene, const std::string& path) {
  file(cutscene.backdrop, FileKind::image, {path, "backdrop"});
  for (const auto& [name, stand_in] : cutscene.actors) {
    for (const auto& [animation, id] : stand_in.clips)
      clip(clip_folder(id), {path, fmt::format("actors.{}.clips.{}", name, animation)});
  }
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& place) {
    const Use use{path, place};
    lids_.insert({step.lid, step.speaker_lid});
    for (const ChoiceOption& option : step.options) lids_.insert(option.lid);
    file(step.portrait, FileKind::image, use);
    file(step.voice, FileKind::sound, use);
    if (step.type == StepType::token) token(step.token, use);
    if (step.type == StepType::play_scene || step.type == StepType::rewind_scene)
      played(scene_file(step.name), use);
    if (step.type == StepType::own) own_step(step, use);
  });
}

void Reacher::own_step(const ScriptStep& step, const Use& use) {
  Json fields = *step.origin.json;
  fields.erase("type");
  for (const std::string& text : words_in(Json::Object{{"step", fields}})) word(text, use);
  for (const std::string& type : step_type_names()) {
    if (type.size() < 4 || !is_typo_of(step.own_type, type)) continue;
    warn(use, fmt::format(R"("{}" is taken for a step of the game's own; did you mean "{}"?)",
                          step.own_type, type));
  }
}

void Reacher::token(const std::string& written, const Use& use) {
  const auto parsed = parse_token(written);
  const auto action = parsed ? interpret(*parsed) : parsed.error();
  if (!action) return fail({ErrorCode::invalid, use.file, use.place, action.error().message});
  std::visit(
      [&]<class Verb>(const Verb& verb) {
        if constexpr (requires { verb.sound; }) file(verb.sound.src, FileKind::sound, use);
        if constexpr (std::is_same_v<Verb, PlayScene>) played(scene_file(verb.id), use);
        if constexpr (std::is_same_v<Verb, PlayCutscene>) played(cutscene_file(verb.id), use);
        if constexpr (std::is_same_v<Verb, GameVerb>) own_verb(*parsed, use);
        if constexpr (std::is_same_v<Verb, SetFlag>) {
          if (const auto* value = std::get_if<std::string>(&verb.value)) word(*value, use);
        }
      },
      *action);
}

void Reacher::own_verb(const Token& token, const Use& use) {
  const auto* declared = find_verb(reach_.project, token.verb);
  std::span<const VerbArgument> known;
  if (declared) known = declared->second.args;
  for (std::size_t i = 0; i < token.args.size(); ++i)
    argument(token.args[i], i < known.size() ? known[i].type : ArgumentType::text, use);
  for (const auto& given : token.named) {
    const auto match = std::ranges::find_if(
        known, [&](const VerbArgument& one) { return equal_ignoring_case(one.name, given.first); });
    argument(given.second, match == known.end() ? ArgumentType::text : match->type, use);
  }
}

void Reacher::argument(const std::string& written, ArgumentType type, const Use& use) {
  const std::string value(trim(written));
  if (value.empty()) return;
  if (type == ArgumentType::scene) return played(scene_file(value), use);
  if (type == ArgumentType::cutscene) return played(cutscene_file(value), use);
  if (type != ArgumentType::audio) return word(value, use);
  const auto path = project_path("", value);
  if (!path) return fail({ErrorCode::invalid, use.file, use.place, path.error().message});
  tree_.is_file(*path) ? game_file(*path, use) : file(*path, FileKind::sound, use);
}

// A text that the game is handed, and may take for a clip, an effect or a file.
void Reacher::word(const std::string& text, const Use& use) {
  const std::string id = text.starts_with("clip:") ? text.substr(5) : text;
  if (check_id(id)) {
    if (is_clip(clip_folder(id))) clip(clip_folder(id), use);
    const std::string effect = fmt::format("fx/{}.frag", id);
    if (tree_.is_file(effect)) file(effect, FileKind::effect, use);
  }
  const auto path = project_path("", text);
  if (!path || path->find_first_of("./") == std::string::npos) return;
  if (is_clip(*path)) clip(*path, use);
  if (tree_.is_file(*path)) game_file(*path, use);
}

void Reacher::game_file(const std::string& path, const Use& use) {
  const std::string folder(parent_path(path));
  if (file_name(path) == clip_file && is_clip(folder)) return clip(folder, use);
  const Barred why = tree_.barred(path);
  if (why == Barred::no) return file(path, kind_by_name(path), use);
  warn(use, fmt::format("{} is left out ({})", path, barred_name(why)));
}

}  // namespace flipbook::core::importer
