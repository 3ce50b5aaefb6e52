// Groups, the camera, looks and transitions. Each expected value is worked out from the scene.
#include "tests/player/timeline/workbench.hpp"

using namespace flipbook::test;

namespace {

struct Studio : Workbench {
  // Where each sprite's top left and bottom right corners land.
  std::string corners(Time time = {}) const {
    std::string text;
    for (const DrawItem& item : list(time).items) {
      const auto* sprite = std::get_if<SpriteItem>(&item);
      if (!sprite) continue;
      const Affine map = sprite->placement.to_stage(sprite->size);
      const Vec2 from = map({0, 0}), to = map(sprite->size);
      text += fmt::format("{:g},{:g} {:g},{:g}; ", from.x + 0.0, from.y + 0.0, to.x, to.y);
    }
    return text;
  }

  // A letter for each item, in the order of DrawItem's alternatives.
  std::string kinds(Time time = {}) const {
    std::string text;
    for (const DrawItem& item : list(time).items) text += "strpe(|)"[item.index()];
    return text;
  }

  SpriteItem sprite(Time time) const { return std::get<SpriteItem>(list(time).items.at(0)); }
};

}  // namespace

TEST_CASE_METHOD(Studio, "scaleX and scaleY multiply scale along the picture's own axes") {
  load(R"({"tracks": [{"image": "a.png", "scale": 2, "scaleY": 0.5, "keyframes": [
    {"t": 0, "scaleX": 1, "rot": 0, "ease": "step"}, {"t": 100, "scaleX": -3, "ease": "step"},
    {"t": 200, "scaleX": 2, "rot": 90}]}]})");
  CHECK(corners(0ms) == "80,40 120,60; ");
  CHECK(corners(100ms) == "160,40 40,60; ");
  CHECK(corners(200ms) == "110,10 90,90; ");
}

TEST_CASE_METHOD(Studio, "a group moves its tracks, and with no placing leaves them be") {
  const auto in_group = [&](const std::string& placing) {
    load(R"({"tracks": [{"kind": "group", )" + placing +
         R"(, "tracks": [{"image": "a.png", "x": 30, "y": 20}]}]})");
    return corners();
  };
  CHECK(in_group(R"("z": 0)") == "20,10 40,30; ");
  CHECK(in_group(R"("anchor": "bottom-left")") == "20,10 40,30; ");
  CHECK(in_group(R"("x": 105, "y": 43)") == "25,3 45,23; ");
  CHECK(in_group(R"("anchor": "top-left", "x": 5, "y": 7, "scale": 2)") == "45,27 85,67; ");
  CHECK(in_group(R"("rot": 180)") == "180,90 160,70; ");
}

TEST_CASE_METHOD(Studio, "a group orders its own tracks, and holds its mask last") {
  load(R"({"duration": 900, "tracks": [
    {"kind": "group", "z": 1, "in": 100, "out": 500, "mask": {"kind": "rect", "in": 300},
     "tracks": [{"kind": "fx", "preset": "glow"}, {"kind": "text", "text": "a", "z": 9},
                {"image": "a.png", "z": -5}]},
    {"kind": "rect"}]})");
  CHECK(kinds(0ms) == "r");
  CHECK(kinds(100ms) == "r(ste|)");
  CHECK(kinds(500ms) == "r(ste|r)");
  CHECK(kinds(501ms) == "r");
}

TEST_CASE_METHOD(Studio, "the camera's point is at the centre, and parallax scales its move") {
  load(R"({"camera": {"keyframes": [{"t": 0, "x": 100, "y": 50}, {"t": 1000, "x": 180, "y": 70}]},
    "tracks": [{"image": "a.png"}, {"image": "a.png", "parallax": 0.5},
               {"image": "a.png", "parallax": 0}, {"image": "a.png", "parallax": 2}]})");
  CHECK(corners(500ms) == "50,30 70,50; 70,35 90,55; 90,40 110,60; 10,20 30,40; ");

  load(R"({"camera": {"x": 30, "y": 20, "zoom": 4}, "tracks": [
    {"image": "a.png", "x": 30, "y": 20}, {"image": "a.png", "x": 65, "y": 35, "parallax": 0.5}]})");
  CHECK(corners() == "60,10 140,90; 80,30 120,70; ");

  // It turns clockwise, so what was to its right is now above.
  load(R"({"camera": {"rot": 90}, "tracks": [{"image": "a.png", "x": 130}]})");
  CHECK(corners() == "90,30 110,10; ");
}

TEST_CASE_METHOD(Studio, "a group hands its parallax down, unless a track has its own") {
  load(R"({"camera": {"x": 140}, "tracks": [{"kind": "group", "x": 110, "parallax": 0.5,
    "tracks": [{"image": "a.png"}, {"image": "a.png", "parallax": 1}]}]})");
  CHECK(corners() == "80,40 100,60; 60,40 80,60; ");
}

