// From a video to a finished scene, with no file typed.
#include "tests/support/assets.hpp"
#include "tests/support/test.hpp"
#include "tests/tools/editor/artist.hpp"

namespace flipbook::test {
namespace {

using namespace core;

TEST_CASE_METHOD(Artist, "a video becomes a scene that passes a strict check") {
  REQUIRE(run_here({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                    "testsrc2=size=320x180:rate=30:duration=2", "-f", "lavfi", "-i",
                    "sine=duration=2", "-c:v", "mpeg4", "-c:a", "pcm_s16le", "shot.mov"})
              .status == 0);
  root.write("audio/hum.wav", steady_wav(1000, 3000));
  open({"intro"});

  // Import.
  click("toolbar/Clips");
  click("dialog/New clip from video…");
  click("dialog/shot.mov");
  click("dialog/Open");
  find("dialog/first frame");
  click("dialog/Balanced");
  find("dialog/RAM/green");
  click("dialog/Import");
  find("timeline/tracks[1]/bar");
  const auto clip = parse_json(read_text(root / "clips/shot/clip.json"), "");
  CHECK(*clip->find("width")->number() == 240);
  CHECK(clip->find("frames")->array()->size() == 30);

  // A title that moves: the drags set keyframes at 0 and at 1 s.
  click("timeline/Text");
  const double zoom = find("preview/stage").width / 320;
  drag_by("preview/anchor", {-60 * zoom, 0});
  press("shift+Right", 3);
  drag_by("preview/anchor", {120 * zoom, 30 * zoom});
  click("timeline/tracks[2]/keyframes[0]");
  choose("properties/ease", "properties/ease/outBack");

  // A cut at 1 s.
  press("shift+Right", 3);
  press("c");
  click_at(find("timeline/tracks[0]/bar").at(0.25));
  press("v");

  // A second sound from 1333.33 ms, which overlaps the first until that ends at 2 s.
  press("shift+Right");
  choose("timeline/Audio", "timeline/audio/hum.wav");
  click("properties/tracks[2]/Crossfade");

  // Tokens.
  click("timeline/Cue");
  CHECK(find("dialog/SOUND").y < find("dialog/WARP").y);
  CHECK_FALSE(sees("dialog/SAY"));
  click("dialog/WARP");
  CHECK_FALSE(sees("dialog/Use token"));
  choose("dialog/room", "dialog/room/cellar");
  click("dialog/Use token");
  press("Escape");
  click("properties/Add token");
  click("dialog/SETFLAG");
  choose("dialog/name", "dialog/name/New flag…");
  type("seen\r");
  click("dialog/Use token");

  const Scene scene = save("intro");
  REQUIRE(scene.tracks.size() == 6);
  const auto &first = std::get<SpriteTrack>(scene.tracks[0]),
             &second = std::get<SpriteTrack>(scene.tracks[1]);
  CHECK(first.out->offset == from_ms(1000) - Time(1));
  CHECK(second.in.offset == from_ms(1000));
  CHECK(second.offset == Time::zero());
  const std::vector<Keyframe>& keys = std::get<TextTrack>(scene.tracks[3]).keyframes;
  REQUIRE(keys.size() == 2);
  CHECK(keys[0].t.offset == Time::zero());
  CHECK(*keys[0].x == Approx(100).margin(1));
  CHECK(ease_name(keys[0].ease) == "outBack");
  CHECK(keys[1].t.offset == from_ms(1000));
  CHECK(*keys[1].x == Approx(220).margin(2));
  CHECK(*keys[1].y == Approx(120).margin(1));
  CHECK(to_ms(std::get<AudioTrack>(scene.tracks[2]).fade_out) == Approx(666.67));
  CHECK(to_ms(std::get<AudioTrack>(scene.tracks[4]).fade_in) == Approx(666.67));
  CHECK(std::get<CueTrack>(scene.tracks[5]).cues.at(0).token == "WARP:cellar");
  CHECK(scene.on_end == std::vector<std::string>{"SETFLAG:seen"});

  const Outcome checked = run_here({program("sceneplay"), "check", "--strict"});
  INFO(checked.out << checked.err);
  CHECK(checked.status == 0);
  display.xdotool({"key", "ctrl+q"});
  const Outcome ended = wait_for_exit();
  CHECK(ended.status == 0);
  CHECK_FALSE(std::filesystem::exists(root / ".recovery"));
}

}  // namespace
}  // namespace flipbook::test
