// Text set in lines. Lengths are stage pixels at scale 1, so one layout serves every resolution.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/base/geometry.hpp"
#include "player/text/box.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

struct PlacedGlyph {
  std::uint32_t id = 0;
  std::uint32_t font = 0;     // in TextLayout::chain
  std::uint32_t cluster = 0;  // which character of its paragraph starts its cluster, from 0
  Vec2 at;                    // from the line's left end and baseline
};

// A character's place in a text.
struct TextPosition {
  std::uint32_t paragraph = UINT32_MAX;  // past the end of any text
  std::uint32_t character = 0;

  auto operator<=>(const TextPosition&) const = default;
};

struct TextLine {
  double left = 0;  // from the block's top left
  double baseline = 0;
  double width = 0;
  Box ink;                          // around its glyphs and rules, from its left end and baseline
  std::vector<Box> rules;           // underline and strike, likewise
  std::vector<PlacedGlyph> glyphs;  // left to right
  std::uint32_t paragraph = 0;
};

struct TextLayout {
  Vec2 size;  // of the block that anchors refer to: the widest line by the lines' heights
  std::vector<TextLine> lines;
  std::vector<char32_t> missing;   // the characters that no font has, sorted, each once
  std::vector<Error> font_faults;  // why a font did not draw a character that it has
  FontChain chain;
  bool leftward = false;          // its first paragraph runs right to left
  bool needs_word_marks = false;  // Thai or its kin was split with no U+200B to say where
};

// How much of the block's spare width lies to the left of a line.
inline double left_share(Align align) {
  return align == Align::left ? 0 : align == Align::center ? 0.5 : 1;
}

// Of what follows `opening`, in a text that starts with it.
TextPosition position_after(std::string_view opening);

// `language` is a BCP 47 tag. Lines wrap at the style's max_width, else at 90% of `stage`.
TextLayout lay_out_text(std::string_view text, std::string_view language, const TextStyle& style,
                        const FontSet& fonts, Size stage, TextRuns runs = {});

}  // namespace flipbook::core