TEST_CASE_METHOD(Studio, "captions stay put under the camera, and find their clip in a group") {
  add_clip("said", 5, R"("fps": 10, "captions": {"en": [{"in": 0, "out": 400, "text": "Hi"}]})");
  load(R"({"camera": {"x": 0, "zoom": 2}, "markers": {"m": {"track": "v", "source": 300}},
    "tracks": [{"kind": "group", "tracks": [{"id": "v", "clip": "said", "in": 50}]},
               {"kind": "text", "captions": "v"}]})");
  CHECK(std::get<TextItem>(list(100ms).items.back()).placement.frame == Affine());
  CHECK(timeline.markers.at(0).second == 350ms);
}

TEST_CASE_METHOD(Studio, "tint and crop follow their keyframes") {
  load(R"({"tracks": [{"image": "a.png", "keyframes": [
    {"t": 0, "tint": "#ff000000", "crop": [0, 0.5, 1, 0]},
    {"t": 1000, "tint": "#0064c8", "crop": [0.5, 0, 0, 0]}]}]})");
  CHECK(kinds(0ms).empty());
  CHECK(sprite(250ms).look.tint == Color{191, 25, 50, 64});
  CHECK(sprite(250ms).look.crop == Crop{0.125, 0.375, 0.75, 0});
}

TEST_CASE_METHOD(Studio, "a rectangle's size, colour and radius follow their keyframes") {
  load(R"({"tracks": [{"kind": "rect", "keyframes": [
    {"t": 0, "size": [0, 10], "color": "#000", "radius": 0},
    {"t": 1000, "size": [80, 30], "color": "#c86400", "radius": 8}]}, {"kind": "rect"}]})");
  const DrawList drawn = list(500ms);
  const auto& rect = std::get<RectItem>(drawn.items.at(0));
  CHECK(rect.size == Vec2{40, 20});
  CHECK(rect.color == Color{100, 50, 0});
  CHECK(rect.radius == 4);
  CHECK(std::get<RectItem>(drawn.items.at(1)).size == Vec2{200, 100});
}

TEST_CASE_METHOD(Studio, "a list of effects keeps its order, and keys colours and points") {
  load(R"({"tracks": [{"image": "a.png", "in": 100, "fx": [
    {"preset": "glow", "keyframes": [{"t": 0, "hue": "#f00", "params": {"power": 0}},
                                     {"t": 1000, "hue": "#00f", "power": 8}]},
    {"preset": "sepia", "opacity": 0},
    {"preset": "chromatic", "keyframes": [{"t": 0, "offset": [0, 4], "opacity": 0},
                                          {"t": 1000, "offset": [8, 0], "opacity": 1}]}]}]})");
  const DrawList drawn = list(250ms);
  REQUIRE(sprite(250ms).look.effect_count == 2);
  const Effect &glow = drawn.effects[0], &lens = drawn.effects[1];
  CHECK(drawn.params[glow.first_param][0] == 2);
  CHECK(drawn.params[glow.first_param + 1] == Uniform{0.75, 0, 0.25, 1});
  CHECK(glow.time == 150ms);
  CHECK(drawn.params[lens.first_param + 1] == Uniform{2, 3, 0, 0});
  CHECK(lens.opacity == 0.25);
  CHECK(found.warnings.empty());
}

TEST_CASE_METHOD(Studio, "transitions run from in and up to out, wherever those are") {
  for (const int start : {0, 700}) {
    load(fmt::format(R"({{"duration": 3000, "markers": {{"m": {}}}, "tracks": [
      {{"image": "a.png", "in": "m", "out": "m+1000", "transitionIn": "wipe",
        "transitionOut": {{"type": "zoom", "duration": 200, "ease": "inQuad"}}}}]}})",
                     start));
    const Time in = start * 1ms;
    CHECK(kinds(in).empty());
    CHECK(sprite(in + 100ms).look.coming.shown == 0.25);
    CHECK(sprite(in + 400ms).look == Look());
    CHECK(sprite(in + 800ms).look == Look());
    CHECK(sprite(in + 900ms).placement.scale == 0.75);
    CHECK(sprite(in + 900ms).look.going.fade() == 0.75);
    CHECK(kinds(in + 1000ms).empty());
  }
  load(R"({"tracks": [{"kind": "fx", "preset": "glow", "opacity": 0.5, "transitionIn": "fade"}]})");
  CHECK(snapshot(100ms) == "glow(2) t 100 opacity 0.125");
}

