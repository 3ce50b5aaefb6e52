// Several styles within one text.
#include <algorithm>

#include "player/text/font.hpp"
#include "tests/player/text/specimen.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using Runs = std::vector<TextRun>;

// The built-in font's own units, of which 2048 make the em.
constexpr double h_advance = 1540;
constexpr double bold_h_advance = 1714;
constexpr double above_middle = (1901.0 - 483) / 2;  // of the baseline's distance to the top
constexpr Color run_red{255, 0, 0};

TextLayout set_runs(std::string_view text, const Runs& runs,
                    const TextStyle& style = {.size = 2048}, const FontSet& fonts = FontSet()) {
  return lay_out_text(text, "en", style, fonts, {1'000'000, 1000}, runs);
}

std::vector<std::tuple<std::uint32_t, double, double>> glyph_places(const TextLayout& layout) {
  std::vector<std::tuple<std::uint32_t, double, double>> places;
  for (const PlacedGlyph& glyph : layout.lines.at(0).glyphs)
    places.emplace_back(glyph.id, glyph.at.x, glyph.at.y);
  return places;
}

TextRun icon_at(std::size_t byte, Size pixels = {16, 16}) {
  return {.begin = byte, .end = byte + 3, .icon = 4, .icon_size = pixels};
}

}  // namespace

TEST_CASE("a run over the whole text paints what the same style does") {
  const FontSet fonts = fonts_with(system_font("truetype/liberation/LiberationSerif-Regular.ttf"));
  const std::string text = "Waffle سلام\nabc";
  const TextStyle plain{
      .font = "font", .size = 20, .outline_width = 1, .shadow = TextShadow{.blur = 2}};
  TextStyle styled = plain;
  styled.size = 31;
  styled.color = {255, 128, 0, 200};
  styled.bold = styled.italic = styled.underline = true;
  const Runs runs{{0, text.size(), true, true, true, styled.color, 31}};
  const Specimen by_run(text, plain, fonts, {}, runs);
  const Specimen by_style(text, styled, fonts);
  CHECK(by_run.layout->size == by_style.layout->size);
  CHECK(std::ranges::equal(by_run.image.bytes(), by_style.image.bytes()));
}

TEST_CASE("a run's font has its fallbacks and leaves the baseline where it is") {
  const FontSet fonts = fonts_with(system_font("truetype/liberation/LiberationSerif-Regular.ttf"));
  const TextLayout layout = set_runs("HHب", {{.begin = 1, .end = 4, .font = "font"}}, {}, fonts);
  std::vector<std::string> paths;
  for (const PlacedGlyph& glyph : layout.lines.at(0).glyphs)
    paths.push_back(layout.fonts[glyph.font].font->path());
  CHECK(paths == std::vector<std::string>{"", "font", ""});
  CHECK(layout.missing.empty());
  CHECK(layout.lines[0].baseline == set_runs("H", {}, {}).lines[0].baseline);
  CHECK(set_runs("H", {{.end = 1, .font = "unread"}}, {.font = "font"}, fonts).size ==
        set_runs("H", {}, {.font = "font"}, fonts).size);
}

TEST_CASE("a change of colour moves nothing and leaves no seam") {
  const FontSet fonts =
      fonts_with(system_font("truetype/noto/NotoSansDevanagari-Regular.ttf"), true);
  const std::string text = GENERATE("AVATAR", "مستقبلها", "नमस्ते क्षत्रिय", "e\u0301אב");
  Runs runs;  // that also start and end within letters
  for (std::size_t at = 2; at + 4 <= text.size(); at += 7)
    runs.push_back({.begin = at, .end = at + 4, .color = run_red});
  const Specimen plain(text, {}, fonts);
  const Specimen coloured(text, {}, fonts, {}, runs);
  CHECK(glyph_places(*coloured.layout) == glyph_places(*plain.layout));
  CHECK(coloured.area() == plain.area());
  CHECK(coloured.area(0) == plain.area(0));
  CHECK(coloured.area(1) < 0.95 * plain.area(1));
}

TEST_CASE("a colour parts a ligature only when it changes within it") {
  CHECK(set_runs("afi", {{.begin = 1, .end = 3, .color = run_red}}).lines[0].glyphs.size() == 2);
  const auto parted = set_runs("afi", {{.begin = 2, .end = 3, .color = run_red}}).lines[0].glyphs;
  REQUIRE(parted.size() == 3);
  CHECK_FALSE(parted[1].color);
  CHECK(parted[2].color == run_red);
}

