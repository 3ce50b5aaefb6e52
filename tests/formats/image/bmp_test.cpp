#include <cmath>

#include "formats/image/raster.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

struct Bmp {
  int bits = 24;
  int header_bytes = 40;
  int compression = 0;
  Size size{7, 5};  // a negative height is top-down
  Bytes more;       // what follows the first 40 bytes: masks, and then the colour space
  int colours = 0;
  Bytes pixels;  // noise, if there are none

  Bytes palette() const {
    Bytes entries;
    for (int i = 0; bits > 0 && bits <= 8 && i < (colours ? colours : 1 << bits); ++i) {
      entries = joined({entries, noise(3, i), Bytes(header_bytes == 12 ? 0 : 1)});
    }
    return entries;
  }

  Bytes file() const {
    const Bytes data =
        pixels.empty() ? noise((size.width * bits + 31) / 32 * 4 * std::abs(size.height)) : pixels;
    Bytes header = joined(
        {little(4, {header_bytes}), little(header_bytes == 12 ? 2 : 4, {size.width, size.height}),
         little(2, {1, bits}), little(4, {compression, std::ssize(data), 0, 0, colours, 0}), more});
    if (header_bytes != 40) header.resize(header_bytes);
    const std::int64_t start = 14 + std::ssize(header) + std::ssize(palette());
    return joined(
        {letters("BM"), little(4, {start + std::ssize(data), 0, start}), header, palette(), data});
  }
};

Bytes bmp_colour_space(std::string_view reversed_name, const Bytes& rest) {
  return joined({Bytes(16), letters(reversed_name), rest});
}

}  // namespace

TEST_CASE("a BMP of every depth loads as ImageMagick loads it under every header") {
  for (const int bits : {1, 4, 8, 16, 24}) {
    CAPTURE(bits);
    const Bytes file = Bmp{bits}.file();
    const Loaded loaded = load(file);
    CHECK(distance(loaded.rgba, by_magick("bmp", file)) <= (bits == 16 ? 1 : 0));
    for (const int header_bytes : {12, 16, 52, 56, 64, 108, 124}) {
      CAPTURE(header_bytes);
      CHECK(load(Bmp{bits, header_bytes}.file()).rgba == loaded.rgba);
    }
    const Bytes top_down = Bmp{.bits = bits, .size = {7, -5}}.file();
    CHECK(load(top_down).pixel(3, 0) == loaded.pixel(3, 4));
    CHECK(load(top_down).pixel(6, 3) == loaded.pixel(6, 1));
  }
}

