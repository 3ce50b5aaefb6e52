// What each step does to the stage. Smoothstep is 3t² − 2t³: 0.15625 at a quarter, 0.5 at half.
#include <cmath>

#include "player/text/clusters.hpp"
#include "player/text/layout.hpp"
#include "tests/player/cutscene/playhouse.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Playhouse, "a move at a speed is even and faces its way and ends on the mark") {
  perform(R"({"type": "move", "actor": "a", "to": "gate", "speed": "walk"})");
  run(2500ms);
  CHECK(actor().at.x == Approx(300));
  CHECK(actor().facing == Facing::right);
  CHECK(actor().animation == "walk");
  run(10s);
  CHECK(clock() == 7500ms);  // 600 pixels at 80 a second
  CHECK(actor().at == Vec3{700, 200});
  CHECK(actor().animation == "idle");
}

TEST_CASE_METHOD(Playhouse, "a move with a duration eases and takes tiles and a third number") {
  perform(R"({"type": "move", "actor": "b", "to": [0, -4, 1], "unit": "tiles", "duration": 1000,
              "animation": "fly", "endAnimation": "sit"},
             {"type": "move", "actor": "a", "to": "b", "speed": "run"})",
          R"("tileSize": 16,)");
  run(250ms);
  CHECK(actor("b").at.y == Approx(-64 * 0.15625));
  CHECK(actor("b").facing == Facing::up);
  CHECK(actor("b").animation == "fly");
  run(750ms);
  CHECK(actor("b").animation == "sit");
  CHECK(actor().animation == "run");
  run(1min);
  CHECK(actor().at == Vec3{0, -64, 1});
}

TEST_CASE_METHOD(Playhouse, "a path passes through its points at an even pace") {
  perform(
      R"({"type": "move", "actor": "b", "path": [[30, 10], [400, 300], [420, 0]], "speed": 100})");
  double nearest = 1e9;
  for (Vec3 before = actor("b").at; run(10ms), director().performing();) {
    const Vec3 now = actor("b").at;
    REQUIRE(std::hypot(now.x - before.x, now.y - before.y) == Approx(1).epsilon(0.02));
    nearest = std::min(nearest, std::hypot(now.x - 400, now.y - 300));
    before = now;
  }
  CHECK(nearest <= 0.5);
  CHECK(actor("b").at == Vec3{420, 0});
}

TEST_CASE_METHOD(Playhouse, "a step that takes over starts from where the thing is") {
  perform(R"({"type": "move", "actor": "b", "to": [1000, 0], "speed": 100, "parallel": true},
             {"type": "fade", "duration": 4000, "ease": "linear", "parallel": true},
             {"type": "wait", "duration": 1000},
             {"type": "fade", "to": "in", "duration": 1000, "ease": "linear", "parallel": true},
             {"type": "move", "actor": "b", "to": [100, 100], "speed": 100})");
  run(1500ms);
  CHECK(actor("b").at.x == Approx(100));
  CHECK(actor("b").at.y == Approx(50));
  CHECK(stage().fade.amount == Approx(0.125));
  run(1min);
  CHECK(clock() == 2s);
}

TEST_CASE_METHOD(Playhouse, "a route does its items in turn") {
  perform(R"({"type": "route", "actor": "b", "route": [
    {"type": "move", "direction": "right", "steps": 5}, {"type": "turn", "direction": "up"},
    {"type": "wait", "duration": 500}, {"type": "speed", "speed": 320},
    {"type": "transparent", "opacity": 0.5}, {"type": "move", "direction": "down", "steps": 10},
    {"type": "animate", "animation": "bow"}]})");
  run(1s);
  CHECK(actor("b").at.x == Approx(80));
  run(1200ms);
  CHECK(actor("b") == ActorState{{160, 0}, Facing::up, "idle", 2s});
  run(800ms);
  CHECK(actor("b").at.y == Approx(160));
  CHECK(actor("b").opacity == 0.5);
  run(1min);
  CHECK(clock() == 3500ms);
  CHECK(actor("b").at == Vec3{160, 320});
  CHECK(actor("b").animation == "bow");
}

