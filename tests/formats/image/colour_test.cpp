// Colour spaces, mostly by way of PNG, and the rest of what a Developer does.
#include <cmath>
#include <cstring>

#include "formats/image/developer.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

Bytes gama(int value) {
  return chunk("gAMA", big(4, {value}));
}

Bytes chrm(int green_x, int green_y) {
  return chunk("cHRM", big(4, {31'270, 32'900, 64'000, 33'000, green_x, green_y, 15'000, 6'000}));
}

Bytes iccp(const Bytes& profile) {
  return chunk("iCCP", joined({letters("name"), Bytes(2), deflated(profile)}));
}

Bytes cicp(int primaries, int transfer, int full_range = 1) {
  return chunk("cICP", big(1, {primaries, transfer, 0, full_range}));
}

Bytes one_row_png(PngKind kind, int width, const Bytes& samples, const Bytes& chunks) {
  return png_of({width, 1}, kind,
                joined({chunks, chunk("IDAT", deflated(joined({{0}, samples})))}));
}

Bytes green_png(const Bytes& chunks) {
  return one_row_png({6}, 1, {60, 160, 80, 77}, chunks);
}

// Every level of grey, stored as `kind`.
Bytes ramp_png(PngKind kind, const Bytes& chunks) {
  Bytes samples, palette;
  for (int level = 0; level < 256; ++level) {
    const auto byte = static_cast<std::uint8_t>(level);
    samples.insert(samples.end(), (kind.type == 2 ? 3 : 1) * kind.depth / 8, byte);
    palette.insert(palette.end(), 3, byte);
  }
  return one_row_png(kind, 256, samples,
                     joined({chunks, kind.type == 3 ? chunk("PLTE", palette) : Bytes()}));
}

void check_ramp(const Loaded& loaded, double gamma) {
  double worst = 0;
  for (int i = 0; i < 4 * 256; ++i) {
    const int level = i / 4;
    const double expected = i % 4 == 3 ? 255 : srgb_level(std::pow(level / 255.0, gamma));
    worst = std::max(worst, std::abs(loaded.rgba[i] - expected));
  }
  CHECK(worst < 1);
}

// The green above as Adobe RGB, by the published matrix from that to sRGB.
constexpr Rgba adobe_green{0, 161, 73, 77};
constexpr Rgba stored_green{60, 160, 80, 77};

}  // namespace

