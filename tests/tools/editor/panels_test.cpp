// What the mouse does in the timeline, the preview and the properties.
#include "tests/support/assets.hpp"
#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {
namespace {

using namespace core;

struct ArtistWithScene : Artist {
  ArtistWithScene() {
    put_numbered_clip([&](auto& path, auto text) { root.write(path, text); }, "walk", 40, {80, 40},
                      R"("fps": 10)");
    root.write("scenes/s.json",
               R"({"duration": 4000, "onEnd": ["WARP:hall", "SETFLAG:a", "SETFLAG:b"],
        "markers": {"boom": 1000}, "tracks": [
          {"id": "low", "clip": "walk"},
          {"id": "high", "kind": "text", "text": "Hi", "y": 20, "style": {"size": 16}, "in": "boom", "out": 2000,
           "keyframes": [{"t": "boom+500", "alpha": 1}]},
          {"kind": "cue", "cues": [{"t": 3000, "token": "SOUND:gone.wav"}]}]})");
    open({"s"});
  }

  template <class Kind>
  Kind saved_track(std::size_t index) {
    return std::get<Kind>(save("s").tracks.at(index));
  }
};

TEST_CASE_METHOD(ArtistWithScene, "bars and handles and cues are dragged in one step each") {
  const Scene original = scene_on_disk("s");
  const double second = find("timeline/tracks[0]/bar").width / 4;
  drag_by("timeline/tracks[1]/bar", {second, 0});
  const auto moved = saved_track<TextTrack>(1);
  CHECK(moved.in == TimePoint{"boom", from_ms(1000)});
  CHECK(moved.out == TimePoint{"", from_ms(3000)});
  CHECK(moved.keyframes[0].t == TimePoint{"boom", from_ms(1500)});

  drag_by("timeline/tracks[1]/in", {-second + 4, 0});  // near enough to snap to the marker
  drag_by("timeline/tracks[1]/keyframes[0]", {-second, 0});
  drag_by("timeline/tracks[2]/cues[0]", {second / 2, 0});
  drag(find("timeline/tracks[0]/header").at(), find("timeline/tracks[1]/header").at());
  const Scene scene = save("s");
  const auto& text = std::get<TextTrack>(scene.tracks[1]);
  CHECK(text.in == TimePoint{"boom"});
  CHECK(text.keyframes[0].t == TimePoint{"boom", from_ms(500)});
  CHECK(std::get<CueTrack>(scene.tracks[2]).cues[0].t.offset == from_ms(3500));
  CHECK(std::get<SpriteTrack>(scene.tracks[0]).z > text.z);
  CHECK(find("timeline/tracks[0]/header").y < find("timeline/tracks[1]/header").y);

  press("ctrl+z", 5);
  CHECK(save("s") == original);
  press("ctrl+y", 4);
  press("ctrl+shift+z");
  CHECK(save("s") == scene);

  click_at({find("timeline/tracks[0]/bar").at(0.375).x, find("timeline/ruler").at().y});
  CHECK(playhead() == 1500);
  press("ctrl+a");
  press("ctrl+k");
  CHECK(save("s").tracks.size() == 5);
}

TEST_CASE_METHOD(ArtistWithScene,
                 "the preview shows the playhead's frame and its handles set keyframes") {
  press("shift+Right", 6);
  const Vec2 centre = find("preview/stage").at();
  CHECK(eventually([&] {
    return frame_number(display.screenshot().row(static_cast<int>(centre.y)) +
                        4 * static_cast<int>(centre.x)) == 20;
  }));
  click_at(centre);
  const Vec2 corner = find("preview/corners[2]").at();
  drag_by("preview/corners[2]", {corner.x - centre.x, corner.y - centre.y});
  drag(find("preview/turn").at(), {centre.x + 100, centre.y});
  const std::vector<Keyframe> keys = saved_track<SpriteTrack>(0).keyframes;
  REQUIRE(keys.size() == 1);
  CHECK(keys[0].t.offset == from_ms(2000));
  CHECK(*keys[0].scale == Approx(2).margin(0.05));
  CHECK(*keys[0].rot == Approx(90).margin(1));

  click("preview/Play");
  CHECK(eventually([&] { return look(), playhead() == 4000; }));
}

