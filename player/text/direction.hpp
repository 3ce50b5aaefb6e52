// Which way text runs.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace flipbook::core {

// Whether a language is written right to left: "he", "ar-EG" and "az-Arab" are, "ur-Latn" is not.
bool is_leftward_language(std::string_view language);

struct Embedding {
  bool leftward = false;            // the paragraph as a whole
  std::vector<signed char> levels;  // for each character; odd runs right to left
};

// Of one paragraph, by Unicode's bidirectional algorithm.
Embedding find_embedding(std::span<const std::uint32_t> text, std::string_view language);

}  // namespace flipbook::core
