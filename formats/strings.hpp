// strings/<lang>.json: the translations of a project's `lid`s.
#pragma once

#include <map>
#include <string>

#include "formats/base/json.hpp"
#include "formats/base/language.hpp"

namespace flipbook::core {

// The key that translates the skip hint, and what that reads without one.
inline constexpr const char* skip_hint_lid = "flipbook.skip";
inline constexpr const char* default_skip_hint = "Hold to skip";

inline std::string strings_file(const std::string& language) {
  return "strings/" + language + ".json";
}

// What the files that serve one language say. An empty string counts as missing.
struct Strings {
  using Table = std::map<std::string, std::string, std::less<>>;

  Table translations;
  Table copies;             // in the project's own language
  std::string copies_file;  // the first that they come from
  bool has_file = false;    // broken or not
  bool is_pseudo = false;   // then whatever `translations` lacks is to be made from the source

  // What shows for `lid`, or null. A copy gives way to the text that was authored.
  const std::string* find(std::string_view lid, bool has_authored_text = false) const;
};

// `authored` is the project's language. A file with errors, which are minor, is left out. The
// pseudo language needs no file, and has the copies of the project's own.
Strings read_strings(const FileSource& files, std::string_view language,
                     const std::string& authored, Diagnostics& diagnostics);

}  // namespace flipbook::core
