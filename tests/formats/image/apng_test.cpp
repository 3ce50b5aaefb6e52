#include "formats/image/apng.hpp"

#include <cmath>

#include "formats/image/developer.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;
using namespace std::chrono_literals;

namespace {

constexpr Size stage{9, 7};

struct Patch {
  Size size = stage;
  int x = 0;
  int y = 0;
  int dispose = 0;  // 1 clears, and 2 restores
  int blend = 0;
  std::pair<int, int> delay{1, 10};
};

struct Animation {
  PngKind kind{6};
  std::vector<Patch> patches;
  bool has_poster = false;  // a default image that is no frame

  Bytes rows(std::size_t index) const {
    return noisy_png_rows(patches[index].size, kind, static_cast<unsigned>(index));
  }

  Bytes file(const Bytes& extra = {}) const {
    Bytes chunks =
        joined({extra, chunk("acTL", big(4, {std::ssize(patches), 0})), png_palette_and_key(kind)});
    const auto add = [&](const Bytes& more) { chunks = joined({chunks, more}); };
    if (has_poster) add(chunk("IDAT", noisy_png_rows(stage, kind, 99)));
    int sequence = 0;
    for (std::size_t i = 0; i < patches.size(); ++i) {
      const auto& [size, x, y, dispose, blend, delay] = patches[i];
      add(chunk("fcTL", joined({big(4, {sequence++, size.width, size.height, x, y}),
                                big(2, {delay.first, delay.second}), big(1, {dispose, blend})})));
      const Bytes data = rows(i);
      for (const Bytes& piece :
           {Bytes(data.begin(), data.begin() + 5), Bytes(data.begin() + 5, data.end())}) {
        add(i == 0 && !has_poster ? chunk("IDAT", piece)
                                  : chunk("fdAT", joined({big(4, {sequence++}), piece})));
      }
    }
    return png_of(stage, kind, chunks);
  }

  // The specification's formulas, on patches that stb_image decodes. Samples run from 0 to 1.
  std::vector<std::vector<double>> pictures() const {
    std::vector<std::vector<double>> shown;
    std::vector<double> canvas(4 * stage.width * stage.height);
    for (std::size_t i = 0; i < patches.size(); ++i) {
      const Patch& patch = patches[i];
      const auto pixels = by_stb(
          png_of(patch.size, kind, joined({png_palette_and_key(kind), chunk("IDAT", rows(i))})));
      std::vector<double>& drawn = shown.emplace_back(canvas);
      for (int p = 0; p < patch.size.width * patch.size.height; ++p) {
        const int at =
            4 * ((patch.y + p / patch.size.width) * stage.width + patch.x + p % patch.size.width);
        const double over = pixels[4 * p + 3] / 65535.0;
        const double under = patch.blend * (1 - over) * drawn[at + 3];
        for (int c = 0; c < 3 && over + under > 0; ++c) {
          drawn[at + c] =
              (over * pixels[4 * p + c] / 65535 + under * drawn[at + c]) / (over + under);
        }
        drawn[at + 3] = over + under;
        if (patch.dispose == 0) std::copy_n(&drawn[at], 4, &canvas[at]);
        if (patch.dispose == 1) std::fill_n(&canvas[at], 4, 0);
      }
    }
    return shown;
  }
};

// Each way of disposing, with each way of blending.
std::vector<Patch> every_operation() {
  std::vector<Patch> patches{{.dispose = 2, .blend = 1}, {}};
  for (int i = 0; i < 6; ++i) patches.push_back({{6, 4}, i % 4, i / 2, i % 3, i % 2});
  patches.push_back({.blend = 1});
  return patches;
}

DeepImage composed(ApngDecoder& decoder, std::size_t index) {
  Raster raster;
  DeepImage picture;
  REQUIRE_OK(decoder.compose(index, raster));
  REQUIRE_OK(Developer().develop(raster, picture));
  return picture;
}

// In 16-bit levels, and by how much each colour shows.
double error_of(const DeepImage& picture, const std::vector<double>& expected) {
  REQUIRE(picture.samples().size() == expected.size());
  double worst = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double weight = i % 4 == 3 ? 1 : expected[i | 3];
    worst = std::max(worst, weight * std::abs(picture.samples()[i] - 65535 * expected[i]));
  }
  return worst;
}

}  // namespace

