// Only its name tells which file, layer, tag and frame an entry of an Aseprite export is. That is
// "{title} ({layer}) #{tag} {frame}.{extension}" less what does not apply, or any format at all.
#pragma once

#include <unordered_map>

#include "importer/sheets/aseprite_meta.hpp"

namespace flipbook::core::importer {

// Names to look for inside other names, as whole words, whatever separates those.
class Glossary {
 public:
  struct Match {
    std::size_t start = 0;
    std::size_t end = 0;
    std::size_t index = 0;  // of the first that has this name
  };

  void add(std::string_view name, std::size_t index);
  std::optional<Match> first_in(std::string_view text) const;  // and of those, the longest
  std::optional<Match> last_in(std::string_view text) const;

 private:
  std::vector<Match> all_in(std::string_view text) const;

  std::unordered_map<std::string, std::size_t> names_;
};

struct EntryName {
  std::string stem;   // all but the layer, the number and the extension
  std::string title;  // the letters and digits of that, less the tag
  std::optional<std::string> layer;
  std::optional<std::size_t> listed_layer;
  std::optional<std::size_t> tag;  // the first that has the name that it holds
  std::optional<int> number;
  bool standard = false;  // numbered in Aseprite's own format, and so from 0
};

bool has_aseprite_extension(std::string_view name);
std::string letters_and_digits(std::string_view text);

std::vector<EntryName> parse_entry_names(std::span<const SheetFrame> entries,
                                         const AsepriteMeta& meta, bool with_tags);

}  // namespace flipbook::core::importer
