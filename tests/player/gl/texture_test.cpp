#include <cstring>

#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

TEST_CASE("a frame is uploaded once however often it is drawn") {
  const Frame frame = pattern_frame({16, 16});
  Studio studio({16, 16});
  for (int i = 0; i < 10; ++i) studio.draw({place(frame, 1), place(frame, 2, 2, 0.2)});
  CHECK(studio.renderer->counters().uploads == 1);
}

TEST_CASE("a playing clip reuses its textures and shows each new frame") {
  Studio studio({32, 32});
  std::uint64_t early_allocations = 0;
  for (int i = 0; i < 60; ++i) {
    const Color color = rgba(4 * i, 0, 0);
    const Frame frame = solid_frame({16, 16}, color);
    for (int repeat = 0; repeat <= i % 3; ++repeat) {
      const Image image = studio.draw({place(frame), place(frame, 24, 24, 0.25)});
      REQUIRE(pixel_at(image, 8, 8) == color);
      REQUIRE(pixel_at(image, 26, 26) == color);
    }
    if (i == 10) early_allocations = studio.renderer->counters().allocations;
  }
  CHECK(studio.renderer->counters().uploads == 60);
  CHECK(studio.renderer->counters().allocations == early_allocations);
}

TEST_CASE("textures stay within their budget and are freed once out of sight") {
  Frame frame{1, Image({4096, 2048})};
  std::memset(frame.image.row(0), 255, frame.image.bytes().size());
  Studio studio({8, 8});
  // No two have the same size, and together they are half as large again as the budget.
  for (int i = 0; i < 12; ++i) {
    ++frame.id;
    frame.image.resize({4096, 2048 - i});
    studio.draw({place(frame), studio.effect(builtin("blur"))});
    REQUIRE(studio.renderer->counters().texture_bytes < frame_texture_budget + 4096);
  }
  CHECK(studio.renderer->counters().texture_bytes > frame_texture_budget / 2);
  for (int i = 0; i < 300; ++i) studio.draw({});
  CHECK(studio.renderer->counters().texture_bytes == 0);
}

TEST_CASE("a frame too large for the GPU is shrunk to fit and stays in its place") {
  Studio studio({8, 1});
  const int width = studio.gl.max_texture_side + 8;
  const Color blue = rgba(0, 0, 255);
  // Stripes of white and of hidden red, then four pixels of blue.
  const Frame huge = make_frame({width, 1}, [&](int x, int) {
    if (x >= width - 4) return blue;
    return x % 2 == 0 ? white : rgba(255, 0, 0, 0);
  });
  studio.background = black;
  const Image end = studio.draw({place(huge, 8 - width)});
  CHECK(largest_difference(pixel_at(end, 1, 0), rgba(128, 128, 128)) <= 1);
  CHECK(largest_difference(pixel_at(end, 6, 0), blue) <= 1);

  Quad squeezed = place(huge);
  squeezed.corners[1].x = squeezed.corners[2].x = 8;
  CHECK(largest_difference(pixel_at(studio.draw({squeezed}), 3, 0), rgba(128, 128, 128)) <= 1);
}