TEST_CASE_METHOD(Studio, "a scene lasts until the latest of the new times too") {
  const auto duration_of = [&](const std::string& fields) {
    load("{" + fields + "}");
    return timeline.duration;
  };
  CHECK(duration_of(R"("camera": {"keyframes": [{"t": 70, "x": 1}]})") == 70ms);
  CHECK(duration_of(R"("loopFrom": 0, "loopTo": 80)") == 80ms);
  CHECK(duration_of(R"("tracks": [{"kind": "rect", "in": 50, "transitionIn": "fade"}])") == 450ms);
  CHECK(duration_of(R"("tracks": [{"kind": "rect", "fx": {"preset": "glow",
                                   "keyframes": [{"t": 90, "power": 1}]}}])") == 90ms);
  CHECK(duration_of(R"("tracks": [{"kind": "group", "tracks": [{"clip": "c"}]}])") == 500ms);
  CHECK(duration_of(R"("tracks": [{"kind": "group", "out": 60, "tracks": [{"clip": "c"}]}])") ==
        60ms);
}

TEST_CASE_METHOD(Studio, "a lap repeats keyframes and clips, while what loops runs on") {
  load(R"({"duration": 1000, "loopFrom": 100, "loopTo": 400, "tracks": [
    {"clip": "c"}, {"clip": "c", "loop": true}, {"clip": "c", "loop": true, "in": 400}]})");
  const auto shown = [&](std::int64_t laps) {
    std::string text;
    for (Time time = 0ms; time <= 1200ms; time += 100ms) {
      DrawList drawn;
      evaluate(timeline, {time, 1, laps}, true, drawn);
      for (const DrawItem& item : drawn.items)
        text += std::to_string(std::get<SpriteItem>(item).frame);
      text += ' ';
    }
    return text;
  };
  CHECK(shown(endless_laps) == "00 11 22 33 14 20 31 12 23 34 10 21 32 ");
  CHECK(shown(2) == "00 11 22 33 14 20 31 12 23 34 400 411 422 ");
}

TEST_CASE_METHOD(Studio, "a track that is out at loopFrom does not come back with a lap") {
  load(R"({"loopFrom": 100, "loopTo": 400, "tracks": [{"kind": "rect", "out": 100}]})");
  CHECK(kinds(100ms) == "r");
  DrawList drawn;
  evaluate(timeline, {400ms, 1, endless_laps}, true, drawn);
  CHECK(drawn.items.empty());
}

TEST_CASE_METHOD(Studio, "a looping track that each lap brings on anew starts afresh") {
  files.put("scenes/inner.json", R"({"duration": 900, "tracks": [{"clip": "c", "loop": true}]})");
  const std::string track =
      GENERATE(R"("clip": "c", "loop": true)", R"("kind": "scene", "scene": "inner")");
  load(R"({"loopFrom": 200, "loopTo": 600, "tracks": [{"in": 300, "out": 599, )" + track + "}]}");
  std::string frames;
  for (Time time = 0ms; time < 1400ms; time += 100ms) {
    DrawList drawn;
    evaluate(timeline, {time, 1, endless_laps}, true, drawn);
    frames += drawn.items.empty()
                  ? "."
                  : std::to_string(std::get<SpriteItem>(drawn.items[drawn.items.size() / 2]).frame);
  }
  CHECK(frames == "...012.012.012");
}

TEST_CASE_METHOD(Studio, "a track takes the in and out that it leaves unsaid from its group") {
  const auto in_group = [&](const std::string& fields) {
    load(R"({"duration": 3000, "tracks": [{"kind": "group", "in": 200, "out": 2000, "tracks": [
      {"kind": "group", "tracks": [{"transitionIn": "fade", "transitionOut": "fade", )" +
         fields + "}]}]}]}");
  };
  const auto held = [&](Time time) { return std::get<SpriteItem>(list(time).items.at(2)); };
  in_group(R"("clip": "c")");
  CHECK(held(300ms).look.coming.shown == 0.25);
  CHECK(held(1800ms).look.going.shown == 0.5);
  CHECK(held(300ms).frame == 3);
  in_group(R"("clip": "c", "in": 100, "out": 2100)");
  CHECK(held(300ms).look.coming.shown == 0.5);
  CHECK(held(1800ms).look.going.shown == 0.75);
  in_group(R"("kind": "fx", "preset": "glow")");
  CHECK(std::get<Effect>(list(300ms).items.at(2)).opacity == 0.25);
}

TEST_CASE_METHOD(Studio, "a scene with no duration has time for both transitions of a track") {
  const auto length = [&](const std::string& group, const std::string& fields) {
    load(R"({"tracks": [{"kind": "group", )" + group + R"("tracks": [{"kind": "rect", )" + fields +
         R"("transitionIn": "fade", "transitionOut": {"type": "fade", "duration": 300}}]}]})");
    return to_ms(timeline.duration);
  };
  CHECK(length("", "") == 700);
  CHECK(length("", R"("in": 100,)") == 800);
  CHECK(length(R"("in": 1000,)", "") == 1700);
  CHECK(length("", R"("out": 500,)") == 500);
  CHECK(length(R"("out": 500,)", "") == 500);
}
