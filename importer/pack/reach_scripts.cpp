#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/markup.hpp"
#include "importer/pack/reacher.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/uses.hpp"
#include "player/timeline/captions.hpp"
#include "player/timeline/command.hpp"
#include "player/timeline/resolve.hpp"
#include "player/timeline/scene_times.hpp"

namespace flipbook::core::importer {

void Reacher::scene(const Scene& scene, const std::string& path) {
  for (const FoundTrack& found : all_tracks(scene)) track(*found.track, {path, found.place});
  for (std::size_t i = 0; i < scene.on_end.size(); ++i)
    token(scene.on_end[i], {path, fmt::format("onEnd[{}]", i)});
  markup_in_captions(scene);
  walk_.unresolved.emplace_back(path, scene);
}

// Some errors show only beside the assets, such as a colour given for an effect's number.
void Reacher::resolve_scenes() {
  const ResolveContext context{
      files_, reach_.project, walk_.languages[0],
      [&](const std::string& asset, bool has_frames, Diagnostics&) {
        if (has_frames) return reach_.clips.at(asset).sequence;
        return core::Sequence{.size = {1, 1}, .picture_of = {0}, .starts = {Time(0), Time(1)}};
      },
      [](const std::string&) { return Time(); }};
  for (const auto& [path, scene] : walk_.unresolved) {
    if (!found_.errors.empty() || observer_.cancelled()) return;
    Diagnostics resolving;
    resolve_scene(scene, path, context, resolving);
    for (const Error& error : resolving.errors) {
      if (!error.minor) fail(error);
    }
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
    wording(words->lid, words->text, words->markup, use);
    for (const TimedLine& line : words->lines) wording(line.lid, line.text, words->markup, use);
  } else if (const auto* nest = std::get_if<SceneTrack>(&any)) {
    played(scene_file(nest->scene), use);
    for (const auto& [name, value] : nest->values) {
      if (const auto* translated = std::get_if<Translatable>(&value)) lids_.insert(translated->lid);
    }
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

void Reacher::wording(const std::string& lid, const std::optional<std::string>& authored,
                      bool is_markup, const Use& use) {
  lids_.insert(lid);
  if (!is_markup) return;
  if (!lid.empty()) walk_.markup_lids.insert(lid);
  if (authored) markup(*authored, true, use);
}

void Reacher::markup_in_captions(const Scene& scene) {
  const auto sprites = index_sprites(scene);
  std::set<std::string> folders;
  for (const FoundTrack& found : all_tracks(scene)) {
    const auto* words = std::get_if<TextTrack>(found.track);
    if (words && words->markup && !words->captions.empty())
      folders.insert(walk_.locale.clip(clip_folder(sprites.at(words->captions).track->clip)));
  }
  for (const std::string& folder : folders) {
    if (!reach_.clips.contains(folder)) continue;
    const core::Sequence& clip = reach_.clips.at(folder).sequence;
    const std::string& authored = reach_.project.language;
    for (std::string& lid : lids_of_captions(clip)) walk_.markup_lids.insert(std::move(lid));
    for (const auto& list : clip.captions) {
      const auto& [language, captions] = list;
      const auto shows = [&](const std::string& played) {
        return choose_captions(clip, played, authored) == &list;
      };
      if (Locale(files_, language, authored).key() != walk_.locale.key() &&
          std::ranges::none_of(walk_.languages, shows))
        continue;
      const Use use{join_path(folder, clip_file), fmt::format("captions.{}", language)};
      for (const Caption& caption : captions) markup(caption.text, false, use);
    }
  }
}

// A translation or a caption plays on without a file that it names, so it packs without it too.
void Reacher::markup(std::string_view source, bool is_authored, const Use& use) {
  const auto take = [&](const std::string& path, FileKind kind) {
    if (is_authored || files_.size(walk_.locale.file(path))) return file(path, kind, use);
    warn(use, fmt::format("there is no {} {}{}", kind_name(kind), path, advice_for(path)));
  };
  const Markup parsed = parse_markup(source);
  for (const std::string& path : parsed.images) take(path, FileKind::image);
  for (const std::string& path : parsed.fonts()) take(path, FileKind::font);
}

void Reacher::cutscene(const Cutscene& cutscene, const std::string& path) {
  file(cutscene.backdrop, FileKind::image, {path, "backdrop"});
  for (const auto& [name, stand_in] : cutscene.actors) {
    for (const auto& [animation, id] : stand_in.clips)
      clip(clip_folder(id), {path, fmt::format("actors.{}.clips.{}", name, animation)});
  }
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& place) {
    const Use use{path, place};
    lids_.insert(step.speaker_lid);
    character(step.speaker);
    wording(step.lid, step.text, step.markup, use);
    for (const ChoiceOption& option : step.options)
      wording(option.lid, option.text, step.markup, use);
    file(step.portrait, FileKind::image, use);
    file(step.voice, FileKind::sound, use);
    if (step.type == StepType::token) token(step.token, use);
    if (step.type == StepType::play_scene || step.type == StepType::rewind_scene)
      played(scene_file(step.name), use);
    if (step.type == StepType::call) played(cutscene_file(step.name), use);
    if (step.type == StepType::set) set_step(step, use);
    if (step.type == StepType::own) own_step(step, use);
    if (may_be_own_type(step.own_type) && !cutscene.origin.json->find("stepTypes")) {
      warn(use, fmt::format(R"(it lacks the fields of the player's "{}", so it is taken for a )"
                            R"(step of the game's own; if it is, list it under "stepTypes")",
                            step.own_type));
    }
  });
}

// The game gets its result as a SETFLAG's value.
void Reacher::set_step(const ScriptStep& step, const Use& use) {
  for (const std::string& text : texts_in(step.value)) word(text, use);
}

void Reacher::own_step(const ScriptStep& step, const Use& use) {
  Json fields = *step.origin.json;
  fields.erase("type");
  for (const std::string& text : words_in(Json::Object{{"step", fields}})) word(text, use);
  for (const std::string& type : step_type_names()) {
    if (type.size() < 4 || may_be_own_type(type) || !is_typo_of(step.own_type, type)) continue;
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
  tree_.is_file(walk_.locale.file(*path)) ? game_file(*path, use)
                                          : file(*path, FileKind::sound, use);
}

// A text that the game is handed, and may take for a clip, an effect or a file.
void Reacher::word(const std::string& text, const Use& use) {
  const std::string id = text.starts_with("clip:") ? text.substr(5) : text;
  if (check_id(id)) {
    if (is_clip(walk_.locale.clip(clip_folder(id)))) clip(clip_folder(id), use);
    const std::string effect = fmt::format("fx/{}.frag", id);
    if (tree_.is_file(walk_.locale.file(effect))) file(effect, FileKind::effect, use);
  }
  const auto path = project_path("", text);
  if (!path || path->find_first_of("./") == std::string::npos) return;
  if (is_clip(walk_.locale.clip(*path))) clip(*path, use);
  if (tree_.is_file(walk_.locale.file(*path))) game_file(*path, use);
}

void Reacher::game_file(const std::string& named, const Use& use) {
  const std::string path = walk_.locale.file(named);
  const std::string folder(parent_path(path));
  if (file_name(path) == clip_file && is_clip(folder)) return clip(folder, use);
  const Barred why = tree_.barred(path);
  if (why == Barred::no) return file(path, kind_by_name(path), use);
  warn(use, fmt::format("{} is left out ({})", path, barred_name(why)));
}

}  // namespace flipbook::core::importer
