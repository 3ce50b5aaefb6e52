#include "player/text/layout.hpp"

#include <algorithm>

#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using Indexes = std::vector<std::uint32_t>;

// At a size of 2048, lengths are the built-in font's own units, as its hmtx table lists them.
constexpr double font_h = 1540;
constexpr double font_space = 651;

TextLayout set(std::string_view text, const TextStyle& style = {.size = 2048},
               const FontSet& fonts = FontSet()) {
  return lay_out_text(text, "en", style, fonts, {1'000'000, 1000});
}

// The byte of each glyph, left to right.
Indexes order_of(const TextLine& line) {
  Indexes order;
  for (const PlacedGlyph& glyph : line.glyphs) order.push_back(glyph.byte);
  return order;
}

Indexes ids_of(const TextLayout& layout) {
  Indexes ids;
  for (const PlacedGlyph& glyph : layout.lines.at(0).glyphs) ids.push_back(glyph.id);
  return ids;
}

Indexes glyphs_per_line(const TextLayout& layout) {
  Indexes counts;
  for (const TextLine& line : layout.lines) counts.push_back(line.glyphs.size() & UINT32_MAX);
  return counts;
}

const std::string devanagari = "NotoSansDevanagari-Regular.ttf";

std::shared_ptr<const FontSet> noto_fonts(const std::vector<std::string>& styles,
                                          const std::vector<std::string>& fallbacks) {
  MemoryFiles files;
  for (const auto& names : {styles, fallbacks}) {
    for (const auto& name : names)
      files.put(name, read_text("/usr/share/fonts/truetype/noto/" + name));
  }
  const auto fonts = load_fonts(files, styles, fallbacks);
  REQUIRE_OK(fonts);
  return *fonts;
}

}  // namespace

TEST_CASE("a block is as wide as its widest line and lines align within it") {
  const auto [align, share] =
      GENERATE(table<Align, double>({{Align::left, 0}, {Align::center, 0.5}, {Align::right, 1}}));
  const TextLayout layout = set("HHH\nH", {.size = 2048, .align = align, .line_height = 1.5});
  CHECK(layout.size == Vec2{3 * font_h, 2 * 3072});
  CHECK(layout.lines[1].left == 2 * font_h * share);
  CHECK(layout.lines[1].baseline - layout.lines[0].baseline == 3072);
}

TEST_CASE("pairs are kerned and ligatures formed") {
  CHECK(set("AV").size.x < set("A").size.x + set("V").size.x);
  CHECK(ids_of(set("fi")).size() == 1);
  CHECK(ids_of(set("e\u0301")) == ids_of(set("é")));
}

TEST_CASE("every kind of line end gives the same lines") {
  const std::string end = GENERATE("\n", "\r\n", "\r", "\u2028");
  CHECK(glyphs_per_line(set("a" + end + end + "bc " + end)) == Indexes{1, 0, 2});
}

TEST_CASE("stray bytes and control characters do no harm") {
  CHECK(set("\xef\xbb\xbfH\x01H\x7f").size.x == 2 * font_h);
  CHECK(ids_of(set("H\xffH")) == ids_of(set("H\ufffdH")));
  CHECK(set("").lines.empty());
  CHECK(ids_of(set("<b>&amp;")).size() == 8);
}

TEST_CASE("a tab goes to the next stop") {
  const TextLayout layout = set("H\tH\nHH\tH\nHHH\tH");
  CHECK(layout.lines[0].glyphs.back().at.x == 4096);
  CHECK(layout.lines[1].glyphs.back().at.x == 4096);
  CHECK(layout.lines[2].glyphs.back().at.x == 8192);
}

TEST_CASE("lines wrap where Unicode allows") {
  const auto wrap = [](std::string_view text, double width) {
    return glyphs_per_line(set(text, {.size = 2048, .max_width = width}));
  };
  CHECK(wrap("HH HH HH", 4 * font_h + font_space) == Indexes{5, 2});
  CHECK(wrap("HH HH HH", 4 * font_h + font_space - 1) == Indexes{2, 2, 2});
  CHECK(wrap("H H\u00a0HH", 4 * font_h) == Indexes{1, 4});
  CHECK(wrap("HH-HHH", 4 * font_h) == Indexes{3, 3});
  CHECK(wrap("H HHHHHHH", 3 * font_h) == Indexes{1, 3, 3, 1});
  CHECK(wrap("HH", 1) == Indexes{1, 1});
  CHECK(lay_out_text("HH HH", "en", {.size = 2048}, FontSet(), {7500, 1}).lines.size() == 2);
  CHECK(lay_out_text("HH HH", "en", {.size = 2048}, FontSet(), {7600, 1}).lines.size() == 1);
}

TEST_CASE("a soft hyphen shows only where it ends a line") {
  CHECK(set("HH\u00adHH").size.x == 4 * font_h);
  CHECK(ids_of(set("HH\u00adHH", {.size = 2048, .max_width = 3 * font_h})) == ids_of(set("HH-")));
}

