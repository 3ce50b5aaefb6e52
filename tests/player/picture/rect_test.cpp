#include <numbers>
#include <set>

#include "tests/player/picture/easel.hpp"

namespace flipbook::test {
namespace {

std::string rect_with(const std::string& fields) {
  return R"({"kind": "rect", )" + fields + "}";
}

// The bytes of each texture that the pictures from 0 to 1 s use.
std::size_t bytes_painted(Easel& easel) {
  std::set<std::uint64_t> seen;
  std::size_t bytes = 0;
  for (int time = 0; time <= 1000; time += 10) {
    for (const core::Layer& layer : easel.at(time).picture->layers) {
      const core::Frame* frame = std::get<core::Quad>(layer).frame;
      if (frame && seen.insert(frame->id).second) bytes += frame->image.bytes().size();
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE_METHOD(Easel, "a plain rectangle is one quad with no texture") {
  show(rect_with(R"("size": [40, 20], "color": "#ff8000", "scaleX": 2, "scaleY": 0.5)"));
  REQUIRE(kinds() == "q");
  CHECK_FALSE(quad().frame);
  CHECK(quad().color == core::Color{255, 128, 0});
  CHECK(bounds() == Sides{60, 45, 140, 55});
}

TEST_CASE_METHOD(Easel, "a linear gradient runs from corner to corner at its angle as in CSS") {
  const double angle = GENERATE(0, 90, 180, 270, 30, 135, 200, -70);
  const int radius = GENERATE(0, 30);
  show(rect_with(R"("gradient": {"colors": ["#000", "#fff"], "angle": )" + std::to_string(angle) +
                 R"(}, "radius": )" + std::to_string(radius)));
  const double sine = std::sin(angle * std::numbers::pi / 180);
  const double cosine = std::cos(angle * std::numbers::pi / 180);
  const double length = 200 * std::abs(sine) + 100 * std::abs(cosine);
  for (const double x : {12.5, 77.5, 187.5}) {
    for (const double y : {12.5, 60.5, 87.5}) {
      const double expected = 0.5 + ((x - 100) * sine - (y - 50) * cosine) / length;
      CHECK(color_at(x, y)[0] == Approx(expected).margin(1.1 / 255));
    }
  }
  CHECK(kinds().size() == (radius == 0 ? 1 : 9));
}

TEST_CASE_METHOD(Easel, "a gradient keeps to its stops and a radial one reaches the edges") {
  show(rect_with(R"("gradient": {"type": "radial", "colors": ["#f00", "#00f", "#0f0"],
                                 "stops": [0.2, 0.6, 1]})"));
  CHECK(rounded(color_at(110, 50), 50) == Rgba{1, 0, 0, 1});
  CHECK(rounded(color_at(140, 50), 50) == Rgba{0.5, 0, 0.5, 1});
  CHECK(rounded(color_at(100, 10), 50) == Rgba{0, 0.5, 0.5, 1});
  CHECK(rounded(color_at(1, 1), 50) == Rgba{0, 1, 0, 1});
}

TEST_CASE_METHOD(Easel, "a gradient to clear black has no dark texel") {
  show(rect_with(R"("gradient": {"colors": ["#fff", "#00000000"]})"));
  CHECK(rounded(color_at(100, 50), 50) == Rgba{0.5, 0.5, 0.5, 0.5});
  const auto bytes = quad().frame->image.bytes();
  int darkest = 255;
  for (std::size_t i = 0; i < bytes.size(); i += 4) darkest = std::min<int>(darkest, bytes[i]);
  CHECK(darkest == 255);
}

TEST_CASE_METHOD(Easel, "a gradient of two levels has on average the shades between them") {
  show(rect_with(R"("gradient": {"colors": ["#101010", "#111111"]})"));
  for (const double y : {25.0, 75.0}) {
    double sum = 0;
    for (int x = 0; x < 200; ++x) sum += color_at(x, y - 2)[0] + color_at(x, y + 2)[0];
    CHECK(255 * sum / 400 == Approx(16 + y / 100).margin(0.1));
  }
}

TEST_CASE_METHOD(Easel, "a round corner is one pixel soft at any zoom and turn") {
  const double scale = GENERATE(1, 2.7, 40);
  const double stretch = GENERATE(1, 1.5);
  const double turn = GENERATE(0, 33);
  // The anchor is the middle of the top left arc, whose radius is 20.
  const double on_arc = 20 - 20 / std::numbers::sqrt2;
  show(rect_with(R"("size": [100, 50], "radius": 20, "anchor": [)" + std::to_string(on_arc / 100) +
                 "," + std::to_string(on_arc / 50) + R"(], "x": 100.5, "y": 50.5, "scale": )" +
                 std::to_string(scale) + R"(, "scaleX": )" + std::to_string(stretch) +
                 R"(, "rot": )" + std::to_string(turn)));
  const double inwards = std::atan(stretch) + turn * std::numbers::pi / 180;
  const auto at_depth = [&](double depth) {
    return alpha_at(100.5 + depth * std::cos(inwards), 50.5 + depth * std::sin(inwards));
  };
  CHECK(at_depth(-1.2) < 0.03);
  CHECK(at_depth(0) == Approx(0.5).margin(0.1));
  CHECK(at_depth(1.2) > 0.97);
  CHECK(kinds().size() < 20);
}

TEST_CASE_METHOD(Easel, "a rounded rectangle has its area once and sharp straight sides") {
  show(rect_with(R"("size": [160, 80], "radius": 30, "alpha": 0.5)"));
  const double area = 160 * 80 - (4 - std::numbers::pi) * 30 * 30;
  CHECK(painted_area() == Approx(area / 2).epsilon(0.003));
  CHECK(alpha_at(19.5, 50.5) == Approx(0).margin(1e-4));
  CHECK(alpha_at(20.5, 50.5) == Approx(0.5));
  show(rect_with(R"("size": [80, 80], "radius": 1000)"));
  CHECK(painted_area() == Approx(std::numbers::pi * 40 * 40).epsilon(0.005));
}

TEST_CASE_METHOD(Easel, "a rectangle that grows paints next to nothing anew") {
  const std::string grows =
      R"(, "keyframes": [{"t": 0, "size": [100, 90]}, {"t": 1000, "size": [200, 50]}])";
  show(rect_with(R"("radius": 20)" + grows));
  CHECK(bytes_painted(*this) < 4000);  // a corner and two sides
  show(rect_with(R"("gradient": {"colors": ["#f00", "#00f"], "angle": 60})" + grows));
  CHECK(bytes_painted(*this) < 10 * 200 * 100 * 4);
}

TEST_CASE_METHOD(Easel, "pixel art has corners of whole pixels") {
  project.pixel_art = true;
  target = {800, 400};
  show(rect_with(R"("size": [20, 20], "radius": 6, "x": 50.3, "y": 50.3)"));
  CHECK(bounds() == Sides{39, 39, 61, 61});
  CHECK(quad().filter == core::Filter::nearest);
  CHECK(alpha_at(41.5, 40.5) == Approx(0).margin(1e-4));  // 7.1 from the centre at 46, 46
  CHECK(alpha_at(43.5, 40.5) == Approx(0).margin(1e-4));  // 6.04
  CHECK(alpha_at(44.5, 40.5) == Approx(1));               // 5.7
}

}  // namespace flipbook::test
