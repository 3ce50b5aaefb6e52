#include "formats/locale.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/language.hpp"
#include "formats/base/paths.hpp"
#include "formats/clip.hpp"
#include "formats/project.hpp"

namespace flipbook::core {
namespace {

constexpr std::string_view locales_prefix = "locales/";

std::string language_of_project(const FileSource& files) {
  Diagnostics ignored;  // whatever loads reports them
  if (files.list(locales_folder).empty()) return "";
  return read_project(files, ignored).value_or(Project()).language;
}

}  // namespace

std::vector<std::string> list_locales(const FileSource& files) {
  std::vector<std::string> names = list_stems(files, locales_folder, "");
  std::erase_if(names, [&](const std::string& name) {
    return name.find('.') != std::string::npos ||
           files.list(join_path(locales_folder, name)).empty();
  });
  return names;
}

std::string_view locale_in(std::string_view path) {
  const std::size_t start = locales_prefix.size(), end = path.find('/', start);
  const bool is_in_one = path.starts_with(locales_prefix) && end != std::string_view::npos;
  return is_in_one ? path.substr(start, end - start) : "";
}

std::string_view without_locale(std::string_view path) {
  const std::string_view locale = locale_in(path);
  return locale.empty() ? path : path.substr(locales_prefix.size() + locale.size() + 1);
}

std::string path_in_locale(std::string_view locale, std::string_view path) {
  return locale.empty() ? std::string(path) : fmt::format("{}{}/{}", locales_prefix, locale, path);
}

bool may_have_stand_in(std::string_view path) {
  return !path.empty() && path != project_file && path != "triggers.json" &&
         !path.starts_with("strings/");
}

bool holds_clip(const FileSource& files, const std::string& folder) {
  return std::ranges::any_of(files.list(folder), [](const std::string& name) {
    return name == "clip.json" || (!name.starts_with('.') && is_image_name(name));
  });
}

Locale::Locale(const FileSource& files, std::string_view language)
    : Locale(files, language, language_of_project(files)) {}

Locale::Locale(const FileSource& files, std::string_view language, const std::string& authored)
    : files_(&files) {
  const std::vector<std::string> present = list_stems(files, locales_folder, "");
  if (present.empty()) return;
  std::vector<std::string> offered = present;
  offered.push_back(authored);
  // The project's own files take their turn among the folders, as its texts do among the strings.
  // What only the folder of its language has is still the last resort of every other.
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(folders_, name) == 0) folders_.push_back(name);
  };
  for (const std::string_view wanted : {language, std::string_view(authored)}) {
    for (const std::string& name : matching_languages(wanted, offered)) {
      if (is_same_language(name, authored)) add("");
      if (std::ranges::count(present, name) > 0) add(name);
    }
  }
  add("");
  if (folders_.size() == 1) folders_.clear();
}

std::string Locale::find(const std::string& path, bool is_clip) const {
  // The sound of a clip that stands in may have a stand-in too, in a folder that comes before.
  const std::string_view own = without_locale(path), holder = locale_in(path);
  if (std::ranges::count(folders_, holder) == 0 || !may_have_stand_in(own)) return path;
  for (const std::string& locale : folders_) {
    // Only past the project's own files is there more to find: what it lacks.
    const bool is_end = holder.empty() ? locale.empty() && locale == folders_.back()
                                       : locale.empty() || locale == holder;
    if (is_end) break;
    std::string candidate = path_in_locale(locale, own);
    if (has(candidate) && (!is_clip || holds_clip(*files_, candidate))) return candidate;
  }
  return path;
}

// From listings, so that letter case counts on every system and a remote pack fetches nothing.
bool Locale::has(const std::string& path) const {
  const std::string folder(parent_path(path));
  auto& names = listings_[folder];
  if (!names) {
    names = files_->once(folder, [&] {
      const std::vector<std::string> listed = files_->list(folder);
      return std::set<std::string>(listed.begin(), listed.end());
    });
  }
  return names->contains(std::string(file_name(path)));
}

std::vector<std::string> Locale::stems(const FileSource& files, const std::string& folder,
                                       std::string_view extension) const {
  std::vector<std::string> all = list_stems(files, folder, extension);
  for (const std::string& locale : folders_) {
    if (locale.empty()) continue;
    for (std::string& stem : list_stems(files, path_in_locale(locale, folder), extension)) {
      if (std::ranges::count(all, stem) == 0) all.push_back(std::move(stem));
    }
  }
  return all;
}

std::string Locale::key() const {
  std::string key;
  for (const std::string& locale : folders_) key.append(locale).push_back('/');
  return key;
}

}  // namespace flipbook::core
