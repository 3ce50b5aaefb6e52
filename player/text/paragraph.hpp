// Text cut at its line ends, with what Unicode says of each character.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "player/text/emoji.hpp"

namespace flipbook::core {

inline constexpr std::uint32_t soft_hyphen = 0xad;

// The vectors hold one entry for each character.
struct Paragraph {
  std::vector<std::uint32_t> text;
  std::vector<std::uint32_t> bytes;    // where it starts in the whole text
  std::vector<std::uint32_t> looks;    // its TextRun, from 1; 0 for none
  std::vector<std::uint32_t> scripts;  // ISO 15924 tags; punctuation takes its neighbour's
  std::vector<signed char> levels;     // of bidirectional embedding; odd runs right to left
  std::vector<Presentation> presentations;
  std::vector<bool> break_after;  // where a line may end
  std::vector<bool> split_after;  // where it may when a word is longer than the line
  bool leftward = false;          // as a whole
  std::uint32_t first_byte = 0;
};

// Bad UTF-8 becomes U+FFFD, and control characters other than tabs are dropped. A line end at the
// very end of `utf8` starts no paragraph.
std::vector<Paragraph> split_paragraphs(std::string_view utf8, const std::string& language);

// `bytes` gets where each character starts.
std::vector<std::uint32_t> decode_utf8(std::string_view utf8,
                                       std::vector<std::uint32_t>* bytes = nullptr);

}  // namespace flipbook::core