TEST_CASE("Arabic letters join across a change of size") {
  const auto plain = set_runs("بيت", {}).lines[0].glyphs;
  const auto mixed = set_runs("بيت", {{.begin = 2, .end = 4, .size = 1000}}).lines[0].glyphs;
  CHECK(std::ranges::equal(plain, mixed, {}, &PlacedGlyph::id, &PlacedGlyph::id));
  CHECK(mixed.at(1).size == 1000);
}

TEST_CASE("runs take their own widths and a line the height of its largest") {
  const TextLayout layout = set_runs("HHH\nH\n\nH",
                                     {{.begin = 1, .end = 2, .bold = true},
                                      {.begin = 2, .end = 3, .size = 4096},
                                      {.begin = 6, .end = 8, .size = 1024}},
                                     {.size = 2048, .line_height = 1});
  REQUIRE(layout.lines.size() == 4);
  CHECK(layout.size == Vec2{3 * h_advance + bold_h_advance, 4096 + 2048 + 1024 + 1024});
  CHECK(layout.lines[0].baseline == 2048 + 2 * above_middle);
  CHECK(layout.lines[1].baseline == 4096 + 1024 + above_middle);
  CHECK(layout.lines[3].left == (layout.size.x - h_advance / 2) / 2);
  for (const PlacedGlyph& glyph : layout.lines[0].glyphs) CHECK(glyph.at.y == 0);
}

TEST_CASE("a line wraps by the widths of its runs and not at their edges") {
  const TextStyle narrow{.size = 2048, .max_width = 5 * h_advance};
  CHECK(set_runs("H HHH", {}, narrow).lines.size() == 1);
  const TextLayout layout = set_runs("H HHH", {{.begin = 4, .end = 5, .size = 4096}}, narrow);
  REQUIRE(layout.lines.size() == 2);
  CHECK(layout.lines[1].width == 4 * h_advance);
}

TEST_CASE("an underline lies under its own letters in their colour") {
  const Runs runs{{.begin = 1, .end = 2, .underline = true, .color = run_red}};
  const Specimen specimen("HHH", {.size = 100}, FontSet(), {}, runs);
  const double letter = 100 * h_advance / 2048;
  CHECK(specimen.above_baseline(letter - 2, -10).a == 0);
  CHECK(specimen.above_baseline(letter + 2, -10) == run_red);
  CHECK(specimen.above_baseline(2 * letter - 2, -10) == run_red);
  CHECK(specimen.above_baseline(2 * letter + 2, -10).a == 0);
}

TEST_CASE("an icon is an em tall in its own proportions and level with the capitals") {
  const TextLayout layout = set_runs("H\ufffcH", {icon_at(1, {30, 10})});
  const TextLine& line = layout.lines.at(0);
  const Box box = line.icons.at(0).box;
  CHECK(line.icons[0].sequence == 4);
  CHECK(box.bottom - box.top == Approx(2048));
  CHECK(box.right - box.left == Approx(3 * 2048));
  CHECK((box.top + box.bottom) / 2 == Approx(-1493 / 2.0).margin(20));
  CHECK(box.left - h_advance == Approx(line.glyphs.at(1).at.x - box.right));
  CHECK(layout.missing.empty());
}

TEST_CASE("an icon wraps as a word does and follows the direction of its line") {
  const TextLayout wrapped =
      set_runs("HH \ufffc\ufffc.", {icon_at(3), icon_at(6)}, {.size = 2048, .max_width = 7500});
  REQUIRE(wrapped.lines.size() == 2);
  CHECK(wrapped.lines[1].icons.size() == 2);

  CHECK(set_runs("\u200f\ufffc", {icon_at(3)}).lines.at(0).icons.size() == 1);
  const TextLine leftward = set_runs("אב \ufffc", {icon_at(5)}).lines.at(0);
  CHECK(leftward.icons.at(0).box.right < leftward.glyphs.at(0).at.x);
}

TEST_CASE("a bold run needs the bold font of a player that fetches it") {
  const FontSet fonts = FontSet().with(BuiltInFont::bold, std::make_shared<Font>(ByteView()));
  CHECK_FALSE(fonts.lacks({}, "ab", Runs{{.begin = 1, .end = 2, .italic = true}}));
  CHECK(fonts.lacks({}, "ab", Runs{{.begin = 1, .end = 2, .bold = true}}) == BuiltInFont::bold);
  CHECK_FALSE(fonts.lacks({.bold = true}, "\ufffc", Runs{icon_at(0)}));
}

}  // namespace flipbook::test
