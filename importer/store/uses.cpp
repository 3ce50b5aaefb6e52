#include "importer/store/uses.hpp"

#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/markup.hpp"
#include "formats/record.hpp"
#include "formats/scene.hpp"
#include "formats/strings.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/glob.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"
#include "player/platform/files.hpp"

namespace flipbook::core::importer {
namespace {

std::vector<std::string> files_in_markup(std::string_view text) {
  if (text.find('[') == std::string_view::npos) return {};
  const Markup markup = parse_markup(text);
  std::vector<std::string> files = markup.fonts();
  files.insert(files.end(), markup.images.begin(), markup.images.end());
  return files;
}

// Files and tracks are often named after a clip, but the id in a game's own step may be one.
void gather_words(const Json& json, bool id_is_own, std::set<std::string>& words) {
  if (const std::string* text = json.string()) {
    words.insert(*text);
    if (text->starts_with("clip:")) words.insert(text->substr(5));
    for (std::string& path : files_in_markup(*text)) words.insert(std::move(path));
    if (const auto token = parse_token(*text)) {
      words.insert(token->args.begin(), token->args.end());
      for (const auto& [name, value] : token->named) words.insert(value);
    }
  }
  for (const Json& item : json.items()) gather_words(item, id_is_own, words);
  for (const auto& [key, value] : json.fields()) {
    if (key == "to" && value.string()) {  // a set step's
      const auto expression = parse_expression(*value.string());
      for (const std::string& text :
           expression ? texts_in(*expression) : std::vector<std::string>())
        gather_words(text, false, words);
    }
    if (key != "id" || !id_is_own) gather_words(value, key == "tracks", words);
  }
}

void read_included(const fs::path& root, const Project& project, Uses& uses) {
  for (const std::string& written : project.pack.include) {
    const auto glob = Glob::parse(written);
    for (const std::string& id : glob ? list_clips(root) : std::vector<std::string>()) {
      const std::string folder = folder_of_clip(id);
      for (const Glob& within : {glob->after(folder), glob->after(without_locale(folder))}) {
        const auto matches = [&](const std::string& name) { return within.after(name).matches(); };
        if (within.may_match() && std::ranges::any_of(DiskSource(root).list(folder), matches))
          uses.add_path(folder, project_file);
      }
    }
  }
}

void read_uses(const fs::path& root, const std::string& path, Uses& uses) {
  const DiskSource disk(root);
  const auto json = read_json(disk, path);
  if (!json) return uses.unreadable.push_back(json.error());
  for (const std::string& word : words_in(*json)) {
    uses.files[word].insert(path);
    if (const auto named = project_path("", word)) uses.add_path(*named, path);
  }
  Diagnostics diagnostics;
  if (without_locale(path).starts_with("scenes/")) {
    read_scene(*json, path, diagnostics);
  } else if (path == project_file) {
    if (const auto project = read_project(disk, diagnostics)) read_included(root, *project, uses);
  } else {
    // Only the game knows all its step types, so no more than the version can be judged.
    Reader reader(nullptr, path, diagnostics);
    codec::check_version(*json, reader);
  }
  if (!diagnostics.errors.empty()) uses.unreadable.push_back(diagnostics.errors.front());
}

// A translation's plain words name nothing.
void read_strings_uses(const fs::path& root, Uses& uses) {
  const DiskSource disk(root);
  for (const std::string& language : list_stems(disk, "strings", ".json")) {
    const std::string path = strings_file(language);
    const auto json = read_json(disk, path);
    if (!json) {
      uses.unreadable.push_back(json.error());
      continue;
    }
    for (const auto& [lid, value] : json->fields()) {
      for (const std::string& named : files_in_markup(value.text())) uses.add_path(named, path);
    }
  }
}

void read_uses_under(const fs::path& root, const std::string& folder, Uses& uses) {
  std::error_code failure;
  std::vector<std::string> names = names_in(root / folder, failure);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (name.starts_with('.')) continue;
    if (std::error_code ignored; fs::is_directory(root / folder / name, ignored)) {
      if (folder != "tests") read_uses_under(root, join_path(folder, name), uses);
    } else if (to_lower(name).ends_with(".json")) {
      read_uses(root, join_path(folder, name), uses);
    }
  }
  if (failure && failure != std::errc::no_such_file_or_directory) {
    uses.unreadable.push_back(system_error(folder, "read it", failure));
  }
}

}  // namespace

void Uses::add_path(const std::string& named, const std::string& file) {
  const std::string path(without_locale(named));
  constexpr std::string_view clips = "clips/";
  if (fs::path(path.substr(0, clips.size())) != clips || path.find('/') == std::string::npos)
    return;
  files[path.substr(clips.size(), path.find('/', clips.size()) - clips.size())].insert(file);
}

std::vector<std::string> Uses::of(const std::string& id) const {
  const auto found = files.find(id);
  if (found == files.end()) return {};
  return {found->second.begin(), found->second.end()};
}

std::set<std::string> words_in(const Json& json) {
  std::set<std::string> words;
  gather_words(json, true, words);
  return words;
}

std::vector<std::string> texts_in(const Expression& expression) {
  std::vector<std::string> texts;
  for (const Expression::Node& node : expression.nodes) {
    const auto* text = std::get_if<std::string>(&node.value);
    if (text && node.op == Expression::Op::literal) texts.push_back(*text);
  }
  return texts;
}

Uses find_uses(const fs::path& root) {
  Uses uses;
  for (const char* file : {project_file, "triggers.json"}) {
    if (is_present(root / file)) read_uses(root, file, uses);
  }
  for (const char* folder : {"scenes", "cutscenes", "tests"}) read_uses_under(root, folder, uses);
  for (const std::string& locale : list_locales(DiskSource(root))) {
    for (const char* folder : {"scenes", "cutscenes"})
      read_uses_under(root, path_in_locale(locale, folder), uses);
  }
  read_strings_uses(root, uses);
  return uses;
}

}  // namespace flipbook::core::importer