TEST_CASE_METHOD(ArtistWithScene,
                 "fields are typed and findings show beside them and onEnd is reordered") {
  drag(find("properties/onEnd[2]/grip").at(), find("properties/onEnd[0]/grip").at());
  CHECK(save("s").on_end == std::vector<std::string>{"SETFLAG:b", "WARP:hall", "SETFLAG:a"});

  click("timeline/tracks[2]/cues[0]");
  CHECK(find("properties/token/findings[0]").y > find("properties/token").y);

  click("timeline/tracks[0]/header");
  fill("properties/speed", "1.5");
  click("properties/id");
  type("cvs");  // none of these is a shortcut here
  const auto sprite = saved_track<SpriteTrack>(0);
  CHECK(sprite.id == "cvs");
  CHECK(sprite.speed == 1.5);
  press("ctrl+z", 2);
  CHECK(saved_track<SpriteTrack>(0).speed == 1);
}

TEST_CASE_METHOD(ArtistWithScene,
                 "a clip is recoloured and swept and restored and the scene exported") {
  click("toolbar/Replace Color");
  click("dialog/original");
  click("dialog/Make copy");
  wait_until_gone("dialog/Replace Color");
  CHECK(read_png(root / "clips/walk_recolored/000000.png").row(20)[4 * 40 + 3] == 0);

  click("toolbar/GC");
  find("dialog/walk_recolored");
  CHECK_FALSE(sees("dialog/walk"));
  click("dialog/Move to trash");
  find("dialog/Restore");
  CHECK_FALSE(std::filesystem::exists(root / "clips/walk_recolored"));
  click("dialog/Restore");
  find("dialog/walk_recolored");
  CHECK(std::filesystem::exists(root / "clips/walk_recolored/clip.json"));
  press("Escape");

  // The cue's sound is missing, and only the unsaved scene is rid of it.
  click("timeline/tracks[2]/cues[0]");
  press("Delete");
  click("toolbar/Export");
  click("dialog/Still");
  click("dialog/Export");
  wait_until_gone("dialog/Still");
  CHECK(frame_number(read_png(root / "renders/s.png").row(90) + 4 * 160) == 30);
}

TEST_CASE_METHOD(Artist, "groups, rectangles and nested scenes are edited under a camera") {
  const auto write_card = [&](const std::string& color) {
    root.write("scenes/card.json", R"({"width": 20, "height": 20, "bg": ")" + color + "\"}");
  };
  write_card("#f00");
  root.write("scenes/s.json", R"({"duration": 4000, "loopFrom": 0, "loopTo": 900,
    "camera": {"x": 180, "zoom": 2}, "tracks": [
    {"kind": "scene", "scene": "card", "x": 220, "values": {"name": "Ada"}},
    {"kind": "rect", "size": [20, 20], "scaleX": 2, "x": 180, "gradient": ["#0f0", "#00f"],
     "fx": ["invert", "invert"], "transitionOut": "iris", "keyframes": [{"t": 0, "tint": "#ff0"}]},
    {"kind": "group", "mask": {"kind": "rect"}, "tracks": [{"kind": "rect", "size": [10, 10], "x": 120}]},
    {"kind": "text", "lines": [{"in": 3000, "text": "Hi"}]}]})");
  open({"s"});
  const Scene original = scene_on_disk("s");
  const Box stage = find("preview/stage");
  // Where the camera shows a point at the stage's middle height.
  const auto seen = [&](double x) { return stage.at(0.5 + (x - 180) * 2 / 320); };
  const auto is_near = [](Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y) < 3; };

  write_card("#00f");
  CHECK(eventually([&] {
    const Image shot = display.screenshot();
    return shot.row(static_cast<int>(seen(220).y))[4 * static_cast<int>(seen(220).x) + 2] == 255;
  }));
  click_at(seen(220));
  find("properties/scene");
  click_at(seen(120));
  CHECK(is_near(find("preview/corners[0]").at(), stage.at(30.0 / 320, 80.0 / 180)));
  click_at(seen(195));
  CHECK(is_near(find("preview/corners[2]").at(), stage.at(200.0 / 320, 110.0 / 180)));
  drag(seen(190), seen(170));
  click("timeline/tracks[1]/keyframes[0]");
  find("properties/tint");
  click("timeline/tracks[3]/bar");

  Scene expected = original;
  Keyframe& key = std::get<RectTrack>(expected.tracks[1]).keyframes[0];
  key.x = 160;
  key.y = 90;
  CHECK(save("s") == expected);
}

}  // namespace
}  // namespace flipbook::test
