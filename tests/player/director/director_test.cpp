#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

const std::string three_cues =
    R"("duration": 1000, "onEnd": ["C"], "tracks": [{"kind": "cue", "cues": [
  {"t": 0, "token": "A"}, {"t": 500, "token": "SHAKE"}, {"t": 1000, "token": "B"}, {"t": 1001, "token": "A"}]}])";

}  // namespace

TEST_CASE_METHOD(Theatre, "an ordinary scene reports in order and says how late") {
  scene("a", three_cues);
  play("a");
  CHECK(heard() == "duck");
  run(499ms);
  CHECK(heard() == "start:a 0:A");
  run(1ms);
  CHECK(heard() == "500:SHAKE");
  run(600ms);
  CHECK(heard() == "1000:B 1000:C end:a:finished unduck");
  CHECK(events[2].late == 499ms);
  CHECK(events[3].late == 0ms);
  CHECK(events.back().late == 100ms);
  CHECK(events.back().playback == events.front().playback);
  CHECK(director().shown()->position() == 1000ms);
  CHECK(engine.update(-1ms, 0ms).error().code == ErrorCode::usage);
}

TEST_CASE_METHOD(Theatre, "a held skip outlives a scene that ends by itself and then skips one") {
  scene("a", R"("duration": 1000, "onEnd": ["PLAYSCENE:b", "PLAYSCENE:b"])");
  scene("b", R"("duration": 9000)");
  play("a");
  run(500ms);
  hold_skip(true);
  run(1599ms);
  CHECK(heard().ends_with("end:a:finished start:b"));
  run(1ms);
  CHECK(heard() == "end:b:skipped start:b");
  run(5s);
  CHECK(heard().empty());
}

TEST_CASE_METHOD(Theatre, "skipping a cutscene's scene leaves the music of watching it") {
  const std::string change = GENERATE("STOPMUSIC", "MUSIC:quarter.wav");
  scene("a", R"("duration": 300, "tracks": [{"kind": "cue", "cues": [{"t": 200, "token": ")" +
                 change + R"("}]}])");
  files->put("cutscenes/talk.json", R"({"steps": [{"type": "token", "token": "MUSIC:half.wav"},
      {"type": "playScene", "scene": "a"}]})");
  play("talk");
  run(100ms);
  REQUIRE(director().soundtrack.music());
  if (GENERATE(false, true)) skip();
  run(1s);
  CHECK_FALSE(director().soundtrack.music());
}

TEST_CASE_METHOD(Theatre, "a skip fires what lasts and a stop fires nothing") {
  scene("a", three_cues);
  play("a");
  run(100ms);
  skip();
  CHECK(heard() == "duck start:a 0:A 1000:B* 1000:C end:a:skipped unduck");
  play("a");
  play("a");
  run(100ms);
  stop();
  run(5s);
  CHECK(heard() == "duck start:a 0:A end:a:stopped unduck");
}

TEST_CASE_METHOD(Theatre, "seeking fires nothing and arms what is at or after it") {
  scene("a", three_cues + R"(, "endMode": "hold")");
  play("a");
  run(0ms);
  heard();
  seek(500ms);
  CHECK(heard().empty());
  run(9s);
  CHECK(heard() == "500:SHAKE 1000:B hold:a");
  seek(501ms);
  CHECK_FALSE(director().playing()->holding());
  run(9s);
  skip();
  CHECK(heard() == "1000:B hold:a 1000:C end:a:skipped unduck");
}

TEST_CASE_METHOD(Theatre, "a chain starts with the time left over and stays ducked") {
  scene(
      "a",
      R"("duration": 100, "onEnd": ["PLAYSCENE:c"], "tracks": [{"kind": "cue", "cues": [{"t": 5, "token": "PLAYSCENE:b"}]}])");
  scene("b", R"("duration": 100)");
  scene("c", R"("duration": 100, "onEnd": ["PLAYSCENE:quiet"])");
  scene("quiet", R"("duration": 100, "duck": false)");
  play("a");
  run(230ms);
  CHECK(heard() ==
        "duck start:a 5:PLAYSCENE:b 100:PLAYSCENE:c end:a:finished start:b end:b:finished start:c");
  CHECK(director().playing()->position() == 30ms);
  skip();
  run(1s);
  CHECK(heard() == "100:PLAYSCENE:quiet end:c:skipped unduck start:quiet end:quiet:finished");
}

