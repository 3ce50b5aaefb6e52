#include <cmath>

#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

constexpr Size flash_view{96, 54};

// Counts a pixel's changes of direction by a tenth of full luminance or more. Two make a flash.
class Swings {
 public:
  void add(double luminance) {
    low_ = std::min(low_, luminance);
    high_ = std::max(high_, luminance);
    const int direction = luminance - low_ >= 0.1 ? 1 : (high_ - luminance >= 0.1 ? -1 : 0);
    if (direction == 0) return;
    count += direction != direction_;
    direction_ = direction;
    low_ = high_ = luminance;
  }

  int count = 0;

 private:
  double low_ = 1;
  double high_ = 0;
  int direction_ = 0;
};

// The share that flashes more than three times in the first second, in the worst part of the view.
// WCAG 2.3.1 allows a quarter of any part that is a third as wide and high as the screen.
double flashing_share(Studio& studio, const Quad& footage,
                      const std::shared_ptr<const Preset>& preset) {
  std::array<double, 256> linear{};
  for (int i = 0; i < 256; ++i) linear[i] = std::pow(i / 255.0, 2.2);
  const auto [width, height] = flash_view;
  std::vector<Swings> pixels(static_cast<std::size_t>(width) * height);
  for (int frame = 0; frame <= 60; ++frame) {
    const Image image = studio.draw({footage, studio.effect(preset, frame * 1000.0 / 60)});
    const std::uint8_t* p = image.row(0);
    for (Swings& pixel : pixels) {
      pixel.add(0.2126 * linear[p[0]] + 0.7152 * linear[p[1]] + 0.0722 * linear[p[2]]);
      p += 4;
    }
  }
  int worst = 0;
  for (int top = 0; top <= height * 2 / 3; top += 3) {
    for (int left = 0; left <= width * 2 / 3; left += 8) {
      int flashing = 0;
      for (int y = top; y < top + height / 3; ++y) {
        for (int x = left; x < left + width / 3; ++x) flashing += pixels[y * width + x].count > 6;
      }
      worst = std::max(worst, flashing);
    }
  }
  return 9.0 * worst / (width * height);
}

}  // namespace

TEST_CASE("no moving preset flashes at its defaults or when calm") {
  const Frame frame = pattern_frame({480, 270});
  const Quad footage = place(frame);
  Studio studio(flash_view);
  studio.stage = frame.image.size();  // on a small stage, the defaults move the picture most
  const auto strobe =
      own_preset("vec4 effect(vec2 p) { return source(p) * float(beat(8.0) & 1); }");
  REQUIRE(flashing_share(studio, footage, strobe) > 0.25);

  for (const char* name : {"glitch", "grain", "shake", "vhs", "wave", "rewind"}) {
    CAPTURE(name);
    studio.calm = false;
    const double share = flashing_share(studio, footage, builtin(name));
    CHECK(share < 0.25);
    studio.calm = true;
    CHECK(flashing_share(studio, footage, builtin(name)) <= share);
  }
}
