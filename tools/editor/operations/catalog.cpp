#include "tools/editor/operations/catalog.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/clip.hpp"
#include "formats/locale.hpp"
#include "formats/preset/preset.hpp"
#include "formats/pseudo.hpp"
#include "formats/strings.hpp"
#include "tools/editor/operations/tokens.hpp"

namespace flipbook::core::editing {
namespace {

constexpr int deepest_folder = 6;  // which also ends a loop of symbolic links

void sort_names(Catalog::Names& names) {
  std::ranges::sort(names, natural_less);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

void scan_folder(const FileSource& files, const std::string& folder, int depth, Catalog& catalog) {
  for (const std::string& name : files.list(folder)) {
    const std::string path = join_path(folder, name);
    if (name.starts_with('.') || path == "tests/golden" || path == renders_folder) continue;
    if (is_image_name(name)) {
      if (!folder.starts_with("clips/")) catalog.images.push_back(path);
    } else if (is_sound_name(name)) {
      catalog.sounds.push_back(path);
    } else if (has_extension(name, {".ttf", ".otf", ".ttc"})) {
      catalog.fonts.push_back(path);
    } else if (depth < deepest_folder && !files.size(path)) {
      if (folder == "clips") catalog.clips.push_back(name);
      scan_folder(files, path, depth + 1, catalog);
    }
  }
}

void collect_token_flags(const Json& json, const Project& project, Catalog::Names& flags) {
  const TokenDraft draft = draft_of(json.text(), project);
  for (std::size_t i = 0; i < draft.verb.args.size(); ++i) {
    if (draft.verb.args[i].type == ArgumentType::flag && !draft.values[i].empty())
      flags.push_back(draft.values[i]);
  }
}

void gather_flags(const Json& json, std::string_view key, const Project& project,
                  Catalog::Names& flags) {
  if (key == "token" || key == "onEnd") collect_token_flags(json, project, flags);
  if ((key == "flag" || key == "if") && json.string()) flags.push_back(*json.string());
  for (const Json& item : json.items()) gather_flags(item, key, project, flags);
  for (const auto& [name, value] : json.fields()) gather_flags(value, name, project, flags);
}

}  // namespace

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const std::string lower = to_lower(name);
  return std::ranges::any_of(extensions,
                             [&](auto extension) { return lower.ends_with(extension); });
}

bool is_sound_name(std::string_view name) {
  return has_extension(name, {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3"});
}

void collect_flags(const Json& json, const Project& project, Catalog::Names& flags) {
  gather_flags(json, "", project, flags);
  sort_names(flags);
}

Catalog scan_project(const FileSource& files) {
  Diagnostics ignored;
  Catalog catalog{.project = read_project(files, ignored).value_or(Project()),
                  .scenes = list_stems(files, "scenes", ".json"),
                  .cutscenes = list_stems(files, "cutscenes", ".json"),
                  .presets = builtin_preset_names(),
                  .languages = list_stems(files, "strings", ".json")};
  scan_folder(files, "", 0, catalog);
  std::ranges::copy(list_stems(files, "fx", ".frag"), std::back_inserter(catalog.presets));
  for (const std::string& language : catalog.languages) {
    const Strings strings = read_strings(files, language, /*authored=*/"", ignored);
    for (const auto& [lid, text] : strings.translations) catalog.lids.push_back(lid);
  }
  catalog.languages.push_back(catalog.project.language);
  std::ranges::copy(list_locales(files), std::back_inserter(catalog.languages));

  std::vector<std::string> scripts{"triggers.json"};
  for (const std::string& id : catalog.scenes) scripts.push_back(scene_file(id));
  for (const std::string& id : catalog.cutscenes) scripts.push_back("cutscenes/" + id + ".json");
  for (const std::string& path : scripts) {
    if (const auto json = read_json(files, path))
      gather_flags(*json, "", catalog.project, catalog.flags);
  }
  for (Catalog::Names* names :
       {&catalog.clips, &catalog.presets, &catalog.images, &catalog.sounds, &catalog.fonts,
        &catalog.languages, &catalog.lids, &catalog.flags}) {
    sort_names(*names);
  }
  std::erase_if(catalog.languages, is_pseudo);
  catalog.languages.emplace_back(pseudo_language);
  return catalog;
}

}  // namespace flipbook::core::editing
