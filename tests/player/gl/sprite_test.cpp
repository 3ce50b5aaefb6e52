#include <cmath>
#include <numbers>

#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

// The W3C compositing formulas, on premultiplied values.
Color blended(Blend mode, Color top, Color under) {
  const double top_a = top.a / 255.0;
  const double under_a = under.a / 255.0;
  const double alpha =
      mode == Blend::add ? std::min(top_a + under_a, 1.0) : top_a + under_a - top_a * under_a;
  const auto channel = [&](int top_value, int under_value) {
    const double s = top_value / 255.0 * top_a;
    const double d = under_value / 255.0 * under_a;
    double result = s + d * (1 - top_a);
    if (mode == Blend::add) result = std::min(s + d, 1.0);
    if (mode == Blend::screen) result = s + d - s * d;
    if (mode == Blend::multiply) result = s * d + s * (1 - under_a) + d * (1 - top_a);
    return static_cast<int>(std::lround(255 * result / alpha));
  };
  return rgba(channel(top.r, under.r), channel(top.g, under.g), channel(top.b, under.b),
              static_cast<int>(std::lround(255 * alpha)));
}

}  // namespace

TEST_CASE("a frame at 1:1 is bit-exact for every value at every alpha", "[deep]") {
  const Frame frame =
      make_frame({256, 255}, [](int x, int y) { return rgba(x, 255 - x, x * 7, y + 1); });
  Studio studio(frame.image.size());
  CHECK(largest_difference(studio.draw({place(frame)}), frame.image) == 0);
  Effect unchanged = studio.effect(own_preset("vec4 effect(vec2 p) { return source(p); }"));
  CHECK(mean_difference(studio.draw({place(frame), unchanged}), frame.image) < 0.01);
}

TEST_CASE("a wide opaque frame at 1:1 is bit-exact and takes one pass") {
  const Frame frame =
      make_frame({8191, 5}, [](int x, int y) { return rgba(x + y, x * 91, x * 201); });
  Studio studio(frame.image.size());
  studio.background = black;
  CHECK(largest_difference(studio.draw({place(frame), place(frame)}), frame.image) == 0);
  CHECK(studio.renderer->counters().passes == 1);
}

TEST_CASE("mirrored and quarter-turned frames are exact") {
  const Frame frame = pattern_frame({16, 16});
  Studio studio({16, 16});
  Quad mirrored = place(frame);
  std::swap(mirrored.corners[0], mirrored.corners[1]);
  std::swap(mirrored.corners[2], mirrored.corners[3]);
  const auto expect = [&](const Quad& quad, const std::function<Color(int, int)>& paint) {
    CHECK(largest_difference(studio.draw({quad}), make_frame({16, 16}, paint).image) == 0);
  };
  expect(mirrored, [&](int x, int y) { return pixel_at(frame.image, 15 - x, y); });
  expect(place(frame, 16, 0, 1, 90),
         [&](int x, int y) { return pixel_at(frame.image, y, 15 - x); });
}

TEST_CASE("blend modes follow their formulas over opaque and translucent and empty ground") {
  Studio studio({4, 4});
  const Effect unchanged = studio.effect(builtin("invert"), 0, {{"amount", 0}});
  for (const Blend mode : {Blend::normal, Blend::add, Blend::multiply, Blend::screen}) {
    for (const int under_alpha : {255, 140, 0}) {
      for (const int top_alpha : {255, 90}) {
        CAPTURE(mode, under_alpha, top_alpha);
        studio.background = rgba(60, 200, 120, under_alpha);
        const Color top = rgba(220, 90, 30, top_alpha);
        const Color expected = blended(mode, top, studio.background);
        const Frame frame = solid_frame({2, 2}, top);
        Quad quad = place(frame, 1, 1);
        quad.blend = mode;
        CHECK(largest_difference(pixel_at(studio.draw({quad}), 1, 1), expected) <= 1);
        CHECK(largest_difference(pixel_at(studio.draw({quad, unchanged}), 1, 1), expected) <= 1);
        quad.effect = unchanged;
        CHECK(largest_difference(pixel_at(studio.draw({quad}), 1, 1), expected) <= 1);
      }
    }
  }
}

TEST_CASE("colour and alpha multiply a frame or fill a plain quad", "[deep]") {
  const Frame frame = solid_frame({4, 4}, rgba(200, 100, 50));
  Studio studio({4, 4});
  Quad quad = place(frame);
  quad.color = rgba(51, 255, 0);
  quad.alpha = 0.4;
  CHECK(pixel_at(studio.draw({quad}), 2, 2) == rgba(40, 100, 0, 102));
  quad.frame = nullptr;
  CHECK(pixel_at(studio.draw({quad}), 2, 2) == rgba(51, 255, 0, 102));
}

TEST_CASE("the colour of transparent pixels never shows as a fringe") {
  const Frame disc = make_frame({40, 40}, [](int x, int y) {
    return std::hypot(x - 20, y - 20) < 14 ? rgba(255, 0, 0) : rgba(0, 255, 0, 0);
  });
  Studio studio({64, 64});
  for (const double scale : {1.3, 0.7, 0.2}) {
    for (const Effect& effect : {Effect{}, studio.effect(builtin("blur"), 0, {{"radius", 1.5F}})}) {
      Quad quad = place(disc, 16.3, 2.6, scale, 15);
      quad.effect = effect;
      const Image image = studio.draw({quad});
      int soft = 0;
      for (int i = 0; i < 64 * 64; ++i) {
        const Color color = pixel_at(image, i % 64, i / 64);
        if (color.a > 0) REQUIRE(largest_difference(color, rgba(255, 0, 0, color.a)) <= 1);
        soft += color.a > 0 && color.a < 255;
      }
      CHECK(soft > 8);
    }
  }
}

