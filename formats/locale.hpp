// locales/<lang>/: files that stand in, for one language, for those at the same paths.
//
// Files and tokens name the project's own paths. Whatever opens one asks a Locale first, and goes
// on with its answer, so that caches and messages know only the files that are really read.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

inline constexpr const char* locales_folder = "locales";

// The folders of locales/ that can serve a language, by name.
std::vector<std::string> list_locales(const FileSource& files);

// Of "locales/de/voice/hi.ogg": "de", and "voice/hi.ogg". Of any other path: "", and itself.
std::string_view locale_in(std::string_view path);
std::string_view without_locale(std::string_view path);

std::string path_in_locale(std::string_view locale, std::string_view path);  // and back

bool may_have_stand_in(std::string_view path);  // all but the settings, the triggers and strings/

// Whether `folder` has a clip.json or pictures. One with only a dubbed sound is no clip.
bool holds_clip(const FileSource& files, const std::string& folder);

// For one thread. It remembers the folders that it has listed, and `files` must outlive it.
class Locale {
 public:
  Locale() = default;  // in which nothing stands in
  // `language` may be spelt as the system does, and is empty for the project's, `authored`.
  Locale(const FileSource& files, std::string_view language, const std::string& authored);
  Locale(const FileSource& files, std::string_view language);  // it reads that, if it matters

  // What to read for a file, or for a clip's folder: its stand-in, or else itself.
  std::string file(const std::string& path) const { return find(path, /*is_clip=*/false); }
  std::string clip(const std::string& folder) const { return find(folder, /*is_clip=*/true); }

  // As list_stems, with those that only this language has.
  std::vector<std::string> stems(const FileSource& files, const std::string& folder,
                                 std::string_view extension) const;

  // The names of those that serve the language, best first. "" is the project itself.
  const std::vector<std::string>& folders() const { return folders_; }
  std::string key() const;  // the same for two that give the same files

 private:
  std::string find(const std::string& path, bool is_clip) const;
  bool has(const std::string& path) const;

  const FileSource* files_ = nullptr;
  std::vector<std::string> folders_;  // none when the project itself is all
  mutable std::map<std::string, std::shared_ptr<const std::set<std::string>>> listings_;
};

}  // namespace flipbook::core
