#include "player/picture/composer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/base/limits.hpp"
#include "player/picture/transform.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using Corners = std::array<Vec2, 4>;
using Ids = std::set<std::uint64_t>;

struct Bench {
  Composer composer;
  FontSet fonts;
  Frame frame{7, Image({40, 20})};
  DrawList list{.stage = {640, 360}};
  Size target{640, 360};

  std::vector<Quad> quads(const DrawItem& item) {
    list.items = {item};
    const auto frame_of = [this](const SpriteItem& sprite) {
      return sprite.frame == 0 ? &frame : nullptr;
    };
    std::vector<Quad> found;
    for (const Layer& layer : composer.compose(list, fonts, frame_of, target).layers) {
      found.push_back(std::get<Quad>(layer));
    }
    return found;
  }

  Ids ids(const DrawItem& item) {
    Ids found;
    for (const Quad& quad : quads(item)) found.insert(quad.frame->id);
    return found;
  }
};

std::string numbered_lines(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += "Line number " + std::to_string(i) + "\n";
  return text;
}

}  // namespace

TEST_CASE("the stage is fitted with bars and by whole multiples for pixel art") {
  const auto fit = [](Size target, bool pixel_art) {
    const StageFit found = fit_stage({320, 180}, target, pixel_art);
    return std::array{found.x, found.y, found.size.width, found.size.height};
  };
  CHECK(fit({800, 600}, false) == std::array{0, 75, 800, 450});
  CHECK(fit({1000, 360}, false) == std::array{180, 0, 640, 360});
  CHECK(fit({800, 600}, true) == std::array{80, 120, 640, 360});
  CHECK(fit({160, 160}, true) == std::array{0, 35, 160, 90});
  CHECK(fit({0, 0}, false) == std::array{0, 0, 0, 0});
}

TEST_CASE("a sprite turns and scales about its anchor and flips in place") {
  Bench bench;
  const auto corners = [&](const Placement& placement, bool flip_x = false, bool flip_y = false) {
    return bench.quads(SpriteItem{0, 0, {40, 20}, placement, flip_x, flip_y}).at(0).corners;
  };
  CHECK(corners({{100, 50}}) == Corners{{{80, 40}, {120, 40}, {120, 60}, {80, 60}}});
  CHECK(corners({{100, 50}, {0, 0}, 2, 90}) ==
        Corners{{{100, 50}, {100, 130}, {60, 130}, {60, 50}}});
  CHECK(corners({{0, 0}, {0, 0}}, true) == Corners{{{40, 0}, {0, 0}, {0, 20}, {40, 20}}});
  CHECK(corners({{0, 0}, {0, 0}}, false, true) == Corners{{{0, 20}, {40, 20}, {40, 0}, {0, 0}}});
  CHECK(corners({{100.3, 50.6}})[0].x == Approx(80.3));
  bench.list.pixel_art = true;
  CHECK(corners({{100.3, 50.6}}) == Corners{{{80, 41}, {120, 41}, {120, 61}, {80, 61}}});
}

TEST_CASE("items keep their order and a sprite with no frame is left out") {
  Bench bench;
  bench.list.items = {RectItem{{4, 4}, {}, {1, 2, 3}}, SpriteItem{.frame = 1},
                      Effect{.opacity = 0.5}};
  const Picture& picture = bench.composer.compose(
      bench.list, bench.fonts, [](const SpriteItem&) { return nullptr; }, bench.target);
  REQUIRE(picture.layers.size() == 2);
  CHECK(std::get<Quad>(picture.layers[0]).color == Color{1, 2, 3});
  CHECK(std::get<Effect>(picture.layers[1]).opacity == 0.5);
}