TEST_CASE_METHOD(Playhouse, "place and spawn and despawn and face and animate take no time") {
  perform(R"({"type": "place", "actor": "a", "at": "gate", "direction": "up"},
             {"type": "spawn", "actor": "imp", "at": [5, 6], "prefab": "demon"},
             {"type": "face", "actor": "imp", "to": "a"},
             {"type": "animate", "actor": "imp", "animation": "grin"},
             {"type": "face", "actor": "b", "direction": "left"},
             {"type": "despawn", "actor": "b"})");
  CHECK(heard() == "lock start:x spawn despawn end:x:finished unlock");
  CHECK(events[2].actor + events[2].prefab + events[3].actor == "impdemonb");
  CHECK(actor() == ActorState{{700, 200}, Facing::up});
  CHECK(actor("imp") ==
        ActorState{.at = {5, 6}, .facing = Facing::right, .animation = "grin", .prefab = "demon"});
  CHECK(actor("b") == ActorState{.facing = Facing::left, .visible = false});
}

TEST_CASE_METHOD(Playhouse, "an emote lasts a second") {
  perform(R"({"type": "emote", "actor": "a", "emote": "!"})");
  run(999ms);
  CHECK(actor().emote == "!");
  run(1ms);
  CHECK(actor().emote.empty());
  CHECK_FALSE(director().performing());
}

TEST_CASE_METHOD(Playhouse, "the camera goes to and by and back") {
  perform(R"({"type": "camera", "to": "gate", "zoom": 2},
             {"type": "camera", "by": [100, 0], "speed": 200},
             {"type": "cameraBack", "duration": 800}, {"type": "waitForInput"})");
  CHECK(stage().camera == CameraState{{960, 540}, 1});
  run(600ms);
  CHECK(stage().camera == CameraState{{830, 370}, 1.5});
  run(850ms);
  CHECK(stage().camera == CameraState{{750, 200}, 2});
  run(650ms);
  CHECK(stage().camera == CameraState{{880, 370}, 1.5});
  run(400ms);
  CHECK(stage().camera == CameraState{{960, 540}, 1});
}

TEST_CASE_METHOD(Playhouse, "the camera eases onto an actor and stays with it while it zooms") {
  perform(R"({"type": "move", "actor": "b", "to": [1000, 0], "speed": 100, "parallel": true},
             {"type": "camera", "follow": "b", "duration": 1000}, {"type": "camera", "zoom": 3})");
  run(500ms);
  CHECK(stage().camera.at.x == Approx((960 + 50) / 2.0));
  run(4500ms);
  CHECK(stage().camera == CameraState{{500, 0}, 3});
}

TEST_CASE_METHOD(Playhouse, "a shake decays within its intensity and repeats exactly") {
  std::vector<Vec2> runs[2];
  for (auto& offsets : runs) {
    perform(R"({"type": "shake", "intensity": 20, "duration": 1000, "ease": "linear"})");
    double widest = 0;
    for (int ms = 10; ms <= 1000; ms += 10) {
      run(10ms);
      offsets.push_back(stage().shake);
      widest = std::max(widest, std::abs(stage().shake.x));
      REQUIRE(std::abs(stage().shake.x) <= 20 * (1 - ms / 1000.0) + 1e-9);
    }
    CHECK(widest > 10);
  }
  CHECK(runs[0] == runs[1]);
}

TEST_CASE_METHOD(Playhouse, "fades and flashes and bars have their defaults") {
  perform(R"({"type": "fade", "to": "in", "color": "#f00"}, {"type": "flash"},
             {"type": "letterbox"}, {"type": "letterbox", "height": 200},
             {"type": "letterbox", "on": false}, {"type": "fade"})");
  CHECK(stage().fade == Veil{{255, 0, 0}, 1});
  run(500ms);
  CHECK(stage().fade.amount == 0);
  CHECK(stage().flash == Veil{white, 1});
  run(150ms);
  CHECK(stage().flash.amount == Approx(0.5));
  run(550ms);
  CHECK(stage().letterbox == Approx(0.12 * 1080));
  run(600ms);
  CHECK(stage().letterbox == Approx(100));
  run(700ms);
  CHECK_FALSE(director().performing());
  CHECK(stage().fade == Veil{black, 1});
}

