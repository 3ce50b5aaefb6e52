#include "player/picture/text_tiles.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "player/picture/transform.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

using namespace core;

struct TextBench {
  TextTiles tiles;
  FontSet fonts;
  TextStyle style{.size = 20};
  Frame icon{7, Image({16, 8})};
  Picture picture{.stage = {320, 180}, .fit = {.size = {480, 270}}};
  bool pixel_art = false;

  TextItem item(std::string_view text, const Affine& frame = {}) const {
    return {text, "en", &style, {.position = {100, 60}, .frame = frame}};
  }

  std::vector<Quad> quads(const TextItem& text) {
    const auto frame_of = [this](const SpriteItem& sprite) {
      return sprite.sequence == 3 && sprite.viewer == script_viewer ? &icon : nullptr;
    };
    tiles.begin_picture();
    picture.layers.clear();
    tiles.add(text, fonts, frame_of, pixel_art, picture);
    std::vector<Quad> found;
    found.reserve(picture.layers.size());
    for (const Layer& layer : picture.layers) found.push_back(std::get<Quad>(layer));
    return found;
  }

  // In stage pixels.
  double inked_area(const TextItem& text) {
    double area = 0;
    for (const Quad& quad : quads(text)) {
      const auto [a, b, c, d] = quad.corners;
      const auto [left, top, right, bottom] = quad.source;
      const double pixel = std::abs(cross_product(b - a, d - a)) / (right - left) / (bottom - top);
      for (int y = static_cast<int>(top); y < bottom; ++y) {
        for (int x = static_cast<int>(left); x < right; ++x)
          area += pixel * quad.frame->image.row(y)[4 * x + 3] / 255;
      }
    }
    return area;
  }
};

}  // namespace

TEST_CASE("text in a resting frame lands pixel for pixel however that stretches or mirrors it") {
  TextBench bench;
  const Affine frame =
      GENERATE(Affine{{0.6, 0}, {0, 0.6}, {10.3, 7.7}}, Affine{{1.7, 0}, {0, 0.4}, {0.1, 0.2}},
               Affine{{-1, 0}, {0, 1}, {250.4, 0}}, Affine{{0, 1.1}, {-0.9, 0}, {200.2, 0.9}});
  const Quad quad = bench.quads(bench.item("Rest", frame)).at(0);
  const auto [a, b, c, d] = quad.corners;
  CHECK(a.x * 1.5 == Approx(std::round(a.x * 1.5)).margin(1e-6));
  CHECK(a.y * 1.5 == Approx(std::round(a.y * 1.5)).margin(1e-6));
  CHECK(std::hypot(b.x - a.x, b.y - a.y) * 1.5 == Approx(quad.source[2] - quad.source[0]));
  CHECK(std::hypot(d.x - a.x, d.y - a.y) * 1.5 == Approx(quad.source[3] - quad.source[1]));
}

TEST_CASE("a stretch multiplies the ink of letters and outline and shadow alike") {
  TextBench bench;
  bench.style.outline_width = 2;
  bench.style.shadow = TextShadow{.x = 6, .y = 4, .blur = 8};
  const double plain = bench.inked_area(bench.item("Ink"));
  TextItem text = bench.item("Ink");
  text.placement.stretch = GENERATE(Vec2{3, 0.5}, Vec2{-0.4, 1.3});
  text.placement.rotation = GENERATE(0, 20);
  CHECK(
      bench.inked_area(text) ==
      Approx(plain * std::abs(text.placement.stretch.x * text.placement.stretch.y)).epsilon(0.02));
}

TEST_CASE("text that is carried along keeps its tiles and follows exactly") {
  TextBench bench;
  const Quad rest = bench.quads(bench.item("Pan")).at(0);
  const std::uint64_t id = rest.frame->id;
  for (const double shift : {0.3, 0.5, 1.0, 7.0}) {
    TextItem text = bench.item("Pan", {.origin = {shift, 0.2}});
    text.carried.across = true;
    const Quad moved = bench.quads(text).at(0);
    CHECK(moved.frame->id == id);
    CHECK(moved.corners[0].x - rest.corners[0].x == Approx(shift));
    CHECK(moved.corners[0].y == Approx(rest.corners[0].y));  // still on a whole pixel
  }
}

