#include "importer/pack/reach.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/script/codecs.hpp"
#include "formats/script/triggers.hpp"
#include "formats/strings.hpp"
#include "importer/pack/bare_text.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/uses.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/text/fonts.hpp"
#include "player/timeline/command.hpp"
#include "player/timeline/resolve.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

bool has_extension(std::string_view path, std::string_view extensions) {
  const std::string extension = to_lower(file_name(path).substr(file_stem(path).size()));
  return std::ranges::count(split_fields(extensions, ' '), extension) > 0;
}

// For a file that only the game knows the use of.
FileKind kind_by_name(const std::string& path) {
  if (is_image_name(path)) return FileKind::image;
  if (has_extension(path, ".wav .flac .ogg .oga .opus .mp3")) return FileKind::sound;
  if (has_extension(path, ".ttf .otf .ttc")) return FileKind::font;
  if (parent_path(path) == "fx" && path.ends_with(".frag")) return FileKind::effect;
  return FileKind::data;
}

// As the player tells: by its folder, and else by what it holds.
bool is_cutscene(const std::string& path, const Json& json) {
  const std::string_view folder = file_name(parent_path(path));
  if (folder == "cutscenes" || folder == "scenes") return folder == "cutscenes";
  return json.find("steps") && !json.find("tracks");
}

// Only the game knows which step types it registers, so any may be one.
void gather_step_types(const Json& json, std::vector<std::string>& types) {
  const std::string* type = json["type"].string();
  if (type && std::ranges::count(types, *type) == 0) types.push_back(*type);
  for (const Json& item : json.items()) gather_step_types(item, types);
  for (const auto& [name, value] : json.fields()) gather_step_types(value, types);
}

// A ZIP's names are UTF-8, and a reader takes `\` for a separator.
bool can_name_entry(const std::string& path) {
  const auto again = parse_json(format_json_line(path), "");
  const auto clean = project_path("", path);
  return again && again->text() == path && clean && *clean == path;
}

class Reacher {
 public:
  Reacher(const ProjectTree& tree, const Observer& observer)
      : tree_(tree), files_(tree.files), observer_(observer) {}

  Result<Reach> run() {
    settings();
    for (const char* folder : {"scenes", "cutscenes"}) scripts_in(folder);
    triggers();
    strings();
    for (std::size_t i = 0; i < reach_.project.pack.include.size(); ++i) include(i);
    for (; !unread_data_.empty(); unread_data_.pop_front()) data(unread_data_.front());
    if (observer_.cancelled()) return cancellation();
    check_clip_settings();
    for (const Error& warning : found_.warnings) observer_.warn(warning);
    if (!found_.errors.empty()) return summary();
    return std::move(reach_);
  }

 private:
  Error summary() const {
    Error first = found_.errors.front();
    std::set<std::string> seen{first.file};
    std::vector<std::string> others;
    for (const Error& error : found_.errors) {
      if (seen.insert(error.file).second) others.push_back(error.file);
    }
    if (!others.empty()) first.message += "; also missing or broken: " + abridged(others, 8);
    return first;
  }

  void fail(Error error, const Use& use = {}) {
    found_.errors.push_back(use.blame(std::move(error)));
  }

  void warn(const Use& use, std::string message) {
    found_.warnings.push_back({ErrorCode::invalid, use.file, use.place, std::move(message)});
  }

  bool may_ship(const std::string& path, const Use& use) {
    if (!can_name_entry(path)) {
      fail({.file = path, .message = "a name in a pack must be UTF-8 with no \\; rename it"}, use);
      return false;
    }
    // What a scene draws or plays ships, even if it is hidden or was also baked into a clip.
    const Barred why = tree_.barred(path);
    if (why == Barred::no || why == Barred::hidden || why == Barred::footage) return true;
    fail({.file = path,
          .message = fmt::format("a pack never holds this ({}); move it among the project's assets",
                                 barred_name(why))},
         use);
    return false;
  }

  void text(const std::string& path, FileKind kind, std::string content, const Use& use = {}) {
    if (can_name_entry(path) || may_ship(path, use))
      reach_.files[path] = {kind, use, std::move(content)};
  }

  // The roots.

  void settings() {
    auto project = read_project(files_, found_);
    if (!project || !project->origin.json) return;
    reach_.project = std::move(*project);
    const Project& read = reach_.project;
    Json bare = read_fields(*read.origin.json, codec::project_shape());
    bare.erase("pack");
    text(project_file, FileKind::settings, format_json_line(bare));
    for (std::size_t i = 0; i < read.fonts.size(); ++i)
      file(read.fonts[i], FileKind::font, {project_file, fmt::format("fonts[{}]", i)});
    for (std::size_t i = 0; i < read.keep.size(); ++i)
      clip(clip_folder(read.keep[i]), {project_file, fmt::format("keep[{}]", i)});
    for (const auto& [verb, declared] : read.tokens) {
      for (const VerbArgument& argument : declared.args) {
        for (const std::string& value : argument.values)
          word(value, {project_file, "tokens." + verb});
      }
    }
  }