TEST_CASE("fine stripes drawn much smaller stay an even grey as they move") {
  Studio studio({16, 16});
  for (const auto& [period, scale] :
       {std::pair{2, 0.45}, {2, 0.26}, {3, 0.13}, {4, 0.11}, {5, 0.04}}) {
    const Frame stripes =
        make_frame({501, 499}, [period](int x, int) { return x % period == 0 ? white : black; });
    for (const double shift : {0.0, 0.3, 0.55}) {
      CAPTURE(period, scale, shift);
      const Image image = studio.draw({place(stripes, -1 - shift, -1, scale)});
      // Averaging each pixel's exact area would stray by up to 19, and plain bilinear by over 100.
      for (int x = 0; x < 16; ++x) {
        REQUIRE(+pixel_at(image, x, 8).r == Approx(255.0 / period).margin(24));
      }
    }
  }
}

TEST_CASE("a frame squeezed along one axis stays sharp along the other") {
  const Frame checks =
      make_frame({256, 16}, [](int x, int y) { return rgba(x % 2 * 200, y % 2 * 200, 0); });
  Studio studio({16, 16});
  Quad quad = place(checks);
  quad.corners[1].x = quad.corners[2].x = 16;
  const Image image = studio.draw({quad});
  CHECK(largest_difference(pixel_at(image, 5, 4), rgba(100, 0, 0)) <= 1);
  CHECK(largest_difference(pixel_at(image, 5, 5), rgba(100, 200, 0)) <= 1);
}

TEST_CASE("an edge covers each pixel by the share that lies inside it") {
  const Frame square = solid_frame({24, 24}, white);
  Studio studio({48, 48});
  CHECK(pixel_at(studio.draw({place(square, 4.75, 4)}), 4, 10).a == 64);

  // The top edge runs from (14, 4) down a slope of one in four.
  const Image image =
      studio.draw({place(square, 14, 4, 1, std::atan(0.25) * 180 / std::numbers::pi)});
  for (int step = 4; step < 16; ++step) {
    const double inside = 1 - (step % 4 + 0.5) / 4;
    CHECK(+pixel_at(image, 14 + step, 4 + step / 4).a == Approx(255 * inside).margin(6));
  }
}

TEST_CASE("turned tiles meet without a seam") {
  const Frame tile = solid_frame({12, 12}, rgba(255, 255, 255, 128));
  Studio studio({32, 32});
  Quad left = place(tile, 8.2, 3.4, 1, 20);
  Quad right = place(tile, left.corners[1].x, left.corners[1].y, 1, 20);
  left.smooth_edges = right.smooth_edges = false;
  const Image image = studio.draw({left, right});
  for (int x = 10; x < 25; ++x) CHECK(+pixel_at(image, x, 13).a == 128);
}

TEST_CASE("the nearest filter makes even blocks from any position") {
  const Frame art = pattern_frame({8, 8});
  Studio studio({24, 24});
  for (const double offset : {0.0, 0.3, -0.3}) {
    Quad quad = place(art, offset, offset, 3);
    quad.filter = Filter::nearest;
    const Frame expected =
        make_frame({24, 24}, [&](int x, int y) { return pixel_at(art.image, x / 3, y / 3); });
    CHECK(largest_difference(studio.draw({quad}), expected.image) == 0);
  }
}

TEST_CASE("a picture stays inside its viewport and lets the game show through") {
  const Frame red = solid_frame({8, 2}, rgba(255, 0, 0));
  Studio studio({32, 32});
  const Effect unchanged = studio.effect(builtin("invert"), 0, {{"amount", 0}});
  for (const int veil : {0, 51, 255}) {
    for (const bool filtered : {false, true}) {
      CAPTURE(veil, filtered);
      studio.background = rgba(0, 0, 200);
      studio.draw({});
      // A stage of 4x4 with bars at its sides, 20 pixels below the top. The sprite overhangs it.
      Picture picture = studio.picture({place(red, -2, 0)});
      if (filtered) picture.layers.emplace_back(unchanged);
      picture.stage = {4, 4};
      picture.fit = {4, 0, {8, 8}};
      picture.background = rgba(0, 255, 0, veil);
      REQUIRE_OK(
          studio.renderer->draw(picture, {studio.offscreen->target().framebuffer, 6, 4, {16, 8}}));
      const Frame expected = make_frame({32, 32}, [&](int x, int y) {
        if (x < 6 || x >= 22 || y < 20 || y >= 28) return rgba(0, 0, 200);
        if (x >= 10 && x < 18 && y < 24) return rgba(255, 0, 0);
        return rgba(0, x >= 10 && x < 18 ? veil : 0, 200 * (255 - veil) / 255);
      });
      CHECK(largest_difference(studio.read(), expected.image) == 0);
    }
  }
}

TEST_CASE("quads with no area or no finite place draw nothing") {
  const Frame frame = solid_frame({4, 4}, white);
  Studio studio({8, 8});
  const Image image = studio.draw({place(frame, 2, 2, 0), place(frame, NAN, 0),
                                   place(frame, 1e30, 0), place(frame, 0, 0, HUGE_VAL)});
  CHECK(largest_difference(image, solid_frame({8, 8}, transparent).image) == 0);
}