TEST_CASE("a character is a letter with its marks or a flag or a joined emoji") {
  CHECK(cluster_ends("ae\u0301") == std::vector<std::uint32_t>{1, 4});
  CHECK(cluster_ends("\U0001F1E9\U0001F1EA\U0001F1EB\U0001F1F7") ==
        std::vector<std::uint32_t>{8, 16});
  CHECK(cluster_ends("\U0001F469\u200d\U0001F680!") == std::vector<std::uint32_t>{11, 12});
  CHECK(cluster_ends("\u0915\u093f\u0924") == std::vector<std::uint32_t>{6, 9});
}

TEST_CASE("stand-ins are drawn through the camera in order of depth") {
  Playhouse house(stocked_files(), /*stand_ins=*/true);
  const PutFile put = [&](auto& path, auto text) { house.files->put(path, text); };
  put_numbered_clip(put, "up", 3, {6, 6}, R"("fps": 10)");
  put("yard.png", numbered_png(0, {8, 8}));
  put("cutscenes/x.json", R"({"backdrop": "yard.png", "actors": {
    "near": {"at": [1000, 600], "clips": {"walk": "c", "walk_up": "up"}},
    "far": {"at": [900, 500], "clips": {"idle": "c"}}}, "steps": [
    {"type": "camera", "zoom": 2, "duration": 0},
    {"type": "move", "actor": "near", "to": [1000, 0], "speed": 100}]})");
  house.play("x");
  house.run(400ms);
  std::vector<std::tuple<double, double, double, unsigned>> drawn;  // width, x, y and frame
  for (const DrawItem& item : house.engine.draw_list().items) {
    const auto& sprite = std::get<SpriteItem>(item);
    CHECK(sprite.placement.scale == 2);
    drawn.emplace_back(sprite.size.x, sprite.placement.position.x, sprite.placement.position.y,
                       sprite.frame);
  }
  CHECK(drawn == decltype(drawn){{8, -960, -540, 0}, {4, 840, 460, 4}, {6, 1040, 580, 1}});
}

TEST_CASE_METHOD(Playhouse, "a game gets only the fade and the bars and a scene comes over them") {
  scene("s", R"("duration": 100, "bg": "#00f")");
  perform(R"({"type": "letterbox", "height": 100, "duration": 0},
             {"type": "fade", "color": "#f00", "duration": 1000}, {"type": "playScene", "scene": "s"})");
  run(500ms);
  CHECK(engine.draw_list().background == Color{255, 0, 0, 128});
  REQUIRE(engine.draw_list().items.size() == 2);
  CHECK(std::get<RectItem>(engine.draw_list().items[1]).size == Vec2{1920, 100});
  engine.set_cutscene_look({.show_bars = false, .show_fades = false});
  CHECK(engine.draw_list().background.a == 0);
  CHECK(engine.draw_list().items.empty());
  engine.set_cutscene_look({});
  run(550ms);
  CHECK(engine.draw_list().background == Color{0, 0, 255});
  CHECK(engine.draw_list().items.empty());
}

TEST_CASE_METHOD(Playhouse, "a long line stays inside its box and the box inside the stage") {
  std::string text;
  for (int i = 0; i < 400; ++i) text += "word ";
  perform(R"({"type": "say", "text": ")" + text + R"("})");
  const auto box = std::get<PanelItem>(engine.draw_list().items.at(0));
  const auto words = std::get<TextItem>(engine.draw_list().items.at(1));
  const Vec2 size = lay_out_text(text, "en", *words.style, FontSet(), {1920, 1080}).size;
  CHECK(box.corner.y > 0);
  CHECK(words.placement.position.x + size.x < box.corner.x + box.size.x);
  CHECK(words.placement.position.y + size.y < box.corner.y + box.size.y);
}