TEST_CASE("flags and joined emoji are never split") {
  const TextStyle narrow{.max_width = 1};
  CHECK(set("🇩🇪🇫🇷", narrow).lines.size() == 2);
  CHECK(set("👩\u200d👩\u200d👧", narrow).lines.size() == 1);
}

TEST_CASE("every code point can be laid out") {
  std::string text;
  for (std::uint32_t c = 0x80; c < 0x110000; c += c < 0x20000 ? 1 : 257) {
    for (const std::uint32_t byte :
         {0xf0 | c >> 18, 0x80 | (c >> 12 & 63), 0x80 | (c >> 6 & 63), 0x80 | (c & 63)}) {
      text += static_cast<char>(byte);
    }
    if (c < 0x10000) {  // the shorter forms
      text.erase(text.size() - 4, c < 0x800 ? 2 : 1);
      text[text.size() - (c < 0x800 ? 2 : 3)] |= static_cast<char>(c < 0x800 ? 0xc0 : 0xe0);
    }
    if (c % 64 == 0) text += '\n';
  }
  const TextLayout layout = set(text, {.max_width = 500});
  CHECK(std::ranges::binary_search(layout.missing, U'中'));
  CHECK_FALSE(std::ranges::binary_search(layout.missing, U'Ж'));
}

TEST_CASE("mixed directions are ordered as they are read") {
  CHECK(order_of(set("ab אב cd").lines[0]) == Indexes{0, 1, 2, 5, 3, 7, 8, 9});
  CHECK(order_of(set("אב 12 גד").lines[0]) == Indexes{10, 8, 7, 5, 6, 4, 2, 0});
  const TextLayout wrapped = set("אב גד", {.max_width = 80});
  CHECK(order_of(wrapped.lines.at(0)) == Indexes{2, 0});
  CHECK(ids_of(set("(א)")).front() == ids_of(set("(")).front());
}

TEST_CASE("Arabic letters take their joined forms") {
  // Final, medial and initial beh, which the font also has as characters of their own.
  CHECK(ids_of(set("ببب")) == ids_of(set("\ufe91\ufe92\ufe90")));
}

TEST_CASE("letter spacing goes between letters but not between joined ones") {
  const TextStyle spaced{.size = 2048, .letter_spacing = 100};
  CHECK(set("HHH", spaced).size.x == 3 * font_h + 200);
  CHECK(ids_of(set("fi", spaced)).size() == 2);
  CHECK(set("سلام", spaced).size.x == set("سلام").size.x);
  CHECK(set("سلام سلام", spaced).size.x == set("سلام سلام").size.x + 100);
}

TEST_CASE("each cluster takes the first font that has it") {
  const auto fonts = noto_fonts({}, {devanagari});
  const TextLayout layout = set("aकिb", {}, *fonts);
  const auto& glyphs = layout.lines[0].glyphs;
  REQUIRE(glyphs.size() == 4);
  CHECK(Indexes{glyphs[0].font, glyphs[1].font, glyphs[2].font, glyphs[3].font} ==
        Indexes{0, 1, 1, 0});
  CHECK(glyphs[2].id == ids_of(set("क", {}, *fonts))[0]);  // the vowel sign has moved before it
  CHECK(ids_of(set("क्ष", {}, *fonts)).size() == 1);
  CHECK(layout.missing.empty());
}

TEST_CASE("characters that no font has are listed") {
  CHECK(set("a中क\u200d中\ufe0f").missing == std::vector<char32_t>{U'क', U'中'});
}

TEST_CASE("a style's font comes first and is made bold unless it already is") {
  const std::string regular = "NotoSans-Regular.ttf";
  const std::string bold = "NotoSans-Bold.ttf";
  const auto fonts = noto_fonts({regular, bold, "NotoSans-Regular.ttf"}, {});
  const auto width = [&](const std::string& font, bool is_bold) {
    return set("HH", {.font = font, .size = 240, .bold = is_bold}, *fonts).size.x;
  };
  CHECK(width(regular, false) != width("", false));
  CHECK(width(regular, true) == Approx(width(regular, false) + 20));
  CHECK(width(bold, true) == width(bold, false));
  CHECK(set("ب", {.font = regular}, *fonts).missing.empty());
}

TEST_CASE("a file that is not a usable font is named") {
  const std::string real = read_text("/usr/share/fonts/truetype/noto/" + devanagari);
  const auto [content, reason] = GENERATE_REF(table<std::string, std::string>(
      {{"", "not a TrueType"}, {"wOF2....", "WOFF"}, {real.substr(0, 5000), "font"}}));
  MemoryFiles files;
  files.put("a.ttf", content);
  const std::vector<std::string> paths{"a.ttf"};
  const auto fonts = load_fonts(files, {}, paths);
  REQUIRE_FALSE(fonts);
  CHECK(fonts.error().file == "a.ttf");
  CHECK_THAT(fonts.error().message, has_text(reason));
  CHECK(load_fonts(MemoryFiles(), paths, {}).error().code == ErrorCode::not_found);
}

}  // namespace flipbook::test
