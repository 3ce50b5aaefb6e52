// Which of a project's files name which clips.
#pragma once

#include <map>
#include <set>

#include "formats/base/json.hpp"
#include "formats/expression.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

struct Uses {
  // Paths of files, under every word of theirs that could be a clip's id. It errs towards use: a
  // game's own verb or field may name a clip in ways that no schema tells. The words are kept as
  // paths, which ignore letter case where the system does.
  std::map<fs::path, std::set<std::string>> files;
  std::vector<Error> unreadable;  // files whose uses are unknown

  void add_path(const std::string& named, const std::string& file);  // if it leads into a clip
  std::vector<std::string> of(const std::string& id) const;
};

// Each text, and each argument of a token, that may name something.
std::set<std::string> words_in(const Json& json);

std::vector<std::string> texts_in(const Expression& expression);  // those in quotes

// Reads scenes and cutscenes (those in locales/ too), tests, triggers.json, flipbook.json, and the
// markup in strings.
Uses find_uses(const fs::path& root);

}  // namespace flipbook::core::importer