TEST_CASE("resting text lands pixel for pixel on any target") {
  Bench bench;
  bench.target = GENERATE(Size{640, 360}, Size{1001, 777}, Size{333, 150}, Size{3840, 2160});
  const Size fit = fit_stage(bench.list.stage, bench.target, false).size;
  const TextStyle style{.size = 31};
  const auto quads =
      bench.quads(TextItem{"The Long\nNight", "en", &style, {{301, 177.5}, {0.5, 1}, 1.5}});
  REQUIRE_FALSE(quads.empty());
  for (const Quad& quad : quads) {
    const Box box = bounds_of(quad.corners);
    const double left = box.left * fit.width / 640;
    const double top = box.top * fit.height / 360;
    CHECK(left == Approx(std::round(left)).margin(1e-6));
    CHECK(top == Approx(std::round(top)).margin(1e-6));
    CHECK(box.right * fit.width / 640 - left == Approx(quad.source[2] - quad.source[0]));
    CHECK(box.bottom * fit.height / 360 - top == Approx(quad.source[3] - quad.source[1]));
  }
}

TEST_CASE("moving text keeps its tiles and moves by fractions of a pixel") {
  Bench bench;
  const TextStyle style;
  const Quad rest = bench.quads(TextItem{"Roll", "en", &style, {{320, 100}}}).at(0);
  const std::uint64_t id = rest.frame->id;
  const Quad moved = bench.quads(TextItem{"Roll", "en", &style, {{320, 100.3}}}).at(0);
  CHECK(moved.frame->id == id);
  CHECK(moved.corners[0].y - rest.corners[0].y == Approx(0.3));
  CHECK(moved.corners[0].x == rest.corners[0].x);
}

TEST_CASE("a zoom paints few resolutions and never magnifies") {
  Bench bench;
  const TextStyle style{.size = 20};
  Ids all;
  for (int frame = 1; frame < 127; ++frame) {
    const Quad quad =
        bench.quads(TextItem{"Zoom", "en", &style, {{320, 180}, {0.5, 0.5}, 1 + frame / 127.0}})
            .at(0);
    all.insert(quad.frame->id);
    CHECK(quad.source[2] - quad.source[0] > quad.corners[1].x - quad.corners[0].x);
  }
  CHECK(all.size() <= 3);
}

TEST_CASE("tile ids follow content and not addresses or history") {
  const TextStyle style{.shadow = TextShadow{}};
  const auto ids_of = [](Bench& bench, const std::string& text, const TextStyle& copied) {
    const auto elsewhere = std::make_unique<TextStyle>(copied);
    return bench.ids(TextItem{text, "en", elsewhere.get(), {{320, 180}}});
  };
  Bench fresh;
  Bench used;
  std::vector<TextStyle> others(16, style);
  others[0].size = 47;
  others[1].color.a = 9;
  others[2].align = Align::left;
  others[3].bold = true;
  others[4].italic = true;
  others[5].underline = true;
  others[6].strike = true;
  others[7].outline_width = 1;
  others[8].outline_color.r = 1;
  others[9].shadow.reset();
  others[10].shadow->blur = 1;
  others[11].shadow->x = 1;
  others[12].line_height = 1;
  others[13].letter_spacing = 1;
  others[14].max_width = 500;
  others[15].weight = 300;
  std::set<Ids> seen{ids_of(used, "0:02", style)};
  for (const TextStyle& other : others) seen.insert(ids_of(used, "0:01", other));
  seen.insert(ids_of(used, "0:01", style));
  CHECK(seen.size() == others.size() + 2);
  CHECK(ids_of(used, "0:01", style) == ids_of(fresh, "0:01", style));
}

TEST_CASE("credits of any height take a screenful of tiles and bounded memory") {
  Bench bench;
  const std::string text = numbered_lines(5000);
  const TextStyle style;
  for (int step = 0; step <= 60; ++step) {
    const double share = step / 60.0;
    const auto quads =
        bench.quads(TextItem{text, "en", &style, {{320, 360 * share}, {0.5, share}}});
    CHECK((quads.size() >= 3 && quads.size() <= 4));
  }
  CHECK(bench.composer.text_bytes() < 30 * mebibyte);
}

TEST_CASE("text at an extreme scale or place costs no more than the screen") {
  Bench bench;
  const TextStyle style{.outline_width = 2, .shadow = TextShadow{.blur = 6}};
  const double scale = GENERATE(1e-12, 0.001, -300.1, 1e9);
  const double x = GENERATE(320.0, 1e300);
  CHECK(bench.quads(TextItem{"I", "en", &style, {{x, 180}, {0.5, 0.5}, scale, 33}}).size() < 40);
}

}  // namespace flipbook::test
