#include "importer/store/uses.hpp"

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/record.hpp"
#include "formats/scene.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

namespace fs = std::filesystem;

// Files and tracks are often named after a clip, but the id in a game's own step may be one.
void gather_words(const Json& json, bool id_is_own, std::set<std::string>& words) {
  if (const std::string* text = json.string()) {
    words.insert(*text);
    if (text->starts_with("clip:")) words.insert(text->substr(5));
    if (const auto token = parse_token(*text)) {
      words.insert(token->args.begin(), token->args.end());
      for (const auto& [name, value] : token->named) words.insert(value);
    }
  }
  for (const Json& item : json.items()) gather_words(item, id_is_own, words);
  for (const auto& [key, value] : json.fields()) {
    if (key != "id" || !id_is_own) gather_words(value, key == "tracks", words);
  }
}

class UseFinder {
 public:
  explicit UseFinder(const fs::path& root) : root_(root), disk_(root) {}

  void read_folder(const std::string& folder, bool recursive) {
    std::error_code failure;
    for (fs::directory_iterator entry(root_ / folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.')) continue;
      if (std::error_code ignored; entry->is_directory(ignored)) {
        if (recursive) read_folder(join_path(folder, name), true);
      } else if (to_lower(name).ends_with(".json")) {
        read_file(join_path(folder, name));
      }
    }
    if (failure && failure != std::errc::no_such_file_or_directory) {
      uses.unreadable.push_back(system_error(folder, "read it", failure));
    }
  }

  void read_if_present(const std::string& path) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(root_ / path, ignored))) {
      read_file(path);
    }
  }

  Uses uses;

 private:
  void read_file(const std::string& path) {
    const auto json = read_json(disk_, path);
    if (!json) return uses.unreadable.push_back(json.error());
    for (const std::string& word : words_in(*json)) add_word(word, path);
    Diagnostics diagnostics;
    if (path.starts_with("scenes/")) {
      read_scene(*json, path, diagnostics);
    } else if (path == project_file) {
      read_project(disk_, diagnostics);
    } else {
      // Only the game knows all its step types, so no more than the version can be judged.
      Reader reader(nullptr, path, diagnostics);
      codec::check_version(*json, reader);
    }
    if (!diagnostics.errors.empty()) uses.unreadable.push_back(diagnostics.errors.front());
  }

  void add_word(const std::string& word, const std::string& file) {
    uses.files[word].insert(file);
    if (const auto path = project_path("", word)) uses.add_path(*path, file);
  }

  fs::path root_;
  DiskSource disk_;
};

}  // namespace

void Uses::add_path(const std::string& path, const std::string& file) {
  constexpr std::string_view clips = "clips/";
  if (!path.starts_with(clips)) return;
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

Uses find_uses(const fs::path& root) {
  UseFinder finder(root);
  finder.read_if_present(project_file);
  finder.read_if_present("triggers.json");
  finder.read_folder("scenes", true);
  finder.read_folder("cutscenes", true);
  finder.read_folder("tests", false);
  return std::move(finder.uses);
}

}  // namespace flipbook::core::importer
