// Which characters are meant as emoji, by Unicode Technical Standard 51.
#pragma once

#include <cstdint>
#include <span>

namespace flipbook::core {

inline constexpr char32_t keycap = 0x20e3;

enum class Presentation : std::uint8_t {
  plain,  // ordinary writing, and signs that are not emoji unless they ask to be
  text,   // asked with U+FE0E not to be in colour
  emoji,
};

// A character with all that modifies it or is joined to it.
struct CharacterSequence {
  std::size_t length = 1;
  Presentation presentation = Presentation::plain;
};

// The one that `text`, which is not empty, starts with.
CharacterSequence first_sequence(std::span<const std::uint32_t> text);

}  // namespace flipbook::core
