#include "importer/pack/reach.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/script/codecs.hpp"
#include "formats/script/triggers.hpp"
#include "formats/strings.hpp"
#include "importer/pack/bare_text.hpp"
#include "importer/pack/reacher.hpp"
#include "importer/store/catalog.hpp"
#include "player/platform/files.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

// As the player tells: by its folder, and else by what it holds.
bool is_cutscene(const std::string& path, const Json& json) {
  const std::string_view folder = file_name(parent_path(path));
  if (folder == "cutscenes" || folder == "scenes") return folder == "cutscenes";
  return json.find("steps") && !json.find("tracks");
}

// Each with whether some step of it has the fields of the player's set or call.
void gather_step_types(const Json& json, std::map<std::string, bool>& types) {
  if (const std::string* type = json["type"].string()) {
    const bool has_fields = json.find("cutscene") || (json.find("flag") && json.find("to"));
    types[*type] |= may_be_own_type(*type) && has_fields;
  }
  for (const Json& item : json.items()) gather_step_types(item, types);
  for (const auto& [name, value] : json.fields()) gather_step_types(value, types);
}

// Only the game knows which step types it registers, so any may be one.
std::vector<std::string> own_step_types(const Json& cutscene) {
  std::map<std::string, bool> types;
  gather_step_types(cutscene, types);
  for (const Json& listed : cutscene["stepTypes"].items()) types[listed.text()] = false;
  std::vector<std::string> own;
  for (const auto& [type, is_players] : types) {
    if (!is_players) own.push_back(type);
  }
  return own;
}

// A field of a strings file that no script names, but the player reads.
bool is_players_own(const std::string& field) {
  return field == "version" || field.starts_with("flipbook.");
}

}  // namespace

Result<Reach> Reacher::run(const std::vector<std::string>& languages) {
  reach_.project = read_project(tree_.files, found_).value_or(Project());
  const std::string& authored = reach_.project.language;
  files_.choose(languages, authored);
  reach_.other_languages = files_.dropped();
  Named<std::vector<std::string>> walks;  // the languages that have the same files
  for (const std::string& language : files_.shipped()) {
    const std::string key = Locale(files_, language, authored).key();
    auto same = std::ranges::find(walks, key, &decltype(walks)::value_type::first);
    if (same == walks.end()) same = walks.insert(same, {key, {}});
    same->second.push_back(language);
  }
  for (auto& [key, alike] : walks) walk(std::move(alike));
  bare_settings();
  strings();
  if (!target_) {
    check_includes();
    check_clip_settings();
  }
  if (observer_.cancelled()) return cancellation();
  if (const Status known = files_.check_wanted(); !known && found_.errors.empty())
    return known.error();
  std::set<std::string> said;
  for (const Error& warning : found_.warnings) {
    if (said.insert(describe(warning)).second) observer_.warn(warning);
  }
  if (!found_.errors.empty()) return summary();
  return std::move(reach_);
}

void Reacher::walk(std::vector<std::string> languages) {
  walk_ = {.locale = Locale(files_, languages[0], reach_.project.language)};
  walk_.languages = std::move(languages);
  settings();
  target_ ? target_alone(*target_) : whole_project();
  read_queued();
  markup_in_strings();
  resolve_scenes();
}

void Reacher::whole_project() {
  for (const char* folder : {"scenes", "cutscenes"}) {
    scripts_in(folder);
    for (const std::string& locale : walk_.locale.folders()) {
      if (!locale.empty()) scripts_in(path_in_locale(locale, folder));
    }
  }
  triggers();
  for (std::size_t i = 0; i < reach_.project.pack.include.size(); ++i) include(i);
}

void Reacher::target_alone(const std::string& path) {
  if (!is_for_others(path)) has_extension(path, ".json") ? played(path, {}) : clip(path, {});
}

void Reacher::read_queued() {
  auto& scripts = walk_.unread_scripts;
  auto& others = walk_.unread_data;
  while (!scripts.empty() || !others.empty()) {
    for (; !scripts.empty(); scripts.pop_front()) script(scripts.front());
    for (; !others.empty(); others.pop_front()) data(others.front());
  }
}

Error Reacher::summary() const {
  Error first = found_.errors.front();
  std::set<std::string> seen{first.file};
  std::vector<std::string> others;
  for (const Error& error : found_.errors) {
    if (seen.insert(error.file).second) others.push_back(error.file);
  }
  if (!others.empty()) first.message += "; also missing or broken: " + abridged(others, 8);
  return first;
}