  void scripts_in(const std::string& folder) {
    std::error_code failure;
    const std::filesystem::directory_iterator readable(tree_.root / folder, failure);
    if (failure && tree_.is_folder(folder)) fail(system_error(folder, "read it", failure));
    for (const std::string& path : tree_.children(folder)) {
      if (observer_.cancelled() || tree_.barred(path) != Barred::no) continue;
      if (tree_.is_folder(path)) {
        scripts_in(path);
      } else if (has_extension(path, ".json")) {
        const auto json = read_json(files_, path);
        json ? script(path, *json) : fail(json.error());
      }
    }
  }

  void script(const std::string& path, const Json& json) {
    if (!is_cutscene(path, json)) {
      const auto read = read_scene(json, path, found_);
      if (!read) return;
      text(path, FileKind::scene, bare_script(json, codec::scene_shape()));
      return scene(*read, path);
    }
    std::vector<std::string> types;
    gather_step_types(json, types);
    const auto read = read_cutscene(json, path, found_, types);
    if (!read) return;
    text(path, FileKind::cutscene, bare_script(json, codec::cutscene_shape()));
    cutscene(*read, path);
  }

  void triggers() {
    const auto read = read_triggers(files_, found_);
    const auto json = read_json(files_, triggers_file);
    if (!read || !json) return;
    text(triggers_file, FileKind::triggers,
         format_json_line(read_fields(*json, codec::triggers_shape())));
    for (std::size_t i = 0; i < read->size(); ++i)
      played(cutscene_file((*read)[i].cutscene), {triggers_file, fmt::format("triggers[{}]", i)});
  }

  void strings() {
    for (const std::string& language : list_stems(files_, "strings", ".json")) {
      const std::size_t faults = found_.errors.size();
      const std::string path = strings_file(language);
      read_strings(files_, language, language, found_);
      const auto json = read_json(files_, path);
      if (!json) fail(json.error());
      if (found_.errors.size() == faults && json->object())
        text(path, FileKind::strings, bare_strings(*json));
    }
  }

  void include(std::size_t index) {
    const std::string& written = reach_.project.pack.include[index];
    const Use use{project_file, fmt::format("pack.include[{}]", index)};
    const auto glob = Glob::parse(written);
    if (!glob) return fail({ErrorCode::invalid, use.file, use.place, glob.error().message});
    bool ships = false;
    Barred refusal = Barred::no;
    tree_.expand(*glob, [&](const std::string& path) {
      if (const Barred why = tree_.barred(path); why != Barred::no) {
        refusal = why;
        return;
      }
      ships = true;
      const std::string folder = clip_around(path);
      folder.empty() ? file(path, kind_by_name(path), use) : clip(folder, use);
    });
    if (ships) return;
    const bool is_plain = written.find_first_of("*?") == std::string::npos;
    const bool could_be_barred = refusal != Barred::no && !written.starts_with("**");
    warn(use, could_be_barred ? fmt::format(R"("{}" matches only what a pack never holds ({}))",
                                            written, barred_name(refusal))
                              : fmt::format(R"("{}" matches no file that may ship{})", written,
                                            is_plain ? suggest_file(files_, written) : ""));
  }

  // The folder of the clip that `path` describes or is a picture of; else "".
  std::string clip_around(const std::string& path) {
    if (!is_image_name(path) && file_name(path) != clip_file) return "";
    std::string folder(parent_path(path));
    while (!folder.empty() && !is_clip(folder)) folder = std::string(parent_path(folder));
    return folder;
  }

  // One under clips/ counts even when it is broken; elsewhere, a clip.json may be the game's own.
  bool is_clip(const std::string& folder) {
    const auto [known, is_new] = is_clip_folder_.try_emplace(folder);
    if (!is_new || folder.empty()) return known->second;
    Diagnostics ignored;
    const bool is_described = tree_.is_file(join_path(folder, clip_file));
    const bool is_among_clips = parent_path(folder) == "clips";
    known->second = (is_described && is_among_clips) ||
                    ((is_described || is_among_clips) && read_clip(files_, folder, ignored));
    return known->second;
  }

