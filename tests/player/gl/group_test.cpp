#include <cmath>

#include "tests/player/gl/studio.hpp"

using namespace flipbook::test;

namespace {

using Layers = std::vector<Layer>;

constexpr Size group_stage{96, 64};

Quad box(double x, double y, double width, double height, Color color = white,
         Blend blend = Blend::normal) {
  return {.corners = {{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}},
          .color = color,
          .blend = blend};
}

Layers operator+(Layers first, const Layers& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Its area is the stage unless it has another.
Layers grouped(Group group, const Layers& layers, const Layers& mask = {}) {
  group.layer_count = static_cast<std::uint32_t>(layers.size());
  group.mask_count = static_cast<std::uint32_t>(mask.size());
  if (group.corners[0] == group.corners[2])
    group.corners = box(0, 0, group_stage.width, group_stage.height).corners;
  return Layers{group} + layers + mask;
}

// It needs a surface, and should look as if it did not.
Layers on_surface(const Layers& layers) {
  return grouped({}, layers, {box(-99.5, -99, 999, 999)});
}

Frame hazy_frame(Size size) {
  return make_frame(size,
                    [](int x, int y) { return rgba(6 * x, 250 - 5 * y, 90, 40 + 3 * (x + y)); });
}

}  // namespace

TEST_CASE("a group that needs no surface costs no offscreen pass") {
  const Frame frame = pattern_frame({30, 20});
  Studio studio(group_stage);
  const Layers sprites{place(frame, 3, 4), place(frame, 20, 9, 1.3, 10)};
  const Image plain = studio.draw(sprites);
  CHECK(largest_difference(studio.draw(grouped({}, grouped({}, sprites))), plain) == 0);
  CHECK(studio.renderer->counters().offscreen_passes == 0);
  studio.draw(grouped({.alpha = 0.5}, sprites));
  CHECK(studio.renderer->counters().offscreen_passes == 3);  // a clear and the two
}

TEST_CASE("a sprite keeps its bits on a group's surface", "[deep]") {
  const Frame opaque = pattern_frame({30, 20});
  const Frame hazy = hazy_frame({30, 20});
  Studio studio(group_stage);
  studio.background = rgba(10, 90, 160);
  Quad hard = place(opaque, 40.5, 30.5);
  hard.filter = Filter::nearest;
  for (const Quad& sprite : {place(opaque, -3, 50), place(hazy, 7, 9), hard})
    CHECK(largest_difference(studio.draw(on_surface({sprite})), studio.draw({sprite})) == 0);
}

TEST_CASE("a group fades and is tinted and blended as one picture") {
  Studio studio(group_stage);
  studio.background = rgba(100, 100, 100);
  const Layers overlapping{box(0, 0, 20, 20, rgba(200, 0, 0)),
                           box(10, 0, 20, 20, rgba(0, 200, 50))};
  const auto overlap = [&](const Group& group) {
    return pixel_at(studio.draw(grouped(group, overlapping)), 15, 5);
  };
  CHECK(largest_difference(overlap({.alpha = 0.5}), rgba(50, 150, 75)) <= 1);
  CHECK(largest_difference(overlap({.color = rgba(255, 51, 0)}), rgba(0, 40, 0)) <= 1);
  CHECK(largest_difference(overlap({.blend = Blend::add}), rgba(100, 255, 150)) <= 1);
  CHECK(largest_difference(overlap({.blend = Blend::multiply}), rgba(0, 78, 20)) <= 1);
}

TEST_CASE("layers blend with what is under a group that fades") {
  const Frame ground = pattern_frame(group_stage);
  const Frame hazy = hazy_frame({40, 30});
  Studio studio(group_stage);
  Layers mixed{box(30, 20, 30, 30, rgba(20, 60, 10, 150))};
  double x = 0;
  for (const Blend blend : {Blend::multiply, Blend::screen, Blend::normal, Blend::multiply}) {
    Quad quad = place(hazy, x += 11, 12);
    quad.blend = blend;
    mixed.emplace_back(quad);
  }
  mixed.emplace_back(box(5, 5, 80, 20, rgba(20, 10, 18), Blend::add));
  const Layers under{place(ground)};
  const Image whole = studio.draw(under + mixed);
  CHECK(largest_difference(studio.draw(under + on_surface(mixed)), whole) <= 3);
  CHECK(largest_difference(studio.draw(under + on_surface(on_surface(mixed))), whole) <= 3);

  const Frame halfway = make_frame(group_stage, [&](int column, int row) {
    const Color a = pixel_at(whole, column, row);
    const Color b = pixel_at(ground.image, column, row);
    return rgba((a.r + b.r) / 2, (a.g + b.g) / 2, (a.b + b.b) / 2);
  });
  CHECK(mean_difference(studio.draw(under + grouped({.alpha = 0.5}, mixed)), halfway.image) < 0.5);
}

TEST_CASE("added light stays light under a group's effects and shows on an empty stage") {
  Studio studio(group_stage);
  const Layers light{box(10, 10, 40, 40, rgba(100, 0, 0), Blend::add)};
  const Color alone = pixel_at(studio.draw(grouped({.alpha = 0.5}, light)), 30, 30);
  CHECK(largest_difference(alone, rgba(255, 0, 0, 50)) <= 1);

  studio.background = rgba(0, 120, 60);
  const std::array effects{studio.effect(builtin("blur"), 0, {{"radius", 2}}),
                           studio.effect(builtin("grayscale"))};
  const Image image =
      studio.draw(grouped({.effects = effects}, light + Layers{box(60, 10, 30, 40, black)}));
  CHECK(largest_difference(pixel_at(image, 30, 30), rgba(21, 141, 81)) <= 1);  // 0.2126 of red
  CHECK(largest_difference(pixel_at(image, 75, 30), black) <= 1);
}

TEST_CASE("a mask cuts by its alpha after the effects and may hold groups") {
  Studio studio(group_stage);
  studio.background = black;
  const Layers halves = grouped({.alpha = 0.4}, {box(20, 0, 20, 64), box(30, 0, 20, 64)}) +
                        Layers{box(50, 0, 10, 64, black, Blend::add)};
  const std::array blur{studio.effect(builtin("blur"), 0, {{"radius", 3}})};
  const Image image = studio.draw(grouped({.effects = blur}, {box(5, 5, 80, 50)}, halves));
  for (const auto& [x, grey] : {std::pair{19, 0}, {20, 102}, {35, 102}, {59, 255}, {60, 0}})
    CHECK(+pixel_at(image, x, 30).r == Approx(grey).margin(1));
  CHECK(pixel_at(studio.draw(grouped({}, {box(5, 5, 80, 50)}, {box(0, 0, 0, 0)})), 30, 30) ==
        black);
}

TEST_CASE("a mask of whole pixels cuts exactly and takes no surface") {
  Studio studio(group_stage);
  const Quad window = box(20, 10, 30, 5);
  const Image expected = studio.draw({window});
  const std::uint64_t before = studio.renderer->counters().offscreen_passes;
  const Image cut = studio.draw(grouped({}, {box(0, 0, 96, 64)}, {window}));
  CHECK(largest_difference(cut, expected) == 0);
  CHECK(studio.renderer->counters().offscreen_passes == before + 2);  // a clear and the box
}

TEST_CASE("every preset looks on a group of one sprite as it does on the sprite") {
  const Frame frame = pattern_frame({48, 32});
  Studio studio(group_stage);
  studio.background = rgba(30, 30, 60);
  Quad skewed = place(frame, 70, 10);
  skewed.corners = {{{70, 10}, {22, 18}, {32, 52}, {80, 44}}};  // and mirrored
  for (const std::string& name : builtin_preset_names()) {
    const std::array effect{studio.effect(builtin(name), 300, {{"radius", 3}, {"size", 9}})};
    for (Quad sprite :
         {place(frame, 20, 12), place(frame, 40, 2, 1, 30), skewed, place(frame, -9, -7, 2.4)}) {
      CAPTURE(name, sprite.corners[0].x);
      const Image group =
          studio.draw(grouped({.corners = sprite.corners, .effects = effect}, {sprite}));
      sprite.effect = effect[0];
      // What a preset moves has been filtered once more, which softens its edges.
      CHECK(mean_difference(group, studio.draw({sprite})) < 0.8);
    }
  }
}

TEST_CASE("effects run in order and their spills add up from off the stage") {
  Studio studio(group_stage);
  studio.background = black;
  const Effect right =
      studio.effect(own_preset("uniform float by = 10.0;\n#pragma spill by\n"
                               "vec4 effect(vec2 p) { return source(p - vec2(by, 0)); }"));
  const Quad hidden = box(-14, 20, 8, 8, rgba(200, 100, 0));
  const std::array chain{
      right, studio.effect(builtin("invert")), right,
      studio.effect(own_preset("vec4 effect(vec2 p) { return source(p).gbra; }"))};
  const Image image = studio.draw(grouped({.corners = hidden.corners, .effects = chain}, {hidden}));
  for (int x = 0; x < 20; ++x)
    CHECK(pixel_at(image, x, 24) == (x >= 6 && x < 14 ? rgba(155, 255, 55) : black));
}

TEST_CASE("no preset loses the layers that lie outside a group's area") {
  Studio studio(group_stage);
  const Quad area = box(0, 0, 30, 20);
  const Quad outside = box(50, 30, 40, 30, rgba(200, 160, 90));
  for (const std::string& name : builtin_preset_names()) {
    CAPTURE(name);
    const std::array effect{studio.effect(builtin(name), 0, {{"radius", 3}, {"amount", 0.05F}})};
    for (const Layers& layers : {grouped({.corners = area.corners, .effects = effect}, {outside}),
                                 grouped({.corners = area.corners}, {outside, effect[0]})}) {
      const Color color = pixel_at(studio.draw(layers), 70, 45);
      CHECK(color.a > 250);
      CHECK(color.r > 30);
    }
  }
}

TEST_CASE("an effect within a group filters only what the group has painted") {
  Studio studio(group_stage);
  studio.background = rgba(10, 20, 30);
  const Color red = rgba(200, 0, 0);
  const Image image = studio.draw(
      Layers{box(0, 0, 8, 8, red)} +
      grouped({}, {box(8, 0, 8, 8, red), studio.effect(builtin("invert")), box(16, 0, 8, 8, red)}));
  CHECK(pixel_at(image, 4, 4) == red);
  CHECK(pixel_at(image, 12, 4) == rgba(55, 255, 255));
  CHECK(pixel_at(image, 20, 4) == red);
  CHECK(pixel_at(image, 30, 4) == studio.background);
}

TEST_CASE("a nested scene at half size looks as it does in a window of half the size") {
  const Frame frame = pattern_frame(group_stage);
  Studio studio(group_stage);
  studio.background = black;
  for (const std::string& name : builtin_preset_names()) {
    CAPTURE(name);
    Effect effect = studio.effect(builtin(name), 300);
    REQUIRE_OK(studio.offscreen->resize({48, 32}));
    const Image alone = studio.draw({place(frame), effect});
    REQUIRE_OK(studio.offscreen->resize(group_stage));
    const Quad half = place(frame, 20, 10, 0.5);
    effect.scale = 0.5;
    const Frame expected = make_frame(group_stage, [&](int x, int y) {
      return x >= 20 && x < 68 && y >= 10 && y < 42 ? pixel_at(alone, x - 20, y - 10) : black;
    });
    const Image nested =
        studio.draw(grouped({.corners = half.corners, .is_stage = true}, {half, effect}));
    CHECK(largest_difference(nested, expected.image) <= 3);
  }
}

TEST_CASE("a backdrop in a nested scene keeps its border") {
  Studio studio(group_stage);
  Quad backdrop = box(20, 10, 48, 32, rgba(90, 160, 220));
  const Image plain = studio.draw({backdrop});
  backdrop.effect = studio.effect(builtin("blur"));
  const Group scene{.corners = backdrop.corners, .is_stage = true};
  CHECK(largest_difference(studio.draw(grouped(scene, {backdrop})), plain) <= 1);
}

TEST_CASE("a group neither hides what shows through it nor passes for a full-screen effect") {
  const Frame frame = pattern_frame(group_stage);
  Studio studio(group_stage);
  const Layers red{box(0, 0, 96, 64, rgba(200, 0, 0))};
  const Layers blue{box(0, 0, 96, 64, rgba(0, 0, 200))};
  CHECK(pixel_at(studio.draw(red + grouped({.alpha = 0.5}, blue)), 9, 9) == rgba(100, 0, 100));
  const Layers inverted = grouped({}, {box(0, 0, 8, 8, black), studio.effect(builtin("invert"))});
  const Image image = studio.draw(Layers{place(frame)} + inverted);
  CHECK(pixel_at(image, 4, 4) == white);
  CHECK(pixel_at(image, 40, 40) == pixel_at(frame.image, 40, 40));

  const std::uint64_t before = studio.renderer->counters().passes;
  studio.draw(inverted + grouped({}, blue));
  CHECK(studio.renderer->counters().passes == before + 1);
}

TEST_CASE("small groups share small surfaces which go when they are idle") {
  Studio studio({640, 360});
  const std::array effects{studio.effect(builtin("sepia"))};
  const Group fading{.corners = box(0, 0, 640, 360).corners, .effects = effects, .alpha = 0.5};
  studio.draw({box(0, 0, 9, 9)});
  Layers layers;
  for (int i = 0; i < 100; ++i) layers = layers + grouped(fading, {box(6 * i, 3 * i, 20, 20)});
  studio.draw(layers);
  CHECK(studio.renderer->counters().texture_bytes == 2 * 64 * 64 * 8);
  for (int i = 0; i < 5; ++i) studio.draw({});
  CHECK(studio.renderer->counters().texture_bytes == 0);
}

TEST_CASE("groups nest fifty deep, also in masks, and then take turns with a few surfaces") {
  Studio studio(group_stage);
  studio.background = black;
  Layers faded{box(8, 8, 20, 20)};
  Layers masked = faded;
  for (int i = 0; i < 50; ++i) {
    faded = grouped({.alpha = 0.99}, faded);
    masked = grouped({}, {box(0, 0, 96, 64)}, masked);
  }
  CHECK(+pixel_at(studio.draw(faded), 9, 9).r == Approx(255 * std::pow(0.99, 50)).margin(3));
  CHECK(studio.renderer->counters().texture_bytes == 2 * 64 * 64 * 8);
  CHECK(largest_difference(studio.draw(masked), studio.draw({box(8, 8, 20, 20)})) == 0);
}

TEST_CASE("the edges of a skewed and mirrored quad cover pixels by their share") {
  Studio studio(group_stage);
  const Quad quad{.corners = {{{60, 8}, {20, 8}, {30, 48}, {70, 48}}}};
  for (const Layers& layers : {Layers{quad}, on_surface({quad})}) {
    const Image image = studio.draw(layers);
    for (int step = 4; step < 36; ++step) {
      const double past = (step % 4 + 0.5) / 4;  // the sides run one across for four down
      CHECK(+pixel_at(image, 20 + step / 4, 8 + step).a == Approx(255 * (1 - past)).margin(6));
      CHECK(+pixel_at(image, 60 + step / 4, 8 + step).a == Approx(255 * past).margin(6));
    }
  }
}