TEST_CASE("gAMA is applied to every level at every depth") {
  const PngKind kind =
      GENERATE(PngKind{0, 8}, PngKind{0, 16}, PngKind{2, 8}, PngKind{2, 16}, PngKind{3, 8});
  for (const int value : {100'000, 55'556, 50'000, 35'000}) {
    CAPTURE(kind.type, kind.depth, value);
    check_ramp(load(ramp_png(kind, gama(value))), 100'000.0 / value);
  }
}

TEST_CASE("no way of saying sRGB changes a pixel") {
  const Bytes samples = noise(3 * 4096);
  const Bytes plain = load(one_row_png({}, 4096, samples, {})).rgba;
  for (const Bytes& chunks :
       {gama(45'455), gama(45'454), gama(45'000), gama(0), chrm(30'000, 60'000),
        joined({gama(45'455), chrm(29'999, 60'001)}), chunk("sRGB", Bytes{0}), iccp(srgb_profile()),
        cicp(1, 13), cicp(1, 1), cicp(6, 6), cicp(2, 2)}) {
    const Loaded loaded = load(one_row_png({}, 4096, samples, chunks));
    CHECK(distance(loaded.rgba, plain) == 0);
    CHECK(loaded.flaws.empty());
  }
}

TEST_CASE("primaries are applied and alpha is left alone") {
  CHECK(load(green_png(iccp(adobe_rgb_profile()))).pixel() == adobe_green);
  CHECK(load(green_png(joined({gama(45'471), chrm(21'000, 71'000)}))).pixel() == adobe_green);

  // Display P3 to sRGB, in linear light.
  const auto light = [](int level) { return std::pow((level / 255.0 + 0.055) / 1.055, 2.4); };
  const double r = light(200), g = light(100), b = light(80);
  const Rgba p3 = load(one_row_png({}, 1, {200, 100, 80}, cicp(12, 13))).pixel();
  CHECK(p3[0] == Approx(srgb_level(1.2249 * r - 0.2249 * g)).margin(1));
  CHECK(p3[1] == Approx(srgb_level(-0.0421 * r + 1.0421 * g)).margin(1));
  CHECK(p3[2] == Approx(srgb_level(-0.0196 * r - 0.0786 * g + 1.0983 * b)).margin(1));
}

TEST_CASE("a PNG's colour chunks count in the order of its specification") {
  const Bytes adobe = iccp(adobe_rgb_profile()), srgb = chunk("sRGB", Bytes{0});
  CHECK(load(green_png(joined({gama(100'000), srgb}))).pixel() == stored_green);
  CHECK(load(green_png(joined({gama(100'000), srgb, adobe}))).pixel() == adobe_green);
  CHECK(load(green_png(joined({adobe, cicp(1, 13)}))).pixel() == stored_green);
}

TEST_CASE("a grey profile and the curves of cICP are applied") {
  check_ramp(load(ramp_png({0, 8}, iccp(linear_grey_profile()))), 1);
  check_ramp(load(ramp_png({0, 16}, cicp(1, 8))), 1);
  check_ramp(load(ramp_png({2, 8}, cicp(9, 5))), 2.8);
  // This curve starts at a hundredth of white, which is its black.
  const double light = (std::pow(100, 128 / 255.0) - 1) / 99;
  CHECK(load(ramp_png({0, 8}, cicp(1, 9))).pixel(128)[0] == Approx(srgb_level(light)).margin(1));
  CHECK(load(one_row_png({6}, 1, {16, 235, 89, 16}, cicp(1, 1, 0))).pixel() ==
        Rgba{0, 255, 85, 16});
}

TEST_CASE("HDR keeps its values and is a flaw, unless there is a profile to fall back on") {
  for (const int transfer : {16, 18}) {
    const Loaded loaded = load(green_png(cicp(9, transfer)));
    CHECK(loaded.pixel() == stored_green);
    CHECK_THAT(loaded.flaws, has_text("HDR"));
  }
  CHECK(load(green_png(joined({cicp(9, 16), iccp(adobe_rgb_profile())}))).pixel() == adobe_green);
}

TEST_CASE("a colour space that cannot be used is passed over and is a flaw") {
  Bytes hollow = adobe_rgb_profile();
  hollow.resize(200);
  for (const Bytes& chunks :
       {iccp(noise(300)), iccp(hollow), iccp(linear_grey_profile()), iccp(cmyk_profile()),
        chunk("iCCP", noise(40)), chunk("cHRM", Bytes(32)), gama(1), cicp(99, 13)}) {
    const Loaded loaded = load(green_png(chunks));
    CHECK(loaded.pixel() == stored_green);
    CHECK_THAT(loaded.flaws, has_text("passed over"));
  }
  check_ramp(load(ramp_png({}, joined({iccp(noise(300)), gama(100'000)}))), 1);
}

TEST_CASE("one reader follows the profiles of a mixed run of pictures") {
  ImageReader reader;
  Image image;
  for (int round = 0; round < 2; ++round) {
    for (const auto& [chunks, red] : std::vector<std::pair<Bytes, int>>{
             {iccp(adobe_rgb_profile()), 0}, {{}, 60}, {gama(100'000), 133}, {gama(1), 60}}) {
      REQUIRE_OK(reader.decode(green_png(chunks), "a", image));
      CHECK(image.row(0)[0] == red);
      CHECK(reader.flaws().empty() == (chunks != gama(1)));
    }
  }
}

TEST_CASE("premultiplied alpha is divided out with rounding") {
  Raster raster{.size = {256, 256}, .model = ColourModel::grey, .alpha = AlphaKind::premultiplied};
  Bytes expected;
  for (int alpha = 0; alpha < 256; ++alpha) {
    for (int level = 0; level < 256; ++level) {
      const long straight = alpha ? std::min(255L, std::lround(level * 255.0 / alpha)) : 0;
      for (const int sample : {level, alpha}) raster.samples.push_back(std::uint8_t(sample));
      expected.insert(expected.end(), 3, std::uint8_t(straight));
      expected.push_back(std::uint8_t(alpha));
    }
  }
  Image image;
  REQUIRE_OK(Developer().develop(raster, image));
  CHECK(distance(image.bytes(), expected) == 0);
}

TEST_CASE("alpha is divided out at full depth and before the profile") {
  Raster raster{.size = {1, 1},
                .model = ColourModel::grey,
                .alpha = AlphaKind::premultiplied,
                .sample_bytes = 2,
                .profile = linear_grey_profile()};
  raster.allocate();
  const std::array<std::uint16_t, 2> pixel{100, 400};
  std::memcpy(raster.samples.data(), pixel.data(), sizeof pixel);
  DeepImage deep;
  REQUIRE_OK(Developer().develop(raster, deep));
  CHECK(deep.row(0)[1] == Approx(257 * srgb_level(0.25)).margin(8));
  CHECK(deep.row(0)[3] == 400);
  CHECK_FALSE(deep.opaque);

  raster.size = {2, 1};
  CHECK_FALSE(Developer().develop(raster, deep));
}
