#include "tests/importer/pack_pictures/reel.hpp"

namespace flipbook::test {
namespace {

using core::Quality;

Rgba pan(int x, int y, int t) {
  return meadow(x + 3 * t, y + t);
}

Rgba confetti(int x, int y, int t) {
  return {scatter(x, y, t), scatter(y, x, t + 99), scatter(x + 7, y, t + 999), 255};
}

// Red and blue lines of one pixel, which no subsampled colour can hold, on a calm ground.
Rgba stripes(int x, int y, int t) {
  if (x / 16 != 2 || y / 16 != 1) return {2 * x, 3 * y, 90 + t, 255};
  return (x + t) % 2 == 0 ? Rgba{255 - scatter(x, y) / 32, 0, 0, 255} : Rgba{0, 0, 255, 255};
}

Rgba cuts(int x, int y, int t) {
  return t % 3 == 0 ? confetti(x, y, t) : t % 3 == 1 ? Rgba{x, y, 200, 255} : pan(x, y, t);
}

// A bright disc with a soft rim, on nothing.
Rgba disc(int x, int y, int t) {
  const int alpha = static_cast<int>(64 * (20 - std::hypot(x - 30 - 2 * t, y - 25)));
  return alpha <= 0 ? Rgba{} : Rgba{250, 200 + x / 2, 180 + y, alpha};
}

}  // namespace

TEST_CASE("every packed frame and tile meets its quality, and the encoder says how closely") {
  const auto [quality, least] = GENERATE(
      table<Quality, double>({{Quality::high, 40}, {Quality::medium, 37}, {Quality::low, 34}}));
  const auto paint = GENERATE(pan, confetti, stripes, cuts);
  const Reel reel({83, 53}, 7, paint);
  const Packed packed(reel, quality);
  double worst_frame = HUGE_VAL, worst_tile = HUGE_VAL;
  for (int t = 0; t < 7; ++t) {
    const core::Image baked = reel.picture(t), shown = packed.picture(t);
    REQUIRE(shown.size() == reel.size);
    CHECK(shown.opaque);
    worst_frame = std::min(worst_frame, psnr(differences(baked, shown)));
    for (int i = 0; i < 6 * 4; ++i)
      worst_tile =
          std::min(worst_tile, psnr(differences(baked, shown, {i % 6 * 16, i / 6 * 16, 16, 16})));
  }
  CHECK(worst_frame >= least);
  CHECK(worst_tile >= 28);
  CHECK(packed.fidelity.worst_frame.value_or(HUGE_VAL) == Approx(worst_frame));
  CHECK(packed.fidelity.worst_tile.value_or(HUGE_VAL) == Approx(worst_tile));
}

TEST_CASE("a lower quality is smaller, and spends its allowance") {
  const Reel reel({160, 96}, 4, pan);
  const Packed high(reel, Quality::high), medium(reel, Quality::medium), low(reel, Quality::low);
  CHECK(low.bytes.size() < medium.bytes.size());
  CHECK(medium.bytes.size() < high.bytes.size());
  CHECK(psnr(differences(reel.picture(3), high.picture(3))) < 41);
}

TEST_CASE("exact keeps every pixel at any size, and the colour under transparency") {
  const core::Size size = GENERATE(core::Size{1, 1}, core::Size{17, 15}, core::Size{3, 700},
                                   core::Size{83, 53}, core::Size{1100, 1000});
  const int count = size.width > 100 ? 1 : 5;
  const Reel reel(size, count, [](int x, int y, int t) {
    Rgba colour = confetti(x, y, x < 32 ? 0 : t);
    colour[3] = y < 20 ? 255 : scatter(x / 4, y / 4, t / 2) * 3 - 256;
    return colour[3] <= 0 && x > 48 ? Rgba{} : colour;
  });
  const Packed packed(reel, Quality::exact);
  CHECK(!packed.fidelity.worst_frame);
  for (int t = 0; t < count; ++t)
    CHECK(std::ranges::equal(packed.picture(t).bytes(), reel.picture(t).bytes()));
}

TEST_CASE("alpha is exact at the lowest quality, and its edge has no fringe") {
  const Reel reel({83, 53}, 6, disc);
  const Packed packed(reel, Quality::low);
  REQUIRE(packed.fidelity.worst_frame);
  for (int t = 0; t < 6; ++t) {
    const core::Image baked = reel.picture(t), shown = packed.picture(t);
    CHECK(!shown.opaque);
    CHECK(peak(differences(baked, shown, {}, {3})) == 0);
    // The black beyond the rim is 250 levels away.
    CHECK(peak(differences(baked, shown)) <= 10);
    CHECK(peak(differences(baked, shown, {0, 0, 12, 8})) == 0);
  }
}

TEST_CASE("colour that was bled under transparency is still there") {
  const Reel reel({64, 48}, 2, [](int x, int y, int t) {
    Rgba colour = pan(x, y, t);
    colour[3] = x < 24 ? 255 : 0;
    return colour;
  });
  CHECK(psnr(differences(reel.picture(1), Packed(reel, Quality::high).picture(1))) >= 40);
}

TEST_CASE("palette art is exact at the lowest quality, but black and white footage is not") {
  const Reel art({83, 53}, 4, [](int x, int y, int t) {
    const int index = scatter(x + t, y);
    return index == 0 ? Rgba{} : Rgba{index, scatter(index, 1), scatter(index, 2), 255};
  });
  const Packed packed(art, Quality::low);
  for (int t = 0; t < 4; ++t)
    CHECK(std::ranges::equal(packed.picture(t).bytes(), art.picture(t).bytes()));

  const Reel film({160, 96}, 2, [](int x, int y, int t) {
    const int grey = pan(x, y, t)[0];
    return Rgba{grey, grey, grey, 255};
  });
  CHECK(Packed(film, Quality::high).bytes.size() < Packed(film, Quality::exact).bytes.size() / 2);
}

TEST_CASE("a still region never changes, whatever happens beside it and for however long") {
  const Quality quality = GENERATE(Quality::high, Quality::low);
  const Reel reel({64, 32}, 300, [](int x, int y, int t) {
    if (x < 32) return y < 16 ? meadow(x, y) : confetti(x, y, 0);
    return t / 20 % 2 == 0 ? Rgba{x, y, t % 256, 255} : confetti(x, y, t);
  });
  const Packed packed(reel, quality);
  const core::Image first = packed.picture(0);
  int most_change = 0;
  double worst = HUGE_VAL;
  for (int t = 0; t < 300; ++t) {
    const core::Image shown = packed.picture(t);
    most_change = std::max(most_change, peak(differences(first, shown, {0, 0, 32, 32})));
    worst = std::min(worst, psnr(differences(reel.picture(t), shown)));
  }
  CHECK(most_change == 0);
  CHECK(worst >= (quality == Quality::high ? 40 : 34));
}

TEST_CASE("a still background is stored once, through the faint noise of a video codec") {
  const auto reel = [](int pictures) {
    return Reel({160, 96}, pictures, [](int x, int y, int t) {
      Rgba colour = meadow(x, y);
      for (int c = 0; c < 3; ++c) colour[c] += scatter(x, y, t) < 32 ? 1 : 0;
      return colour;
    });
  };
  CHECK(Packed(reel(30), Quality::high).bytes.size() ==
        Packed(reel(6), Quality::high).bytes.size());
}

TEST_CASE("a spark shows, and leaves no ghost") {
  const Reel reel({64, 48}, 12, [](int x, int y, int t) {
    Rgba colour = meadow(x, y);
    for (int c = 0; c < 3; ++c) colour[c] += x == 20 && y == 20 && t >= 5 && t < 7 ? 30 : 0;
    return colour;
  });
  const Packed packed(reel, Quality::high);
  CHECK(packed.picture(5).row(20)[4 * 20 + 1] - packed.picture(4).row(20)[4 * 20 + 1] >= 15);
  CHECK(peak(differences(packed.picture(4), packed.picture(7))) == 0);
}

TEST_CASE("a slow fade moves every tile together") {
  const Reel reel({64, 48}, 16, [](int x, int y, int t) {
    Rgba colour = meadow(x, y);
    for (int c = 0; c < 3; ++c) colour[c] += t;
    return colour;
  });
  const Packed packed(reel, Quality::high);
  const auto mean_green = [](const core::Image& image, int tile) {
    int sum = 0;
    for (int i = 0; i < 256; ++i)
      sum += image.row(tile / 4 * 16 + i / 16)[4 * (tile % 4 * 16 + i % 16) + 1];
    return sum / 256.0;
  };
  for (int t = 0; t < 16; ++t) {
    const core::Image baked = reel.picture(t), shown = packed.picture(t);
    for (int tile = 0; tile < 12; ++tile)
      CHECK(mean_green(shown, tile) == Approx(mean_green(baked, tile)).margin(1));
  }
}

TEST_CASE("a dark frame keeps its texture") {
  const Reel reel({160, 96}, 2, [](int x, int y, int t) {
    const Rgba lit = pan(x, y, t);
    return Rgba{lit[0] / 7, lit[1] / 7, lit[2] / 7, 255};
  });
  // Blocks of one flat colour would err by 3 levels, and so all but reach 40 dB.
  CHECK(psnr(differences(reel.picture(1), Packed(reel, Quality::high).picture(1))) >= 46);
}

TEST_CASE("a small moving thing is coded as well as its still ground, which it leaves as it was") {
  const Reel reel({160, 96}, 18, [](int x, int y, int t) {
    return t >= 6 && t < 12 && y / 8 == 5 && (x - 3 * t) / 8 == 4 ? Rgba{250, 20, 20, 255}
                                                                  : meadow(x, y);
  });
  const Packed packed(reel, Quality::high);
  CHECK(psnr(differences(reel.picture(9), packed.picture(9), {48, 32, 32, 16})) >= 39);
  CHECK(peak(differences(packed.picture(0), packed.picture(17))) == 0);
}

TEST_CASE("a packed clip has the same bytes for any number of threads") {
  const Reel reel({528, 272}, 7, [](int x, int y, int t) {
    return x < 83 && y < 53 ? disc(x, y, t) : pan(x, y, y < 200 ? 0 : t);
  });
  CHECK(Packed(reel, Quality::high, 1).bytes == Packed(reel, Quality::high, 5).bytes);
}

TEST_CASE("a broken frame, a full disk or a cancel stops the encoder") {
  Reel reel({32, 32}, 9, pan);
  const auto failure = [&](const core::importer::Observer& observer, const core::Status& written) {
    const auto made = core::importer::encode_clip(reel, Quality::high, 2, observer,
                                                  [&](auto) { return written; });
    REQUIRE(!made);
    return describe(made.error());
  };
  CHECK(failure({}, core::limit_error("the disk is full")) == "the disk is full");
  CHECK(failure({.cancelled = [] { return true; }}, {}) == "cancelled");
  reel.broken = 7;
  CHECK(failure({}, {}) == "7.png: it is broken");
}

}  // namespace flipbook::test