void Reacher::settings() {
  const Project& read = reach_.project;
  for (std::size_t i = 0; i < read.fonts.size(); ++i)
    file(read.fonts[i], FileKind::font, {project_file, fmt::format("fonts[{}]", i)});
  if (target_) return;
  for (std::size_t i = 0; i < read.keep.size(); ++i) {
    const std::string folder = clip_folder(read.keep[i]);
    if (!is_for_others(folder)) clip(folder, {project_file, fmt::format("keep[{}]", i)});
  }
  // The game's own steps may name any of them.
  for (const auto& member : read.cast) character(member.first);
  for (const auto& [verb, declared] : read.tokens) {
    for (const VerbArgument& argument : declared.args) {
      for (const std::string& value : argument.values)
        word(value, {project_file, "tokens." + verb});
    }
  }
}

void Reacher::bare_settings() {
  const auto& written = reach_.project.origin.json;
  if (!written) return;
  Json bare = read_fields(*written, codec::project_shape());
  bare.erase("pack");
  if (target_) bare.erase("keep");
  if (target_ && bare.find("cast")) {
    Json::Object cast(bare["cast"].fields().begin(), bare["cast"].fields().end());
    std::erase_if(cast, [&](const auto& member) { return !speakers_.contains(member.first); });
    bare.set("cast", std::move(cast));
  }
  text(project_file, FileKind::settings, format_json_line(bare));
}

void Reacher::character(const std::string& speaker) {
  const Character* member = reach_.project.character(speaker);
  if (!member) return;
  speakers_.insert(speaker);
  lids_.insert(member->lid);
  for (const auto& [mood, portrait] : member->portraits) {
    file(portrait, FileKind::image,
         {project_file, fmt::format("cast.{}.portraits.{}", speaker, mood)});
  }
}

void Reacher::scripts_in(const std::string& folder) {
  std::error_code failure;
  names_in(tree_.root / folder, failure);
  if (failure && tree_.is_folder(folder)) fail(system_error(folder, "read it", failure));
  for (const std::string& path : tree_.children(folder)) {
    if (observer_.cancelled() || tree_.barred(path) != Barred::no) continue;
    if (tree_.is_folder(path)) {
      scripts_in(path);
    } else if (has_extension(path, ".json")) {
      const std::string read = walk_.locale.file(std::string(without_locale(path)));
      if (walk_.seen.insert(read).second) script(read);
    }
  }
}

void Reacher::script(const std::string& path) {
  const auto json = read_json(files_, path);
  json ? script(path, *json) : fail(json.error());
}

void Reacher::script(const std::string& path, const Json& json) {
  if (!is_cutscene(path, json)) {
    const auto read = read_scene(json, path, found_);
    if (!read) return;
    text(path, FileKind::scene, bare_script(json, codec::scene_shape()));
    return scene(*read, path);
  }
  std::vector<std::string> types = own_step_types(json);
  const auto read = read_cutscene(json, path, found_, types);
  if (!read) return;
  std::erase_if(types, std::not_fn(may_be_own_type));
  text(path, FileKind::cutscene, bare_script(json, codec::cutscene_shape(), types));
  cutscene(*read, path);
}

void Reacher::triggers() {
  const auto read = read_triggers(files_, found_);
  const auto json = read_json(files_, triggers_file);
  if (!read || !json) return;
  text(triggers_file, FileKind::triggers,
       format_json_line(read_fields(*json, codec::triggers_shape())));
  for (std::size_t i = 0; i < read->size(); ++i)
    played(cutscene_file((*read)[i].cutscene), {triggers_file, fmt::format("triggers[{}]", i)});
}

void Reacher::strings() {
  for (const std::string& language : list_stems(files_, "strings", ".json")) {
    const std::size_t faults = found_.errors.size();
    const std::string path = strings_file(language);
    read_strings(files_, language, language, found_);
    const auto json = read_json(files_, path);
    if (!json) fail(json.error());
    if (found_.errors.size() != faults || !json->object()) continue;
    Json::Object shipped = *json->object();
    std::erase_if(shipped, [&](const auto& field) {
      return target_ && !lids_.contains(field.first) && !is_players_own(field.first);
    });
    text(path, FileKind::strings, bare_strings(std::move(shipped)));
  }
}

void Reacher::markup_in_strings() {
  if (walk_.markup_lids.empty()) return;
  const std::vector<std::string> present = list_stems(files_, "strings", ".json");
  std::set<std::string> paths;
  for (const std::string& language : walk_.languages) {
    for (const std::string& name : matching_languages(language, present))
      paths.insert(strings_file(name));
  }
  for (const std::string& path : paths) {
    const auto json = read_json(files_, path);
    if (!json) continue;  // which fails the pack
    for (const auto& [lid, value] : json->fields()) {
      if (walk_.markup_lids.contains(lid) && value.string())
        markup(*value.string(), false, {path, lid});
    }
  }
}