  void check_clip_settings() {
    const std::vector<std::string> ids = list_folders(tree_.root / "clips");
    for (const auto& [id, settings] : reach_.project.pack.clips) {
      const Use use{project_file, "pack.clips." + id};
      if (std::ranges::count(ids, id) == 0) {
        warn(use, fmt::format(R"(there is no clip "{}"{})", id, did_you_mean(id, ids)));
      } else if (!seen_clips_.contains(clip_folder(id))) {
        warn(use, R"(nothing uses this clip, so it is left out; list it under "keep" to ship it)");
      }
    }
  }

  // What scripts name.

  void scene(const Scene& scene, const std::string& path) {
    for (std::size_t i = 0; i < scene.tracks.size(); ++i)
      track(scene.tracks[i], {path, fmt::format("tracks[{}]", i)});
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

  void track(const Track& any, const Use& use) {
    if (const auto* sprite = std::get_if<SpriteTrack>(&any)) {
      if (!sprite->clip.empty()) clip(clip_folder(sprite->clip), use);
      file(sprite->image, FileKind::image, use);
      if (sprite->fx) preset(sprite->fx->preset, use);
    } else if (const auto* words = std::get_if<TextTrack>(&any)) {
      file(words->style.font, FileKind::font, use);
    } else if (const auto* fx = std::get_if<FxTrack>(&any)) {
      preset(fx->preset, use);
    } else if (const auto* audio = std::get_if<AudioTrack>(&any)) {
      file(audio->src, FileKind::sound, use);
    } else {
      const std::vector<Cue>& cues = std::get<CueTrack>(any).cues;
      for (std::size_t i = 0; i < cues.size(); ++i)
        token(cues[i].token, {use.file, fmt::format("{}.cues[{}]", use.place, i)});
    }
  }

  void cutscene(const Cutscene& cutscene, const std::string& path) {
    file(cutscene.backdrop, FileKind::image, {path, "backdrop"});
    for (const auto& [name, stand_in] : cutscene.actors) {
      for (const auto& [animation, id] : stand_in.clips)
        clip(clip_folder(id), {path, fmt::format("actors.{}.clips.{}", name, animation)});
    }
    for_each_step(cutscene, [&](const ScriptStep& step, const std::string& place) {
      const Use use{path, place};
      file(step.portrait, FileKind::image, use);
      file(step.voice, FileKind::sound, use);
      if (step.type == StepType::token) token(step.token, use);
      if (step.type == StepType::play_scene || step.type == StepType::rewind_scene)
        played(scene_file(step.name), use);
      if (step.type == StepType::own) own_step(step, use);
    });
  }

  void own_step(const ScriptStep& step, const Use& use) {
    Json fields = *step.origin.json;
    fields.erase("type");
    for (const std::string& text : words_in(Json::Object{{"step", fields}})) word(text, use);
    for (const std::string& type : step_type_names()) {
      if (type.size() < 4 || !is_typo_of(step.own_type, type)) continue;
      warn(use, fmt::format(R"("{}" is taken for a step of the game's own; did you mean "{}"?)",
                            step.own_type, type));
    }
  }

  void token(const std::string& written, const Use& use) {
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

  void own_verb(const Token& token, const Use& use) {
    const auto* declared = find_verb(reach_.project, token.verb);
    std::span<const VerbArgument> known;
    if (declared) known = declared->second.args;
    for (std::size_t i = 0; i < token.args.size(); ++i)
      argument(token.args[i], i < known.size() ? known[i].type : ArgumentType::text, use);
    for (const auto& given : token.named) {
      const auto match = std::ranges::find_if(known, [&](const VerbArgument& one) {
        return equal_ignoring_case(one.name, given.first);
      });
      argument(given.second, match == known.end() ? ArgumentType::text : match->type, use);
    }
  }

  void argument(const std::string& written, ArgumentType type, const Use& use) {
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
  void word(const std::string& text, const Use& use) {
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

  void game_file(const std::string& path, const Use& use) {
    const std::string folder(parent_path(path));
    if (file_name(path) == clip_file && is_clip(folder)) return clip(folder, use);
    const Barred why = tree_.barred(path);
    if (why == Barred::no) return file(path, kind_by_name(path), use);
    warn(use, fmt::format("{} is left out ({})", path, barred_name(why)));
  }

  // The assets.

  bool is_there(const std::string& path, const Use& use) {
    const auto size = files_.size(path);
    if (size) return true;
    Error error = size.error();
    if (error.code == ErrorCode::not_found) error.message += suggest_file(files_, path);
    fail(error, use);
    return false;
  }

  // Every scene and cutscene ships, so one that is played only has to exist.
  void played(const std::string& path, const Use& use) {
    if (is_there(path, use)) may_ship(path, use);
  }

  void file(const std::string& path, FileKind kind, const Use& use) {
    if (path.empty() || observer_.cancelled()) return;
    const auto [entry, is_new] = reach_.files.try_emplace(path, ReachedFile{kind, use});
    ReachedFile& reached = entry->second;
    if (!is_new) {
      // A use that tells what the file is outranks one that does not.
      if (kind == FileKind::data || kind == reached.kind) return;
      if (reached.kind != FileKind::data) {
        return fail({.file = path,
                     .message = fmt::format("it is used both as {} and as {}",
                                            kind_name(reached.kind), kind_name(kind))},
                    use);
      }
      reached = {kind, use};
    }
    if (!is_there(path, use) || !may_ship(path, use)) return;
    if (kind == FileKind::font) {
      if (const auto font = load_fonts(files_, {&path, 1}, {}); !font) fail(font.error(), use);
    } else if (kind == FileKind::effect) {
      const auto effect = load_preset(files_, file_stem(path));
      if (!effect) return fail(effect.error(), use);
      reached.text = bare_shader(**effect);
    } else if (kind == FileKind::data && has_extension(path, ".json")) {
      unread_data_.push_back(path);
    }
  }

  void preset(const std::string& name, const Use& use) {
    const auto loaded = load_preset(files_, name);
    if (!loaded) return fail(loaded.error(), use);
    if ((*loaded)->file.starts_with("fx/")) file((*loaded)->file, FileKind::effect, use);
  }

  // JSON of the game's own. It may be a scene or a cutscene that the game plays by its path.
  void data(const std::string& path) {
    ReachedFile& reached = reach_.files.at(path);
    Bytes bytes;
    if (reached.kind != FileKind::data || !read_file(files_, path, max_json_bytes, bytes)) return;
    const auto json = parse_json(as_letters(bytes), path, RepeatedFields::keep);
    if (!json) return fail(json.error(), reached.use);
    if (std::string bare = bare_data(as_letters(bytes)); bare != as_letters(bytes))
      reached.text = std::move(bare);

    Diagnostics ignored;
    if (is_cutscene(path, *json)) {
      std::vector<std::string> types;
      gather_step_types(*json, types);
      if (const auto read = read_cutscene(*json, path, ignored, types)) cutscene(*read, path);
    } else if (const auto read = read_scene(*json, path, ignored)) {
      scene(*read, path);
    }
  }

  void clip(const std::string& folder, const Use& use) {
    if (observer_.cancelled() || !seen_clips_.insert(folder).second) return;
    Diagnostics reading;
    auto read = read_clip(files_, folder, reading);
    found_.warnings.insert(found_.warnings.end(), reading.warnings.begin(), reading.warnings.end());
    if (read && read->packed) {
      return fail({.file = folder, .message = "this clip is from a pack; bake it again"}, use);
    }
    auto sequence = read ? open_clip(files_, folder, reading) : std::nullopt;
    if (!sequence) {
      Error error = reading.errors.front();
      if (error.file == folder && error.code == ErrorCode::not_found)
        error.message += suggest_file(files_, folder);
      return fail(error, use);
    }
    if (!may_ship(folder, use)) return;
    if (sequence->audio)
      file(*sequence->audio, FileKind::sound, {join_path(folder, clip_file), "audio"});
    for (std::size_t i = 0; i < sequence->reader->count; ++i) {
      if (const Status found = sequence->reader->find(i); !found) return fail(found.error(), use);
    }
    reach_.clips[folder] = {use, std::move(*read), std::move(*sequence)};
  }

  const ProjectTree& tree_;
  const FileSource& files_;
  const Observer& observer_;
  Reach reach_;
  Diagnostics found_;
  std::set<std::string> seen_clips_;
  std::map<std::string, bool> is_clip_folder_;
  std::deque<std::string> unread_data_;
};

}  // namespace

Error Use::blame(Error error) const {
  if (file.empty() || error.code == ErrorCode::cancelled) return error;
  if (error.file.empty()) return {error.code, file, place, error.message};
  // Before any advice, which reads best at the end.
  error.message.insert(std::min(error.message.find("; "), error.message.size()),
                       fmt::format(" (used by {}: {})", file, place));
  return error;
}

const char* kind_name(FileKind kind) {
  constexpr const char* names[] = {"settings", "scene", "cutscene", "triggers", "strings",
                                   "effect",   "font",  "image",    "sound",    "data"};
  return names[static_cast<int>(kind)];
}

Result<Reach> find_reach(const ProjectTree& tree, const Observer& observer) {
  return Reacher(tree, observer).run();
}

}  // namespace flipbook::core::importer
