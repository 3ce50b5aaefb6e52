// strings/<lang>.json: the translations of a project's `lid`s.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/json.hpp"

namespace flipbook::core {

using Strings = std::map<std::string, std::string, std::less<>>;

// Those of `available` that serve `language`, best first: for "pt-BR", "pt-BR" and then "pt".
// Letter case is ignored, and "pt_BR" is "pt-BR".
std::vector<std::string> matching_languages(std::string_view language,
                                            const std::vector<std::string>& available);

// Merges the files that serve `language`. An empty translation counts as missing. A language with
// no file has no strings; nothing is returned when a file has errors.
std::optional<Strings> read_strings(const FileSource& files, std::string_view language,
                                    Diagnostics& diagnostics);
Json strings_schema();

}  // namespace flipbook::core
