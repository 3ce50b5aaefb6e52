// Text set in lines. Lengths are stage pixels at scale 1, so one layout serves every resolution.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/base/geometry.hpp"
#include "player/text/box.hpp"
#include "player/text/fonts.hpp"
#include "player/text/glyph.hpp"

namespace flipbook::core {

// Each thing in a layout has a `byte` of the text, and shows once that is revealed.

struct PlacedGlyph {
  std::uint32_t id = 0;
  std::uint32_t font = 0;  // in TextLayout::fonts
  std::uint32_t byte = 0;
  std::uint32_t gives_way_at = UINT32_MAX;  // a stand-in is gone once this byte is revealed
  Vec2 at;                                  // from the line's left end and baseline
  double size = 0;                          // of its em
  std::optional<Color> color;               // else the style's
};

// One letter's share of an underline or a strike.
struct PlacedRule {
  Box box;  // from the line's left end and baseline
  std::uint32_t byte = 0;
  std::optional<Color> color;
};

struct PlacedIcon {
  Box box;  // likewise
  std::uint32_t byte = 0;
  std::uint32_t sequence = 0;
};

struct TextLine {
  double left = 0;  // from the block's top left
  double baseline = 0;
  double width = 0;
  double size = 0;                     // of its largest em
  Box ink;                             // around all of it, from its left end and baseline
  std::vector<PlacedGlyph> glyphs;     // left to right
  std::vector<PlacedGlyph> stand_ins;  // the first letters of ligatures, until the last is revealed
  std::vector<PlacedRule> rules;       // underlines left to right, then strikes
  std::vector<PlacedIcon> icons;
};

struct CutFont {
  std::shared_ptr<const Font> font;
  FontCut cut;
};

struct TextLayout {
  Vec2 size;  // of the block that anchors refer to: the widest line by the lines' heights
  double largest_em = 0;
  std::vector<TextLine> lines;
  std::vector<std::uint32_t> letter_ends;  // in bytes
  std::vector<char32_t> missing;           // the characters that no font has, sorted, each once
  std::vector<Error> font_faults;          // why a font did not draw a character that it has
  std::vector<CutFont> fonts;
  bool leftward = false;          // its first paragraph runs right to left
  bool needs_word_marks = false;  // Thai or its kin was split with no U+200B to say where
};

// How much of the block's spare width lies to the left of a line.
inline double left_share(Align align) {
  return align == Align::left ? 0 : align == Align::center ? 0.5 : 1;
}

// How many bytes of its text hold this share of its letters, rounded down.
std::size_t bytes_revealed(const TextLayout& layout, double share);

// `language` is a BCP 47 tag. Lines wrap at the style's max_width, else at 90% of `stage`.
TextLayout lay_out_text(std::string_view text, std::string_view language, const TextStyle& style,
                        const FontSet& fonts, Size stage, TextRuns runs = {});

}  // namespace flipbook::core
