// Tiny fonts of kinds that Debian has none of. Their em is 1000 units, and so is every advance.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace flipbook::test {

using FontTables = std::map<std::string, std::string>;     // by tag
using FontPolygon = std::vector<std::pair<int, int>>;      // with y up
using MadeGlyphs = std::vector<std::vector<FontPolygon>>;  // from glyph 1; glyph 0 is blank

std::string font_file(const FontTables& tables);

FontPolygon font_rectangle(int left, int bottom, int right, int top);  // clockwise

// `characters`, in rising order, are the first glyphs.
FontTables truetype_font(const std::u32string& characters, const MadeGlyphs& glyphs);

// CFF2, with weights from 100, its default, to 900. "l" is 700 tall and 20 wide, and gains 0.3 for
// each step of weight. "o" is round, and ends on a curve.
FontTables thin_cff2_font();

// COLR v0. "1", "❤" and "😀" are squares of 800, red on the left and half-transparent blue on the
// right, with a square of 200 in the text's colour on the red. The font has keycaps.
FontTables layered_font();

// "😀" has a picture in `format`, "COLR" for version 1 or "SVG ", and no outline. "A" has one.
FontTables picture_font(const std::string& format);

}  // namespace flipbook::test
