#include <cstring>
#include <numbers>
#include <sstream>

#include <hb-ot.h>

#include "player/text/font.hpp"
#include "tests/player/text/specimen.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {
namespace {

using namespace core;

FontSet noto_emoji() {
  return fonts_with(system_font("truetype/noto/NotoColorEmoji.ttf"), true);
}

// For each glyph, "c" when its font has colour and "-" when it has none. Blank ones are left out.
std::string colors_of(const TextLayout& layout) {
  std::string kinds;
  for (const TextLine& line : layout.lines) {
    for (const PlacedGlyph& glyph : line.glyphs) {
      const Font& font = *layout.fonts[glyph.font].font;
      if (!font.glyph(glyph.id, {})->box.empty()) kinds += font.has_color() ? 'c' : '-';
    }
  }
  return kinds;
}

// Unicode's own list: the sequences with this status.
std::vector<std::string> listed_emoji(const std::string& status) {
  std::vector<std::string> found;
  std::istringstream list(read_text("/usr/share/unicode/emoji/emoji-test.txt"));
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with('#') || line.find("; " + status) == std::string::npos) continue;
    std::u32string text;
    std::istringstream fields(line);
    for (std::uint32_t c = 0; fields >> std::hex >> c;) text += static_cast<char32_t>(c);
    found.push_back(utf8_of(text));
  }
  return found;
}

}  // namespace

TEST_CASE("every emoji that Unicode lists is one colour glyph, in either direction") {
  const FontSet fonts = noto_emoji();
  const std::vector<std::string> all = listed_emoji("fully-qualified");
  CHECK(all.size() > 3600);
  std::string wrong;
  for (bool hebrew = false; const std::string& emoji : all) {
    // Each twice, once on either side of a letter, so that it meets both ends of a paragraph.
    std::string text = emoji;
    text.append((hebrew = !hebrew) ? "א" : "क").append(emoji);
    const TextLayout layout =
        lay_out_text(text, "he", {.letter_spacing = 1, .max_width = 1}, fonts, {});
    if (colors_of(layout) != "c-c" || layout.lines.size() != 3 || !layout.font_faults.empty() ||
        layout.missing.size() != (hebrew ? 0 : 1))
      wrong += emoji;
  }
  CHECK(wrong == "");
}

TEST_CASE("a sign is text or emoji as Unicode and its selector say") {
  const FontSet fonts =
      GENERATE(true, false) ? noto_emoji() : fonts_with(font_file(layered_font()), true);
  const auto kinds = [&](std::string_view text, const std::string& font = "") {
    return colors_of(lay_out_text(text, "en", {.font = font}, fonts, {9000, 9000}));
  };
  CHECK(kinds("a😀b") == "-c-");
  CHECK(kinds("😀\ufe0e") == "-");
  CHECK(kinds("❤") == "-");
  CHECK(kinds("❤\ufe0f") == "c");
  CHECK(kinds("1\ufe0f\u20e31") == "c-");
  CHECK(kinds("1 ❤😀❤\ufe0e", "font") == "-cc-");
}

TEST_CASE("a bitmap emoji has its picture's colours at any size") {
  const FontSet fonts = noto_emoji();
  const Font& font = *fonts.chain_for({.font = "font"}).fonts[0];
  const ShapingFont shaper = font.shaper({});
  hb_codepoint_t id = 0;
  REQUIRE(hb_font_get_nominal_glyph(shaper.get(), U'🦊', &id));
  hb_blob_t* blob = hb_ot_color_glyph_reference_png(shaper.get(), id);
  unsigned length = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(hb_blob_get_data(blob, &length));
  Image png;
  const Status decoded = ImageReader().decode({bytes, length}, "", png);
  hb_blob_destroy(blob);
  REQUIRE_OK(decoded);

  constexpr double strike = 109;  // pixels to the em
  const double size = GENERATE(9.0, 40.0, 109.0, 500.0);
  const Specimen ours("🦊", {.size = size, .color = black}, fonts);
  for (int channel = 0; channel < 4; ++channel) {
    double sum = 0;
    for (std::size_t i = 0; i < png.bytes().size(); i += 4)
      sum += (channel == 3 ? 255 : png.bytes()[i + channel]) * png.bytes()[i + 3] / 65025.0;
    CHECK(ours.area(channel) == Approx(sum * std::pow(size / strike, 2)).epsilon(0.01));
  }
  hb_glyph_extents_t extents{};
  hb_font_get_glyph_extents(shaper.get(), id, &extents);
  const Box ink = ours.layout->lines[0].ink.scaled(font.units_per_em() / size);
  CHECK(ink.left == Approx(extents.x_bearing).margin(12));
  CHECK(ink.top == Approx(-extents.y_bearing).margin(12));
}