TEST_CASE_METHOD(Theatre, "a chain that takes no time is an error and not a hang") {
  scene("a", R"("onEnd": ["PLAYSCENE:a"])");
  play("a");
  run(1ms);
  CHECK(heard().ends_with("end:a:finished error unduck"));
  CHECK(std::ranges::count(events, EventKind::start, &Event::kind) == 1000);
  CHECK(director().current() == 0);
}

TEST_CASE_METHOD(Theatre, "a scene that cannot load never strands the game") {
  scene(
      "a",
      R"("duration": 9, "onEnd": ["C"], "tracks": [{"clip": "c"}, {"kind": "cue", "cues": [{"t": 0, "token": "A"}, {"t": 1, "token": "SHAKE"}]}])");
  files->remove("clips/c/000003.png");
  play("a");
  run(0ms);
  CHECK(heard() == "duck error 0:A* 9:C end:a:failed unduck");
  CHECK(events[1].error.file == "clips/c/000003.png");
  scene("broken", R"("duration": "long")");
  play("broken");
  play("absent");
  run(0ms);
  CHECK(heard() == "duck error end:broken:failed error end:absent:failed unduck");
}

TEST_CASE_METHOD(Theatre,
                 "holding skip takes 1100 ms of unscaled time and letting go empties the bar") {
  scene("a", R"("duration": 60000, "onEnd": ["PLAYSCENE:a"])");
  play("a");
  run(5s);
  CHECK_FALSE(director().hint_visible());
  hold_skip(true);
  run(550ms);
  CHECK(director().hint_visible());
  CHECK(director().skip_progress() == 0.5);
  hold_skip(false);
  CHECK(director().skip_progress() == 0);
  hold_skip(true);
  REQUIRE_OK(engine.update(0ms, 1099ms));
  CHECK(heard() == "duck start:a");
  run(5s);
  CHECK(heard() == "60000:PLAYSCENE:a end:a:skipped start:a");
  CHECK(director().playing()->position() == 4999ms);  // the same press does not skip twice
  CHECK_FALSE(director().hint_visible());
}

TEST_CASE_METHOD(Theatre, "an unskippable scene takes skips only once it holds") {
  scene("a", R"("duration": 1000, "skippable": false, "endMode": "hold")");
  play("a");
  run(10ms);
  skip();
  hold_skip(true);
  CHECK_FALSE(director().hint_visible());
  run(2089ms);
  CHECK(heard() == "duck start:a hold:a");
  run(1ms);
  CHECK(heard() == "end:a:skipped unduck");

  play("a");
  run(3999ms);
  CHECK_FALSE(director().hint_visible());
  run(1ms);
  CHECK(director().hint_visible());
}

TEST_CASE_METHOD(Theatre, "a rewind runs from the end at its speed") {
  scene("a", three_cues + R"(, "endMode": "hold")");
  REQUIRE_OK(engine.fire("REWINDSCENE:a|speed=4"));
  run(100ms);
  CHECK(director().playing()->position() == 600ms);
  run(150ms);
  CHECK(heard() == "0:REWINDSCENE:a|speed=4 duck start:a end:a:rewound unduck");
}

TEST_CASE_METHOD(Theatre, "a reload keeps the time and what has fired and survives a broken save") {
  scene("a", three_cues);
  play("a");
  run(500ms);
  heard();
  const auto reload = [&](const std::string& fields) {
    scene("a", fields);
    engine.direct([](Director& director) { director.reload(); });
    run(0ms);
    return heard();
  };
  CHECK(reload("oops") == "error");
  CHECK(reload(three_cues + R"(, "bg": "#fff")") == "reloaded:a");
  CHECK(engine.draw_list().background == white);
  run(500ms);
  CHECK(heard() == "1000:B 1000:C end:a:finished unduck");
}

TEST_CASE_METHOD(Theatre, "pausing stops the clock and fast-forward multiplies it") {
  scene("a", three_cues);
  play("a");
  engine.direct([](Director& director) { director.set_fast_forward(6); });
  run(100ms);
  engine.direct([](Director& director) { director.paused = true; });
  run(9s);
  CHECK(director().playing()->position() == 600ms);
  CHECK(director().clock() == 100ms);
}