TEST_CASE("every kind of APNG is composed at its own depth and in any order") {
  for (const PngKind kind : every_png_kind()) {
    const Animation animation{kind, every_operation(), kind.interlaced};
    const Bytes file = animation.file();
    const auto expected = animation.pictures();
    auto decoder = ApngDecoder::open(file, "a.png");
    REQUIRE_OK(decoder);
    CHECK(decoder->size() == stage);
    CHECK(decoder->flaws().empty());
    CHECK(outline_image(file, "")->animated);
    REQUIRE(decoder->durations().size() == expected.size());
    for (const std::size_t index : {0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 4, 7, 0}) {
      CAPTURE(kind.type, kind.depth, kind.interlaced, index);
      CHECK(error_of(composed(*decoder, index), expected[index]) <
            (kind.depth == 16 ? 2 : 2 * 257));
    }
    Raster raster;
    CHECK_FALSE(decoder->compose(9, raster));
  }
}

TEST_CASE("an APNG from FFmpeg gives the frames that FFmpeg reads from it") {
  const Bytes file =
      output_of("ffmpeg -v error -f lavfi -i testsrc=s=64x48:r=10:d=0.6 -pix_fmt rgba -f apng -");
  auto decoder = ApngDecoder::open(file, "a.png");
  REQUIRE_OK(decoder);
  Bytes ours;
  for (std::size_t i = 0; i < decoder->durations().size(); ++i) {
    const DeepImage picture = composed(*decoder, i);
    for (const int sample : picture.samples()) ours.push_back(std::uint8_t(sample / 257));
  }
  CHECK(decoder->durations() == std::vector<Time>(6, 100ms));
  CHECK(distance(ours, by_ffmpeg("apng", file)) == 0);
}

TEST_CASE("an APNG's delays are fractions of a second") {
  const Bytes file =
      Animation{.patches = {{.delay = {1, 24}}, {.delay = {7, 0}}, {.delay = {0, 50}}}}.file();
  const Time second = 1s;
  CHECK(ApngDecoder::open(file, "")->durations() ==
        std::vector<Time>{second / 24, 70ms, second / 15});
}

TEST_CASE("as a still an APNG is the first frame of its animation") {
  const Animation animation{.patches = {{{3, 2}, 4, 1}, {}}, .has_poster = true};
  const Loaded loaded = load(animation.file());
  CHECK(loaded.size == stage);
  CHECK(std::ranges::equal(loaded.rgba, animation.pictures()[0], [](int ours, double expected) {
    return ours == std::lround(255 * expected);
  }));
}

TEST_CASE("an APNG's frames carry its colour space and orientation") {
  const Bytes file = Animation{.patches = {{}, {}}}.file(
      joined({chunk("gAMA", big(4, {100'000})), chunk("eXIf", exif_with_orientation(6, true))}));
  auto decoder = ApngDecoder::open(file, "");
  REQUIRE_OK(decoder);
  Raster raster;
  Image image;
  REQUIRE_OK(decoder->compose(0, raster));
  REQUIRE_OK(Developer().develop(raster, image));
  CHECK(decoder->size() == Size{7, 9});
  CHECK_FALSE(raster.profile.empty());
  CHECK(distance(image.bytes(), load(file).rgba) == 0);
}

TEST_CASE("an APNG that is cut short gives its whole frames and a flaw") {
  const Animation animation{.patches = {{}, {{4, 4}, 1, 1}, {{4, 4}, 2, 2}}};
  const Bytes file = animation.file();
  const auto expected = animation.pictures();
  std::size_t frames = 0;
  for (std::size_t kept = 0; kept < file.size(); ++kept) {
    CAPTURE(kept);
    auto decoder = ApngDecoder::open(ByteView(file).first(kept), "a.png");
    if (frames == 0 && !decoder) continue;
    REQUIRE_OK(decoder);
    REQUIRE(decoder->durations().size() - frames <= 1);
    frames = decoder->durations().size();
    CHECK(error_of(composed(*decoder, frames - 1), expected[frames - 1]) < 1);
    REQUIRE(decoder->flaws().size() == 1);
    CHECK_THAT(decoder->flaws()[0], has_text(frames < 3 ? "cut short: only" : "no IEND"));
  }
  CHECK(frames == 3);
}

TEST_CASE("an APNG stops at a frame that leaves its canvas") {
  const Bytes file = Animation{.patches = {{}, {}, {{4, 4}, 6, 0}, {}}}.file();
  const auto decoder = ApngDecoder::open(file, "a.png");
  REQUIRE_OK(decoder);
  CHECK(decoder->durations().size() == 2);
  CHECK(decoder->flaws() == Flaws{"the file is damaged: only 2 of its 4 frames can be read"});
}

TEST_CASE("a PNG of one picture is not animated") {
  CHECK_FALSE(outline_image(Animation{.patches = {Patch{}}}.file(), "")->animated);
  const Bytes plain = png_of(stage, {}, chunk("IDAT", noisy_png_rows(stage, {}, 1)));
  CHECK_FALSE(outline_image(plain, "")->animated);
  CHECK(ApngDecoder::open(plain, "")->durations().size() == 1);
}