void Reacher::include(std::size_t index) {
  const Use use{project_file, fmt::format("pack.include[{}]", index)};
  const auto glob = Glob::parse(reach_.project.pack.include[index]);
  if (!glob) return fail({ErrorCode::invalid, use.file, use.place, glob.error().message});
  const auto take = [&](const std::string& path) {
    const Barred why = tree_.barred(path);
    Barred& outcome = includes_.try_emplace(index, why).first->second;
    if (outcome != Barred::no) outcome = why;
    if (why != Barred::no || files_.is_dropped(path)) return;
    // What is in another language's folder is taken on that one's walk.
    const std::string locale(locale_in(path));
    if (std::ranges::count(files_.shipped(), locale) > 0 &&
        std::ranges::count(walk_.locale.folders(), locale) == 0)
      return;
    const std::string folder = clip_around(path);
    folder.empty() ? file(path, kind_by_name(path), use) : clip(folder, use);
  };
  tree_.expand(*glob, take);
  for (const std::string& locale : walk_.locale.folders()) {
    if (locale.empty()) continue;
    const auto take_stand_in = [&](const std::string& path) {
      if (may_have_stand_in(without_locale(path))) take(path);
    };
    tree_.expand(*glob, take_stand_in, join_path(locales_folder, locale));
  }
}

void Reacher::check_includes() {
  for (std::size_t i = 0; const std::string& written : reach_.project.pack.include) {
    const Use use{project_file, fmt::format("pack.include[{}]", i)};
    const auto match = includes_.find(i++);
    if (!Glob::parse(written) || (match != includes_.end() && match->second == Barred::no))
      continue;
    const bool is_plain = written.find_first_of("*?") == std::string::npos;
    warn(use, match != includes_.end() && !written.starts_with("**")
                  ? fmt::format(R"("{}" matches only what a pack never holds ({}))", written,
                                barred_name(match->second))
                  : fmt::format(R"("{}" matches no file that may ship{})", written,
                                is_plain ? suggest_file(files_, written) : ""));
  }
}

// The folder of the clip that `path` describes or is a picture of; else "".
std::string Reacher::clip_around(const std::string& path) {
  if (!is_image_name(path) && file_name(path) != clip_file) return "";
  std::string folder(parent_path(path));
  while (!folder.empty() && !is_clip(folder)) folder = std::string(parent_path(folder));
  return folder;
}

// JSON of the game's own. It may be a scene or a cutscene that the game plays by its path.
void Reacher::data(const std::string& path) {
  ReachedFile& reached = reach_.files.at(path);
  Bytes bytes;
  if (reached.kind != FileKind::data || !read_file(files_, path, max_json_bytes, bytes)) return;
  const auto json = parse_json(as_letters(bytes), path, RepeatedFields::keep);
  if (!json) return fail(json.error(), reached.use);
  if (std::string bare = bare_data(as_letters(bytes)); bare != as_letters(bytes))
    reached.text = std::move(bare);

  Diagnostics ignored;
  if (is_cutscene(path, *json)) {
    const std::vector<std::string> types = own_step_types(*json);
    if (const auto read = read_cutscene(*json, path, ignored, types)) cutscene(*read, path);
  } else if (const auto read = read_scene(*json, path, ignored)) {
    scene(*read, path);
  }
}

void Reacher::check_clip_settings() {
  std::vector<std::string> ids = list_clips(tree_.root);
  for (std::string& id : ids) id = std::string(file_name(id));
  std::set<std::string_view> used;
  for (const std::string& folder : seen_clips_) used.insert(without_locale(folder));
  for (const auto& [id, settings] : reach_.project.pack.clips) {
    const Use use{project_file, "pack.clips." + id};
    if (std::ranges::count(ids, id) == 0) {
      warn(use, fmt::format(R"(there is no clip "{}"{})", id, did_you_mean(id, ids)));
    } else if (!used.contains(clip_folder(id))) {
      warn(use, R"(nothing uses this clip, so it is left out; list it under "keep" to ship it)");
    }
  }
}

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

Result<Reach> find_reach(const ProjectTree& tree, const std::optional<std::string>& target,
                         const std::vector<std::string>& languages, const Observer& observer) {
  return Reacher(tree, target, observer).run(languages);
}

}  // namespace flipbook::core::importer