TEST_CASE("a camera's zoom paints few resolutions and none for a round scale on its way") {
  TextBench bench;
  std::set<std::uint64_t> ids;
  for (int step = 0; step < 32; ++step) {
    const double zoom = 1 + step / 32.0;
    TextItem text = bench.item("Zoom", {{zoom, 0}, {0, zoom}});
    text.carried.reshaped = true;
    ids.insert(bench.quads(text).at(0).frame->id);
  }
  CHECK(ids.size() <= 3);
}

TEST_CASE("no stretch or shear paints more than a few screenfuls") {
  TextBench bench;
  std::string words;
  for (int i = 0; i < 300; ++i) words += "HHHH HHHH HHHH\n";
  TextItem text = bench.item(words);
  text.placement.position = {};
  text.placement.frame = GENERATE(Affine{{1e3, 0}, {0, 1e-2}}, Affine{{1e-2, 0}, {0, 1e9}},
                                  Affine{{40, 40}, {40, 40.5}}, Affine{{1, 1}, {1, 1}},
                                  Affine{{1e300, 0}, {0, 1e300}}, Affine{{1e-300, 0}, {0, 1}});
  text.placement.frame.origin = {160, 90};
  bench.quads(text);
  CHECK(bench.tiles.bytes() < 8 * mebibyte);
}

TEST_CASE("reveal and revealed bytes give the same tiles and each letter its own") {
  TextBench bench;
  bench.style.underline = true;
  const std::string_view words = "a office é";
  std::set<std::uint64_t> ids;
  for (std::size_t count = 1; count <= 10; ++count) {
    TextItem by_share = bench.item(words);
    TextItem by_bytes = by_share;
    by_share.reveal = 0.1 * static_cast<double>(count);
    by_bytes.revealed = count < 10 ? count : words.size();
    const std::uint64_t id = bench.quads(by_share).at(0).frame->id;
    CHECK(bench.quads(by_bytes).at(0).frame->id == id);
    ids.insert(id);
  }
  CHECK(ids.size() == 10);
}

TEST_CASE("the lines of one text can be shown apart") {
  TextBench bench;
  bench.style.underline = true;
  const TextItem both = bench.item("fine\nfine fine");
  TextItem first = both;
  TextItem second = both;
  first.revealed = 4;
  second.concealed = 5;
  CHECK(bench.inked_area(first) == Approx(bench.inked_area(bench.item("fine"))));
  CHECK(bench.inked_area(first) + bench.inked_area(second) == Approx(bench.inked_area(both)));
}

TEST_CASE("tile ids cover all that a run can say") {
  TextBench bench;
  const std::vector<TextRun> runs{{0, 1, true},
                                  {1, 2, true},
                                  {0, 2, true},
                                  {0, 1, false, true},
                                  {0, 1, false, false, true},
                                  {.end = 1, .color = black},
                                  {.end = 1, .color = transparent},
                                  {.end = 1, .size = 21}};
  TextItem text = bench.item("ab");
  std::set<std::uint64_t> ids{bench.quads(text).at(0).frame->id};
  for (const TextRun& run : runs) {
    text.runs = std::span(&run, 1);
    ids.insert(bench.quads(text).at(0).frame->id);
  }
  CHECK(ids.size() == runs.size() + 1);
}

TEST_CASE("an icon is a quad of its own that comes with its letter") {
  TextBench bench;
  bench.pixel_art = GENERATE(false, true);
  bench.picture.fit.size = {640, 360};
  bench.style.color = {255, 0, 0};
  const std::vector<TextRun> runs{{.begin = 1, .end = 4, .icon = 3, .icon_size = {16, 8}}};
  TextItem text = bench.item("H\ufffcH");
  text.runs = runs;
  text.viewer = script_viewer;
  text.placement.alpha = 0.5;
  text.reveal = 0.5;
  CHECK(bench.quads(text).back().frame != &bench.icon);

  text.reveal = 0.7;
  const Quad quad = bench.quads(text).back();
  REQUIRE(quad.frame == &bench.icon);
  CHECK(quad.color == white);
  CHECK(quad.alpha == 0.5);
  CHECK(quad.filter == (bench.pixel_art ? Filter::nearest : Filter::linear));
  const Box box = bounds_of(quad.corners);
  const double height = bench.pixel_art ? 16 : 20;  // pixel art keeps its pixels whole
  CHECK(box.bottom - box.top == Approx(height));
  CHECK(box.right - box.left == Approx(2 * height));
  CHECK((box.left + box.right) / 2 == Approx(100).margin(1));
  if (bench.pixel_art)
    CHECK(Vec2{box.left, box.top} == Vec2{std::round(box.left), std::round(box.top)});
}

}  // namespace flipbook::test
