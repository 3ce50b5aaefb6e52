// Weights, and glyphs that are hard or impossible to draw.
#include "player/text/font.hpp"

#include <future>
#include <numbers>

#include "tests/player/text/specimen.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {

using namespace core;

TEST_CASE("a variable font is drawn at 400, at 700 when bold, or at the style's weight") {
  const FontSet fonts = fonts_with(font_file(thin_cff2_font()));
  const auto stem = [&](TextStyle style) {
    style.font = "font";
    style.size = 1000;
    const Specimen specimen("l", style, fonts);
    CHECK(specimen.layout->size.x == 1000);  // a made bold would be wider
    return Approx(specimen.area() / 700).margin(1.01);
  };
  CHECK(110 == stem({}));
  CHECK(200 == stem({.bold = true}));
  CHECK(20 == stem({.weight = 100}));
  CHECK(155 == stem({.bold = true, .weight = 550}));
  CHECK(260 == stem({.weight = 1000}));
  CHECK(20 == stem({.weight = 1}));
  CHECK(110 == stem({}));
}

TEST_CASE("a variable fallback font takes the weight too") {
  FontTables tables = thin_cff2_font();
  tables["cmap"] = truetype_font(U"一", {})["cmap"];
  const FontSet fonts = fonts_with(font_file(tables), true);
  CHECK(Specimen("一", {.size = 100}, fonts).area() == Approx(11 * 70).epsilon(0.01));
  CHECK(Specimen("一", {.size = 100, .bold = true}, fonts).area() == Approx(20 * 70).epsilon(0.01));
}

TEST_CASE("threads share a variable font at different weights") {
  const auto font = fonts_with(font_file(thin_cff2_font())).chain_for({.font = "font"}).fonts[0];
  const auto count_wrong = [&](double weight, double right) {
    int wrong = 0;
    for (int i = 0; i < 500; ++i)
      wrong += std::abs(font->glyph(1, {weight})->box.right - right) > 0.002;
    return wrong;
  };
  auto thin = std::async(std::launch::async, count_wrong, 100, 0.12);
  CHECK(count_wrong(900, 0.36) == 0);
  CHECK(thin.get() == 0);
}

TEST_CASE("a font with no weight axis is bold from a weight of 600") {
  const FontSet fonts = fonts_with(system_font("truetype/noto/NotoSans-Regular.ttf"));
  const std::string font = GENERATE("", "font");
  const auto area = [&](bool bold, std::optional<double> weight) {
    return Specimen("H", {.font = font, .bold = bold, .weight = weight}, fonts).area();
  };
  CHECK(area(true, {}) > 1.2 * area(false, {}));
  CHECK(area(false, 600) == area(true, {}));
  CHECK(area(true, 599) == area(false, {}));
  CHECK(area(false, 100) == area(false, {}));
}

TEST_CASE("a font that lists an axis and has nothing to vary is drawn as any other") {
  FontTables tables = truetype_font(U"A", {{font_rectangle(0, 0, 500, 500)}});
  tables["fvar"] = thin_cff2_font()["fvar"];
  CHECK(Specimen("A", {.font = "font", .size = 100}, fonts_with(font_file(tables))).area() ==
        Approx(2500).epsilon(0.005));
}

TEST_CASE("a damaged glyph is named, and drawn from the next font or as a box") {
  const std::vector<FontPolygon> square{font_rectangle(0, 0, 500, 500)};
  FontTables tables = truetype_font(U"A中", {square, square});
  for (const std::size_t start : {std::size_t{0}, tables["glyf"].size() / 2})
    tables["glyf"][start] = 0x70;  // far more contours than it has
  const FontSet fonts = fonts_with(font_file(tables));

  const Specimen letter("A", {.font = "font"}, fonts);
  CHECK(letter.area() == Approx(Specimen("A", {}, fonts).area()).epsilon(0.01));
  REQUIRE(letter.layout->font_faults.size() == 1);
  CHECK_THAT(describe(letter.layout->font_faults[0]),
             has_text("font: its glyph for U+0041 is damaged"));

  const Specimen ideograph("中", {.font = "font", .size = 100}, fonts);
  CHECK(ideograph.area() == Approx(40 * 70 - 30 * 60).epsilon(0.01));
  CHECK(ideograph.layout->missing == std::vector<char32_t>{U'中'});
}

TEST_CASE("a glyph with more corners than FreeType can fill at once is drawn whole") {
  std::vector<FontPolygon> dots;
  for (int i = 0; i < 40 * 40; ++i) {
    const int x = i % 40 * 20, y = i / 40 * 20;
    dots.push_back(font_rectangle(x, y, x + 4, y + 4));
  }
  const FontSet fonts = fonts_with(font_file(truetype_font(U"A", {dots})));
  // Each dot is 2 pixels wide, and its round corners take 6 points each.
  CHECK(Specimen("A", {.font = "font", .size = 500, .outline_width = 3}, fonts).area() ==
        Approx(1600 * (4 + 4 * 2 * 3 + std::numbers::pi * 9)).epsilon(0.02));
}

TEST_CASE("a part that runs against the rest of its glyph is outlined like it") {
  FontPolygon mirrored = font_rectangle(600, 0, 800, 200);
  std::ranges::reverse(mirrored);
  const FontSet fonts =
      fonts_with(font_file(truetype_font(U"A", {{font_rectangle(0, 0, 400, 400), mirrored}})));
  CHECK(Specimen("A", {.font = "font", .size = 100, .outline_width = 4}, fonts).area() ==
        Approx(40 * 40 + 20 * 20 + 4 * 60 * 4 + 2 * std::numbers::pi * 16).epsilon(0.005));
}

TEST_CASE("a font whose pictures cannot be drawn says so, and leaves no blank") {
  const auto [table_tag, format] =
      GENERATE(table<std::string, std::string>({{"COLR", "COLR v1"}, {"SVG ", "SVG"}}));
  const FontSet fonts = fonts_with(font_file(picture_font(table_tag)));
  REQUIRE(fonts.warnings().size() == 1);
  CHECK_THAT(describe(fonts.warnings()[0]), has_text("font: its colour glyphs are in " + format));
  const Specimen specimen("A😀", {.font = "font"}, fonts);
  CHECK(specimen.glyphs().at(0).font == 0);
  CHECK(specimen.glyphs().at(1).font == 1);
}

TEST_CASE("a COLR v1 glyph is named in a font that has others in version 0") {
  FontTables tables = layered_font();
  tables["COLR"][1] = 1;
  const FontSet fonts = fonts_with(font_file(tables));
  CHECK(fonts.warnings().empty());
  const Specimen specimen("\u20e3", {.font = "font"}, fonts);
  REQUIRE(specimen.layout->font_faults.size() == 1);
  CHECK_THAT(specimen.layout->font_faults[0].message, has_text("U+20E3 is in COLR v1"));
}

}  // namespace flipbook::test
