// The texts that a project gives for translation, and the files that translate them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/strings.hpp"

namespace flipbook::core {

struct AuthoredText {
  std::string lid;
  std::optional<std::string> text;
  std::string file;
  std::string place;  // of the lid
};

// Of one scene or cutscene, in the file's order. It need only be JSON, not valid.
std::vector<AuthoredText> texts_of(const Json& document, const std::string& file);
// Of every scene and cutscene. It fails when one cannot be read, since its lids would seem unused.
Result<std::vector<AuthoredText>> texts_of_project(const FileSource& files);

// The keys of a strings file that are none of these lids, and mean nothing to the player either.
std::vector<std::string> unused_strings(const Json& strings,
                                        const std::vector<AuthoredText>& texts);

// A warning when the project's own language has a copy of `text` that has come to differ from it.
std::optional<Error> stale_copy(const Strings& strings, const AuthoredText& text);

struct StringsUpdate {
  std::string file;
  std::string content;
  int added = 0;
  int untranslated = 0;  // those added included
  std::vector<Error> warnings;
};

// The strings file of a language, with an entry for each lid that it lacks: the authored text in
// the project's own language, else "". All that the file holds is kept, comments and layout too.
Result<StringsUpdate> update_strings(const FileSource& files, const std::string& spelling);

}  // namespace flipbook::core
