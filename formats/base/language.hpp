// Language tags, and which of them serve a player.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core {

// BCP 47 for a language as a system spells it: "pt_BR.UTF-8" is "pt-BR", and "sr_RS@latin" is
// "sr-Latn-RS". "C" and "POSIX" name none, and give "".
std::string language_tag(std::string_view spelling);

bool is_same_language(std::string_view a, std::string_view b);  // however they are spelt

// Those of `available` that serve `language`, best first: "pt-BR" and then "pt"; or "zh-TW",
// "zh-Hant" and then "zh".
std::vector<std::string> matching_languages(std::string_view language,
                                            const std::vector<std::string>& available);

inline bool serves(const std::string& offered, std::string_view wanted) {
  return !matching_languages(wanted, {offered}).empty();
}

}  // namespace flipbook::core