TEST_CASE("the outline and shadow of a bitmap emoji follow its edge") {
  const FontSet fonts = noto_emoji();
  const double size = GENERATE(30.0, 300.0);
  const double disc = Specimen("🔴", {.size = size}, fonts).area();
  const double radius = std::sqrt(disc / std::numbers::pi);
  const Specimen outlined("🔴", {.size = size, .outline_width = 6}, fonts);
  CHECK(outlined.area() == Approx(std::numbers::pi * std::pow(radius + 6, 2)).epsilon(0.015));
  const Specimen shadow("🔴", {.size = size, .color = transparent, .shadow = TextShadow{}}, fonts);
  CHECK(shadow.area() == Approx(disc).epsilon(0.01));
  CHECK(shadow.area(0) == 0);
}

TEST_CASE("colour layers are painted in order, with their own alpha and the text's") {
  const FontSet fonts = fonts_with(font_file(layered_font()), true);
  const Specimen plain("😀", {.size = 100, .color = {0, 255, 0}, .bold = true}, fonts);
  CHECK(plain.above_baseline(15, 10) == Color{255, 0, 0});
  CHECK(plain.above_baseline(70, 10) == Color{0, 0, 255, 128});
  CHECK(plain.above_baseline(30, 40) == Color{0, 255, 0});
  CHECK(plain.area() == Approx(40 * 80 * (1 + 128.0 / 255)).epsilon(0.005));
  CHECK(plain.layout->size.x == 100);

  const Specimen faint("😀", {.size = 100, .color = {0, 255, 0, 102}}, fonts);
  CHECK(faint.above_baseline(15, 10) == Color{255, 0, 0, 102});
  CHECK(faint.above_baseline(30, 40) == Color{0, 255, 0, 102});

  const Specimen outlined("😀", {.size = 100, .outline_width = 5}, fonts);
  CHECK(outlined.above_baseline(15, 10) == Color{255, 0, 0});
  CHECK(outlined.above_baseline(7, 10) == black);
  CHECK(outlined.area() == Approx(80 * 80 + 4 * 80 * 5 + std::numbers::pi * 25).epsilon(0.005));
}

TEST_CASE("an emoji is revealed whole") {
  const FontSet fonts = noto_emoji();
  const std::string family = "👩\u200d👩\u200d👧";
  const std::string text = family + "🇳🇴";
  CHECK(Specimen(text, {}, fonts, {0, 0}).area() == 0);
  CHECK(Specimen(text, {}, fonts, {0, family.size()}).area() ==
        Approx(Specimen(family, {}, fonts).area()));
}

TEST_CASE("tiles of colour glyphs hold the same pixels as the whole") {
  const FontSet fonts =
      GENERATE(true, false) ? noto_emoji() : fonts_with(font_file(layered_font()), true);
  const TextStyle style{
      .size = GENERATE(33.3, 150.0), .italic = true, .outline_width = 2, .shadow = TextShadow{}};
  const Specimen whole("f😀j", style, fonts);
  TextRaster raster(whole.layout, style, {1, 1}, false);
  int differing_rows = 0;
  Image tile({17, 13});
  for (int y = 0; y + 13 <= whole.image.size().height; y += 13) {
    for (int x = 0; x + 17 <= whole.image.size().width; x += 17) {
      if (!raster.paint(whole.left + x, whole.top + y, tile)) std::ranges::fill(tile.bytes(), 0);
      for (int row = 0; row < 13; ++row)
        differing_rows += std::memcmp(tile.row(row), whole.image.row(y + row) + 4 * x, 68) != 0;
    }
  }
  CHECK(differing_rows == 0);
}

}  // namespace flipbook::test
