#include "importer/pack/reach.hpp"

#include <algorithm>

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

// Only the game knows which step types it registers, so any may be one.
void gather_step_types(const Json& json, std::vector<std::string>& types) {
  const std::string* type = json["type"].string();
  if (type && std::ranges::count(types, *type) == 0) types.push_back(*type);
  for (const Json& item : json.items()) gather_step_types(item, types);
  for (const auto& [name, value] : json.fields()) gather_step_types(value, types);
}

// A field of a strings file that no script names, but the player reads.
bool is_players_own(const std::string& field) {
  return field == "version" || field.starts_with("flipbook.");
}

}  // namespace

Result<Reach> Reacher::run() {
  settings();
  target_ ? target_alone(*target_) : whole_project();
  markup_in_strings();
  resolve_scenes();
  if (observer_.cancelled()) return cancellation();
  for (const Error& warning : found_.warnings) observer_.warn(warning);
  if (!found_.errors.empty()) return summary();
  return std::move(reach_);
}

void Reacher::whole_project() {
  for (const char* folder : {"scenes", "cutscenes"}) scripts_in(folder);
  triggers();
  strings();
  for (std::size_t i = 0; i < reach_.project.pack.include.size(); ++i) include(i);
  read_queued();
  check_clip_settings();
}

void Reacher::target_alone(const std::string& path) {
  has_extension(path, ".json") ? played(path, {}) : clip(path, {});
  read_queued();
  strings();
}

void Reacher::read_queued() {
  while (!unread_scripts_.empty() || !unread_data_.empty()) {
    for (; !unread_scripts_.empty(); unread_scripts_.pop_front()) script(unread_scripts_.front());
    for (; !unread_data_.empty(); unread_data_.pop_front()) data(unread_data_.front());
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
  auto project = read_project(files_, found_);
  if (!project || !project->origin.json) return;
  reach_.project = std::move(*project);
  const Project& read = reach_.project;
  Json bare = read_fields(*read.origin.json, codec::project_shape());
  bare.erase("pack");
  if (target_) bare.erase("keep");
  text(project_file, FileKind::settings, format_json_line(bare));
  for (std::size_t i = 0; i < read.fonts.size(); ++i)
    file(read.fonts[i], FileKind::font, {project_file, fmt::format("fonts[{}]", i)});
  if (target_) return;
  for (std::size_t i = 0; i < read.keep.size(); ++i)
    clip(clip_folder(read.keep[i]), {project_file, fmt::format("keep[{}]", i)});
  for (const auto& [verb, declared] : read.tokens) {
    for (const VerbArgument& argument : declared.args) {
      for (const std::string& value : argument.values)
        word(value, {project_file, "tokens." + verb});
    }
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
      script(path);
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
  std::vector<std::string> types;
  gather_step_types(json, types);
  const auto read = read_cutscene(json, path, found_, types);
  if (!read) return;
  text(path, FileKind::cutscene, bare_script(json, codec::cutscene_shape()));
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
  if (markup_lids_.empty()) return;
  for (const std::string& language : list_stems(files_, "strings", ".json")) {
    const auto json = read_json(files_, strings_file(language));
    if (!json) continue;  // which has failed the pack already
    for (const auto& [lid, value] : json->fields()) {
      if (markup_lids_.contains(lid) && value.string())
        markup(*value.string(), false, {strings_file(language), lid});
    }
  }
}

void Reacher::include(std::size_t index) {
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
    std::vector<std::string> types;
    gather_step_types(*json, types);
    if (const auto read = read_cutscene(*json, path, ignored, types)) cutscene(*read, path);
  } else if (const auto read = read_scene(*json, path, ignored)) {
    scene(*read, path);
  }
}

void Reacher::check_clip_settings() {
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
                         const Observer& observer) {
  return Reacher(tree, target, observer).run();
}

}  // namespace flipbook::core::importer
