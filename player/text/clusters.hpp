#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace flipbook::core {

// The byte at which each of a text's characters ends, as a reader counts them: a letter with its
// marks, a flag and a joined emoji are one each.
std::vector<std::uint32_t> cluster_ends(std::string_view utf8);

// The same for letters, which are never styled or revealed in part: there a conjunct, and a Hangul
// syllable that is spelt out, are one each too.
std::vector<std::uint32_t> letter_ends(std::string_view utf8);

}  // namespace flipbook::core
