#include "player/text/raster.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

using namespace core;

// In the built-in font, "I" is a rectangle of 202 by 1493 of the em's 2048 units.
constexpr double stem_width = 202.0 / 2048;
constexpr double stem_height = 1493.0 / 2048;

TextRaster raster_of(std::string_view text, const TextStyle& style, double scale = 1) {
  return {std::make_shared<TextLayout>(lay_out_text(text, "en", style, FontSet(), {9000, 9000})),
          style,
          {scale, scale},
          false};
}

Image paint_box(TextRaster& raster, const Box& box) {
  Image image({static_cast<int>(box.right - box.left), static_cast<int>(box.bottom - box.top)});
  std::ranges::fill(image.bytes(), 0);
  raster.paint(std::llround(box.left), std::llround(box.top), image);
  return image;
}

// The amount of one premultiplied channel, its centre and its spread along x.
struct Blot {
  double area = 0;
  Vec2 centre;
  double variance = 0;
};

Blot measure(TextRaster&& raster, int channel, double margin = 0) {
  const Box box = raster.ink().grown(margin);
  const Image image = paint_box(raster, box);
  double area = 0, x_sum = 0, y_sum = 0, xx_sum = 0;
  for (int y = 0; y < image.size().height; ++y) {
    const std::uint8_t* pixel = image.row(y);
    for (int x = 0; x < image.size().width; ++x, pixel += 4) {
      const double weight = pixel[channel] * pixel[3] / 65025.0;
      area += weight;
      x_sum += weight * (box.left + x);
      y_sum += weight * (box.top + y);
      xx_sum += weight * (box.left + x) * (box.left + x);
    }
  }
  return {area, {x_sum / area, y_sum / area}, xx_sum / area - std::pow(x_sum / area, 2)};
}

constexpr Color pure_red{255, 0, 0};
constexpr Color pure_green{0, 255, 0};

}  // namespace

TEST_CASE("ink covers the letter's own area at any scale") {
  const double scale = GENERATE(0.37, 1.0, 9.0);
  CHECK(measure(raster_of("I", {.size = 100}, scale), 0).area ==
        Approx(stem_width * stem_height * 1e4 * scale * scale).epsilon(0.01));
}

TEST_CASE("an outline lies outside the letter with round corners") {
  const TextStyle hollow{
      .size = 200, .color = transparent, .outline_width = 8, .outline_color = pure_red};
  CHECK(measure(raster_of("I", hollow), 0).area ==
        Approx(2 * 200 * (stem_width + stem_height) * 8 + std::numbers::pi * 64).epsilon(0.005));
}

TEST_CASE("a thick outline closes the eyes of letters without a hole") {
  TextRaster raster = raster_of(GENERATE("e", "8", "%", "ä"), {.size = 40, .outline_width = 14});
  const Image image = paint_box(raster, raster.ink());
  for (int y = image.size().height / 3; y < image.size().height * 2 / 3; ++y) {
    for (int x = image.size().width / 3; x < image.size().width * 2 / 3; ++x) {
      if (image.row(y)[4 * x + 3] != 255) FAIL("a hole at " << x << ", " << y);
    }
  }
  CHECK(image.row(0)[3] == 0);
}

TEST_CASE("a shadow is the letter moved and blurred by half its blur") {
  const double blur = GENERATE(0, 4, 20);
  const TextStyle style{
      .size = 200, .color = pure_red, .shadow = TextShadow{90, -7, blur, pure_green}};
  const Blot letter = measure(raster_of("I", style), 0);
  const Blot shadow = measure(raster_of("I", style), 1);
  CHECK(shadow.area == Approx(letter.area).epsilon(0.01));
  CHECK(shadow.centre.x - letter.centre.x == Approx(90).margin(0.1));
  CHECK(shadow.centre.y - letter.centre.y == Approx(-7).margin(0.1));
  CHECK(shadow.variance - letter.variance == Approx(blur * blur / 4).epsilon(0.06).margin(0.1));
}

TEST_CASE("tiles hold the same pixels as the whole and no ink lies outside it") {
  const TextStyle style{.size = 40,
                        .bold = true,
                        .italic = true,
                        .underline = true,
                        .outline_width = 3,
                        .shadow = TextShadow{5, -9, GENERATE(0.0, 3.0, 17.0), pure_green},
                        .line_height = 0.7};
  const char* text = "jǺf سلام\n𝖠ỹ&f";
  TextRaster raster = raster_of(text, style, 1.3);
  const Box ink = raster.ink();
  const Image whole = paint_box(raster, ink);
  int differing_rows = 0;
  for (int y = 0; y + 23 <= whole.size().height; y += 23) {
    for (int x = 0; x + 37 <= whole.size().width; x += 37) {
      const Image tile = paint_box(raster, Box{0, 0, 37, 23}.moved({ink.left + x, ink.top + y}));
      for (int row = 0; row < 23; ++row) {
        differing_rows += std::memcmp(tile.row(row), whole.row(y + row) + 4 * x, 4 * 37UL) != 0;
      }
    }
  }
  CHECK(differing_rows == 0);
  CHECK(measure(raster_of(text, style, 1.3), 1, 30).area ==
        Approx(measure(raster_of(text, style, 1.3), 1).area).margin(1e-6).epsilon(0));
}

TEST_CASE("underline and strike run the length of the line") {
  const auto area = [](bool underline, bool strike) {
    return measure(raster_of(".    .", {.size = 204.8, .underline = underline, .strike = strike}),
                   0)
        .area;
  };
  const double rule = 6 * 65.1 * 9;  // six advances of 651 units, and a thickness of 90
  CHECK(area(true, false) - area(false, false) == Approx(rule).epsilon(0.01));
  CHECK(area(false, true) - area(false, false) == Approx(rule).epsilon(0.01));
}

}  // namespace flipbook::test
