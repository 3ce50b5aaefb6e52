// Thai, Lao, Khmer and Burmese put no spaces between words, and only a dictionary could find them.
// Spelling does show where many syllables start, so a line that must be split is split there.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace flipbook::core {

bool is_unspaced_script(std::uint32_t c);

// For each character, whether a word that is longer than its line may be split after it. In those
// scripts that is between syllables, and in all others anywhere.
std::vector<bool> find_splits(std::span<const std::uint32_t> text);

}  // namespace flipbook::core
