#include <cmath>

#include "formats/image/raster.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

struct Tga {
  int type = 2;
  int bits = 24;
  int descriptor = 0;
  Size size{7, 6};
  Bytes pixels;  // noise, if there are none
  int entry_bits = 0;
  int first_entry = 0;
  Bytes map;

  // Runs and literals take turns, and neither minds the end of a row.
  Bytes noisy_pixels() const {
    const int bytes = (bits + 7) / 8, count = size.width * size.height;
    if (type < 8) return noise(bytes * count);
    Bytes packets;
    for (int done = 0; done < count; done += 3) {
      const bool run = done % 2;
      packets = joined({packets, big(1, {run ? 0x82 : 2}), noise(run ? bytes : 3 * bytes, done)});
    }
    return packets;
  }

  Bytes file() const {
    const std::int64_t entries = entry_bits ? std::ssize(map) / ((entry_bits + 7) / 8) : 0;
    return joined({little(1, {3, entry_bits > 0, type}), little(2, {first_entry, entries}),
                   little(1, {entry_bits}), little(2, {0, 0, size.width, size.height}),
                   little(1, {bits, descriptor}), letters("id!"), map,
                   pixels.empty() ? noisy_pixels() : pixels});
  }
};

Bytes with_extension(const Bytes& file, int attributes, std::pair<int, int> gamma = {0, 0}) {
  return joined({file, little(2, {495}), Bytes(476), little(2, {gamma.first, gamma.second}),
                 Bytes(12), little(1, {attributes}), little(4, {std::ssize(file), 0}),
                 letters("TRUEVISION-XFILE."), Bytes(1)});
}

}  // namespace

TEST_CASE("every type and depth of TGA loads as FFmpeg loads it") {
  const int packed = GENERATE(0, 8);
  std::vector<Tga> kinds{
      {2 + packed, 15}, {2 + packed, 16}, {2 + packed, 24}, {2 + packed, 32, 8}, {3 + packed, 8}};
  for (const int bits : {15, 24, 32}) {
    kinds.push_back({.type = 1 + packed,
                     .bits = 8,
                     .entry_bits = bits,
                     .map = noise(256 * ((bits + 7) / 8), 5)});
  }
  for (const Tga& tga : kinds) {
    CAPTURE(tga.type, tga.bits, tga.entry_bits);
    const Bytes file = tga.file();
    const bool five_bits = tga.bits == 15 || tga.bits == 16 || tga.entry_bits == 15;
    CHECK(distance(load(file).rgba, by_ffmpeg("targa", file)) <= (five_bits ? 1 : 0));
    CHECK_THAT(refusal(ByteView(file).first(file.size() - 1)), has_text("cut short"));
  }
}

TEST_CASE("a TGA of one bit a pixel is black and white") {
  const Loaded loaded = load(Tga{3, 1, 0x20, {9, 2}, {0x40, 0x80, 0x01, 0x00}}.file());
  std::string text;
  for (int i = 0; i < 18; ++i) text += loaded.pixel(i % 9, i / 9)[1] == 255 ? '#' : '.';
  CHECK(text == ".#......#.......#.");
}

TEST_CASE("a TGA starts at any corner and may be interleaved") {
  const auto reds = [](int descriptor, Size size) {
    const Loaded loaded = load(Tga{3, 8, descriptor, size, {0, 1, 2, 3, 4, 5}}.file());
    std::string text;
    for (int i = 0; i < 6; ++i) text += std::to_string(loaded.rgba[4 * i]);
    return text;
  };
  CHECK(reds(0x00, {3, 2}) == "345012");
  CHECK(reds(0x10, {3, 2}) == "543210");
  CHECK(reds(0x20, {3, 2}) == "012345");
  CHECK(reds(0x30, {3, 2}) == "210543");
  CHECK(reds(0x60, {1, 6}) == "031425");
  CHECK(reds(0xa0, {1, 6}) == "024513");
}

TEST_CASE("a TGA's map may start at any entry and may go unused") {
  Tga tga{1, 16, 0, {2, 1}, little(2, {301, 300}), 24, 300, {1, 2, 3, 4, 5, 6}};
  CHECK(load(tga.file()).rgba == Bytes{6, 5, 4, 255, 3, 2, 1, 255});
  for (const int entry : {299, 302}) {
    tga.pixels = little(2, {300, entry});
    CHECK_THAT(refusal(tga.file()), has_text("not in its colour map"));
  }
  CHECK(load(Tga{2, 24, 0, {1, 1}, {7, 8, 9}, 15, 0, noise(10)}.file()).pixel() ==
        Rgba{9, 8, 7, 255});
}

TEST_CASE("a TGA's attribute bits are alpha when it says so or when they are used") {
  const auto alphas = [](int type, int bits, int declared, const Bytes& pixels) {
    const Loaded loaded = load(Tga{type, bits, declared, {2, 1}, pixels}.file());
    return std::vector{loaded.pixel(0)[3], loaded.pixel(1)[3]};
  };
  CHECK(alphas(2, 32, 0, {1, 2, 3, 0, 4, 5, 6, 0}) == std::vector{255, 255});
  CHECK(alphas(2, 32, 0, {1, 2, 3, 0, 4, 5, 6, 9}) == std::vector{0, 9});
  CHECK(alphas(2, 32, 8, {1, 2, 3, 0, 4, 5, 6, 0}) == std::vector{0, 0});
  CHECK(alphas(2, 16, 1, little(2, {0x8123, 0x0123})) == std::vector{255, 0});
  CHECK(alphas(2, 16, 0, little(2, {0x8123, 0x0123})) == std::vector{255, 255});
  CHECK(alphas(2, 16, 1, little(2, {0x0123, 0x0123})) == std::vector{255, 255});
  CHECK(alphas(2, 16, 1, little(2, {0, 0})) == std::vector{0, 0});
  CHECK(load(Tga{3, 16, 8, {1, 1}, {50, 99}}.file()).pixel() == Rgba{50, 50, 50, 99});
}

TEST_CASE("a TGA's extension area says what its alpha is") {
  const Bytes file = Tga{2, 32, 8, {1, 1}, {128, 64, 0, 128}}.file();
  CHECK(load(with_extension(file, 0)).pixel() == Rgba{0, 64, 128, 255});
  CHECK(load(with_extension(file, 1)).pixel() == Rgba{0, 64, 128, 255});
  CHECK(load(with_extension(file, 2)).pixel() == Rgba{0, 64, 128, 128});
  CHECK(load(with_extension(file, 3)).pixel() == Rgba{0, 64, 128, 128});
  CHECK(load(with_extension(file, 4)).pixel() == Rgba{0, 128, 255, 128});
}

TEST_CASE("a TGA's gamma is applied unless it is 1 or 2.2") {
  const auto grey_at = [](std::pair<int, int> gamma) {
    return load(with_extension(Tga{3, 8, 0, {1, 1}, {20}}.file(), 0, gamma)).pixel()[0];
  };
  CHECK(grey_at({18, 10}) == std::lround(srgb_level(std::pow(20 / 255.0, 1.8))));
  CHECK(grey_at({22, 10}) == 20);
  CHECK(grey_at({1, 1}) == 20);
  CHECK(grey_at({18, 0}) == 20);
}

TEST_CASE("a small TGA that claims a huge picture gets no memory for it") {
  Raster raster;
  const Tga huge{GENERATE(2, 10), 24, 0, {16'384, 16'384}, Bytes(400, 0xff)};
  CHECK_FALSE(ImageReader().decode_raster(huge.file(), "", raster));
  CHECK(raster.samples.empty());
}
