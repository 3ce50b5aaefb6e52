// What scenes really sound like. The sources are steady levels, so the mix shows each gain.
#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Theatre, "an audio track starts on its sample whatever the step") {
  scene(
      "a",
      R"("duration": 900, "tracks": [{"kind": "audio", "src": "half.wav", "at": 100.5, "trimEnd": 200, "vol": 0.5}])");
  play("a");
  for (int i = 0; i < 9; ++i) {
    run(77ms);
    mix();
  }
  const auto first = std::ranges::find(left, 0.25F) - left.begin();
  CHECK(first == 4824);
  CHECK(left[first - 1] == 0);
  CHECK(level(250) == 0.25);
  CHECK(left[first + 9600] == 0);
}

TEST_CASE_METHOD(Theatre, "two fades make a crossfade") {
  scene(
      "a",
      R"("tracks": [{"kind": "audio", "src": "half.wav", "fadeOut": 400}, {"kind": "audio", "src": "half.wav", "at": 600, "fadeIn": 400}])");
  play("a");
  run(1500ms);
  for (const int ms : {100, 600, 700, 800, 999, 1400}) CHECK(level(ms) == Approx(0.5).margin(1e-3));
}

TEST_CASE_METHOD(Theatre, "seeking into a sound plays it from there") {
  scene(
      "a",
      R"("duration": 5000, "tracks": [{"kind": "audio", "src": "half.wav", "at": 2000, "fadeIn": 1000}])");
  play("a");
  run(100ms);
  seek(2500ms);
  run(900ms);
  CHECK(level(350) == Approx(0.5 * 0.75).margin(1e-3));
  CHECK(level(650) == 0);
  CHECK(heard() == "duck start:a");
}

TEST_CASE_METHOD(Theatre,
                 "on the way out a scene's sounds fade and those still ahead never start") {
  scene("a", R"("duration": 5000, "tracks": [{"kind": "audio", "src": "half.wav", "fadeOut": 200},
    {"kind": "audio", "src": "half.wav", "at": 150, "fadeOut": 200}, {"kind": "cue", "cues": [{"t": 150, "token": "SOUND:half.wav"}]}])");
  play("a");
  run(100ms);
  skip();
  run(900ms);
  CHECK(level(200) == Approx(0.25).margin(1e-3));
  CHECK(level(301) == 0);
}

TEST_CASE_METHOD(Theatre, "only the music that a scene started stops with it") {
  scene("plain", R"("duration": 100)");
  scene(
      "own",
      R"("duration": 100, "tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "MUSIC:half.wav"}]}])");
  scene("last", R"("duration": 100, "onEnd": ["MUSIC:half.wav|0.5"])");
  REQUIRE_OK(engine.fire("MUSIC:quarter.wav"));
  for (const char* id : {"plain", "own", "last"}) {
    play(id);
    run(2s);
  }
  CHECK(level(1900) == 0.25);
  CHECK(level(2050) == 0.5);
  CHECK(level(2200) == 0);
  CHECK(level(5900) == 0.25);
}

TEST_CASE_METHOD(Theatre, "with keepMusic a skip leaves the music that watching would") {
  scene(
      "a",
      R"("duration": 5000, "keepMusic": true, "tracks": [{"kind": "audio", "src": "half.wav", "bus": "voice"},
    {"kind": "cue", "cues": [{"t": 1000, "token": "MUSIC:half.wav"}, {"t": 2000, "token": "MUSIC:quarter.wav"}]}])");
  play("a");
  run(100ms);
  heard();
  skip();
  run(3s);
  CHECK(heard() == "2000:MUSIC:quarter.wav* end:a:skipped unduck");
  CHECK(level(200) == 0.25);
  CHECK(level(3000) == 0.25);
}

TEST_CASE_METHOD(Theatre, "a kept audio track plays on until the next change of music") {
  scene(
      "a",
      R"("duration": 100, "keepMusic": true, "tracks": [{"kind": "audio", "src": "half.wav", "loop": true}])");
  play("a");
  run(3s);
  REQUIRE_OK(engine.fire("STOPMUSIC:fade=100"));
  run(1s);
  CHECK(level(2900) == 0.5);
  CHECK(level(3050) == Approx(0.25).margin(1e-3));
  CHECK(level(3101) == 0);
}