TEST_CASE("a BMP may have two bits a pixel and a short palette") {
  const Bmp bmp{.bits = 2, .size = {4, 1}, .colours = 3, .pixels = {0b10'00'01'11, 0, 0, 0}};
  const auto entry = [&](int i) {
    const Bytes bgr = noise(3, i);
    return Rgba{bgr[2], bgr[1], bgr[0], 255};
  };
  const Loaded loaded = load(bmp.file());
  CHECK(loaded.pixel(0) == entry(2));
  CHECK(loaded.pixel(1) == entry(0));
  CHECK(loaded.pixel(2) == entry(1));
  CHECK(loaded.pixel(3) == Rgba{0, 0, 0, 255});
}

TEST_CASE("a BMP's bit fields are scaled from any width and place") {
  using Masks = std::array<std::int64_t, 4>;
  for (const Masks masks :
       {Masks{0xf800, 0x7e0, 0x1f, 0}, Masks{0x7c00, 0x3e0, 0x1f, 0x8000},
        Masks{0xf00, 0xf0, 0xf, 0xf000}, Masks{0x30, 0xe, 0x1, 0},
        Masks{0xff000000, 0xff0000, 0xff00, 0xff}, Masks{0xff0000, 0xff00, 0xff, 0},
        Masks{0x3ff00000, 0xffc00, 0x3ff, 0xc0000000}, Masks{0xffe00000, 0x1ffc00, 0x3ff, 0}}) {
    const int bytes = masks[0] > 0xffff ? 4 : 2;
    const Bytes pixels = noise(64 * bytes), three = little(4, {masks[0], masks[1], masks[2]});
    const Bytes four = joined({three, little(4, {masks[3]})});
    Bytes expected;
    for (int x = 0; x < 64; ++x) {
      std::int64_t pixel = 0;
      for (int i = 0; i < bytes; ++i) pixel |= std::int64_t{pixels[x * bytes + i]} << 8 * i;
      for (const std::int64_t mask : masks) {
        expected.push_back(
            std::uint8_t(mask ? std::lround(255 * double(pixel & mask) / double(mask)) : 255));
      }
    }
    for (const int header_bytes : {40, 56, 108, 124}) {
      CAPTURE(masks, header_bytes);
      const bool after = header_bytes == 40;
      const Bmp bmp{8 * bytes,
                    header_bytes,
                    after && masks[3] ? 6 : 3,
                    {64, 1},
                    after && !masks[3] ? three : four,
                    0,
                    pixels};
      CHECK(distance(load(bmp.file()).rgba, expected) == 0);
    }
  }
}

TEST_CASE("the spare byte of a 32-bit BMP is alpha unless it is always 0") {
  const Bytes noisy = Bmp{32}.file();
  CHECK(distance(load(noisy).rgba, by_ffmpeg("bmp", noisy)) == 0);
  Bmp unused{.bits = 32, .size = {1, 1}, .pixels = {1, 2, 3, 0}};
  CHECK(load(unused.file()).pixel() == Rgba{3, 2, 1, 255});
  // The last frame of a fade.
  unused.header_bytes = 124;
  unused.compression = 3;
  unused.more = little(4, {0xff0000, 0xff00, 0xff, 0xff000000});
  CHECK(load(unused.file()).pixel() == Rgba{3, 2, 1, 0});
}

TEST_CASE("a BMP's runs and jumps load as FFmpeg loads them") {
  const int bits = GENERATE(4, 8);
  const Bytes literal =
      bits == 8 ? Bytes{0, 5, 1, 2, 3, 4, 5, 0} : Bytes{0, 5, 0x12, 0x34, 0x50, 0};
  const Bytes runs = joined({{3, 0x9a},
                             literal,
                             {0, 0},
                             {2, 0x17, 0, 2, 3, 1, 3, 0x42, 0, 0},
                             {8, 0xe5, 0, 0},
                             {1, 0x60, 0, 1}});
  const Bytes file =
      Bmp{.bits = bits, .compression = bits == 8 ? 1 : 2, .size = {8, 6}, .pixels = runs}.file();
  CHECK(distance(load(file).rgba, by_ffmpeg("bmp", file)) == 0);
  for (std::size_t missing = 1; missing <= runs.size(); ++missing) {
    CHECK_THAT(refusal(ByteView(file).first(file.size() - missing)), has_text("cut short"));
  }
}

TEST_CASE("OS/2's runs of 24 bits load") {
  const Bytes runs{2, 1, 2, 3, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 1, 13, 14, 15, 0, 1};
  CHECK(load(Bmp{24, 64, 4, {6, 1}, {}, 0, runs}.file()).rgba ==
        Bytes{3, 2, 1, 255, 3,  2,  1,  255, 6,  5,  4,  255,
              9, 8, 7, 255, 12, 11, 10, 255, 15, 14, 13, 255});
}

TEST_CASE("the BMPs that ImageMagick writes load as it loads them") {
  for (const std::string how : {"bmp2:-", "bmp3:-", "bmp:-", "-colors 200 -compress RLE bmp3:-",
                                "-monochrome bmp:-", "-alpha set -channel A -fx i/w bmp:-"}) {
    CAPTURE(how);
    const Bytes file = output_of("convert rose: -crop 69x46+0+0 " + how);
    CHECK(distance(load(file).rgba, by_magick("bmp", file)) == 0);
  }
}

TEST_CASE("a BMP's colour space is applied") {
  const auto green_in = [](const Bytes& space, const Bytes& profile = {}) {
    return load(joined({Bmp{24, 124, 0, {1, 1}, space, 0, {80, 160, 60, 0}}.file(), profile}));
  };
  const Rgba adobe{0, 161, 73, 255}, stored{60, 160, 80, 255};
  const Bytes profile = adobe_rgb_profile();
  const Bytes place = joined({Bytes(52), little(4, {128, std::ssize(profile)})});
  CHECK(green_in(bmp_colour_space("DEBM", place), profile).pixel() == adobe);
  CHECK(green_in(bmp_colour_space("BGRs", {})).pixel() == stored);
  for (const std::string_view name : {"DEBM", "KNIL"}) {
    CHECK(green_in(bmp_colour_space(name, place)).pixel() == stored);
    CHECK_THAT(green_in(bmp_colour_space(name, place)).flaws, has_text("passed over"));
  }

  // Adobe RGB's corners, as xyz and as XYZ.
  for (const std::array<double, 9>& corners :
       {std::array{0.64, 0.33, 0.03, 0.21, 0.71, 0.08, 0.15, 0.06, 0.79},
        std::array{0.5767, 0.2973, 0.027, 0.1856, 0.6274, 0.0707, 0.1882, 0.0753, 0.9913}}) {
    Bytes space(20);
    for (const double value : corners)
      space = joined({space, little(4, {std::lround(value * (1 << 30))})});
    CHECK(green_in(joined({space, little(4, {144'128, 144'128, 144'128})})).pixel() == adobe);
  }
}

TEST_CASE("a BMP may hold a PNG or a JPEG") {
  for (const auto& [format, compression] : {std::pair{"jpeg:-", 4}, std::pair{"png:-", 5}}) {
    const Bytes inner = output_of(std::string("convert rose: ") + format);
    const Bmp bmp{.bits = 0, .compression = compression, .size = {70, 46}, .pixels = inner};
    CHECK(load(bmp.file()).rgba == load(inner).rgba);
  }
}

TEST_CASE("a BMP that cannot be read says why and gets no memory") {
  CHECK_THAT(refusal(Bmp{64}.file()), has_text("64 bits"));
  CHECK_THAT(refusal(Bmp{1, 64, 3}.file()), has_text("fax"));
  CHECK_THAT(refusal(Bmp{.bits = 16, .compression = 3, .more = little(4, {5, 2, 8})}.file()),
             has_text("scattered"));
  for (const int compression : {0, 1}) {
    Raster raster;
    const Bmp huge{
        .bits = 8, .compression = compression, .size = {16'384, 16'384}, .pixels = {9, 9}};
    CHECK_FALSE(ImageReader().decode_raster(huge.file(), "", raster));
    CHECK(raster.samples.empty());
  }
}
