// All that a project gives for translation, in story order.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/project.hpp"
#include "formats/strings.hpp"
#include "tools/translation/sub_folders.hpp"
#include "tools/translation/texts.hpp"

namespace flipbook::core {

// A lid, with the first text that has it.
struct CatalogEntry : AuthoredText {
  // What is translated: the text or, without one, the entry in the project's own language.
  std::string source;
  std::string speaker_name;                // as the box shows it
  std::vector<std::string> own_languages;  // of a caption: those in which its clip has a list

  bool is_needed_in(std::string_view language) const;
};

// The part of a caption's lid that no new bake changes: "captions.intro". Of another lid, nothing.
std::string_view caption_stem(std::string_view lid);

struct TextCatalog {
  Project project;
  std::vector<std::string> documents;  // the files of scenes and cutscenes, in natural order
  std::vector<AuthoredText> texts;     // each use, with a lid or without
  std::vector<CatalogEntry> entries;
  std::map<std::string, std::size_t, std::less<>> entry_of;  // by lid
  std::set<std::string> stand_in_lids;  // of the scenes and cutscenes under locales/
  std::vector<Error> conflicts;         // lids that have two texts
  // Files that could not be read, whose texts are missing here. Those that are minor hold neither
  // a lid nor a place for one.
  std::vector<Error> faults;

  Status all_lids_known() const;  // fails with the first fault that is not minor
  Status complete() const;        // and this with any

  // The keys of a strings file that are no lid, and mean nothing to the player either.
  std::vector<std::string> unused_strings(const Json& strings) const;
};

// The story starts at each trigger in turn, and then at each scene, cutscene and clip that nothing
// plays. What a file plays comes where it does so, and what it queues comes after it. Sub-folders
// are read too, as search_sub_folders finds them.
TextCatalog read_text_catalog(const FileSource& files, const LinkTest& is_link = {});

// A warning when the project's own language has a copy of `text` that has come to differ from it.
std::optional<Error> stale_copy(const Strings& strings, const AuthoredText& text);

}  // namespace flipbook::core
