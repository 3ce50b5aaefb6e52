// A stretch that repeats until `advance`.
#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

constexpr const char* usual_loop = R"("loopFrom": 200, "loopTo": 500,)";

// Of 800 ms. Its first clip shows frame n from n * 100 ms, and its second repeats every 500 ms.
struct TitleScreen : Theatre {
  void write(const std::string& fields = usual_loop) const {
    scene("t", fields + R"("duration": 800, "tracks": [{"clip": "c"}, {"clip": "c", "loop": true},
      {"kind": "cue", "cues": [{"t": 200, "token": "A"}, {"t": 450, "token": "SHAKE"},
        {"t": 460, "token": "A:late"}, {"t": 500, "token": "B"}, {"t": 700, "token": "C"}]}])");
  }
  void open(Time time, const std::string& fields = usual_loop) {
    write(fields);
    play("t");
    run(time);
    heard();
  }
  Time time() const { return director().shown()->time(); }
  std::vector<std::uint32_t> frames() {
    std::vector<std::uint32_t> shown;
    for (const DrawItem& item : engine.draw_list().items) {
      if (const auto* sprite = std::get_if<SpriteItem>(&item)) shown.push_back(sprite->frame);
    }
    return shown;
  }
};

const std::string way_out = "500:B 700:C end:t:finished unduck";

}  // namespace

TEST_CASE_METHOD(TitleScreen, "a loop repeats with its cues once and leaves on the seam") {
  write();
  play("t");
  run(199ms);
  CHECK_FALSE(director().looping());
  run(1001ms);  // two laps, and 100 ms of the third after the first
  CHECK(heard() == "duck start:t 200:A 450:SHAKE 460:A:late");
  CHECK(director().looping());
  CHECK(time() == 300ms);
  CHECK(frames() == std::vector<std::uint32_t>{3, 2});
  advance();
  CHECK_FALSE(director().looping());
  CHECK_FALSE(director().hint_visible());
  run(200ms - Time(1));
  CHECK(heard().empty());
  run(350ms + Time(1));
  CHECK(heard() == way_out);
  CHECK(events.end()[-4].late == 350ms);
  CHECK(events.end()[-2].late == 50ms);
  CHECK(time() == 800ms);
}

TEST_CASE_METHOD(TitleScreen, "an advance leaves at the next seam after it") {
  const auto [given, ends] = GENERATE(table<Time, Time>({
      {0ms, 800ms},
      {100ms, 800ms},
      {500ms - Time(1), 800ms},
      {500ms, 1100ms},
      {1h, 1h + 500ms},  // 1 h is 100 ms into a lap
  }));
  write(std::string(usual_loop) + R"("skippable": false,)");
  play("t");
  if (given > Time::zero()) run(given);  // else it is still loading
  skip();
  advance();
  advance();
  run(ends - given - Time(1));
  CHECK(director().playing());
  run(Time(1));
  CHECK(heard() == "duck start:t 200:A 450:SHAKE 460:A:late " + way_out);
}

TEST_CASE_METHOD(TitleScreen, "a month passes over a loop of a millisecond in one step") {
  open(max_step, R"("loopFrom": 499, "loopTo": 500,)");
  CHECK(time() == 499ms);
  advance();
  run(301ms);
  CHECK(heard() == way_out);
}

TEST_CASE_METHOD(TitleScreen, "a scene holds only after its loop and counts its hint from then") {
  open(10s, R"("loopFrom": 200, "loopTo": 800, "endMode": "hold",)");
  CHECK_FALSE(director().hint_visible());
  advance();
  run(400ms);  // from 400 ms
  CHECK(heard() == "hold:t");
  run(2999ms);
  CHECK(time() == 800ms);
  CHECK_FALSE(director().hint_visible());
  run(1ms);
  CHECK(director().hint_visible());
}

TEST_CASE_METHOD(TitleScreen, "a skip leaves a loop at once") {
  open(1200ms);
  skip();
  CHECK(heard() == "500:B* 700:C* end:t:skipped unduck");
  CHECK(time() == 800ms);
}

TEST_CASE_METHOD(TitleScreen, "a seek before the seam waits again and one past it does not") {
  open(1200ms);
  advance();
  seek(470ms);
  run(1s);
  CHECK(heard().empty());
  CHECK(director().looping());
  REQUIRE_OK(engine.step_frames(-1));  // from 270 ms
  CHECK(time() == Time(1s) * 7 / 30);
  seek(500ms);
  run(300ms);
  CHECK(heard() == way_out);

  REQUIRE_OK(engine.play({.target = *engine.find("t"), .from = 600ms}));
  run(200ms);
  CHECK(heard() == "duck start:t 700:C end:t:finished unduck");
  play("t", 1);
  advance();
  run(800ms);
  CHECK(heard() == "duck start:t end:t:rewound unduck");
}

TEST_CASE_METHOD(TitleScreen, "a loop obeys pause and fast-forward and hands its leftover on") {
  scene("next", R"("duration": 1000)");
  open(0ms, std::string(usual_loop) + R"("onEnd": ["PLAYSCENE:next"],)");
  REQUIRE_OK(engine.set_fast_forward(6));
  run(200ms);
  CHECK(time() == 300ms);
  engine.direct([](Director& director) { director.paused = true; });
  advance();
  run(1s);
  CHECK(time() == 300ms);
  engine.direct([](Director& director) { director.paused = false; });
  run(100ms);
  CHECK(director().playing()->timeline().id == "next");
  CHECK(time() == 100ms);
}

TEST_CASE_METHOD(TitleScreen, "a patch that moves or removes a loop fires each token once") {
  const auto [loop, was_leaving, waits] = GENERATE(table<std::string, bool, bool>({
      {"", false, false},
      {R"("loopFrom": 0, "loopTo": 250,)", false, true},
      {R"("loopFrom": 600, "loopTo": 750,)", false, true},
      {R"("loopFrom": 400, "loopTo": 500,)", false, true},
      {R"("loopFrom": 600, "loopTo": 750,)", true, false},
      {R"("loopFrom": 0, "loopTo": 250,)", true, false},
  }));
  open(1200ms);
  if (was_leaving) advance();
  const std::string saved = *engine.save();
  write(loop);
  Theatre restored(files);
  REQUIRE_OK(restored.engine.restore(saved));
  engine.reload();
  for (Theatre* theatre : {&restored, static_cast<Theatre*>(this)}) {
    theatre->run(10s);
    CHECK(theatre->director().looping() == waits);
    theatre->advance();
    theatre->run(10s);
    CHECK(theatre->heard() == (theatre == this ? "reloaded:t " : "") + way_out);
  }
}

TEST_CASE_METHOD(TitleScreen, "a loop that a patch adds holds only a game saved before its seam") {
  const Time saved_at = GENERATE(Time(470ms), Time(600ms));
  open(saved_at, "");
  const std::string saved = *engine.save();
  write();
  Theatre restored(files);
  REQUIRE_OK(restored.engine.restore(saved));
  restored.run(1s);
  CHECK(restored.heard() == (saved_at < 500ms ? "" : "700:C end:t:finished unduck"));
}

TEST_CASE_METHOD(TitleScreen, "a snapshot that claims too many laps still plays") {
  open(1200ms);
  std::string saved = *engine.save();
  const std::size_t count = saved.find('3', saved.find("\"laps\""));
  Theatre restored(files);
  REQUIRE_OK(restored.engine.restore(saved.replace(count, 1, "1e19")));
  restored.advance();
  restored.run(500ms);
  CHECK(restored.heard() == way_out);
}

TEST_CASE_METHOD(Theatre, "a patch of a nested scene alone loses and repeats nothing") {
  const auto write_card = [&](const std::string& first_cues) {
    scene("card", R"("duration": 900, "tracks": [{"kind": "cue", "cues": [)" + first_cues +
                      R"({"t": 600, "token": "SHAKE"}, {"t": 700, "token": "C"}]}])");
  };
  write_card(R"({"t": 0, "token": "SHAKE"}, {"t": 0, "token": "SHAKE"}, {"t": 0, "token": "A"},
                {"t": 800, "token": "B"},)");
  scene("s", R"("duration": 1000, "tracks": [{"kind": "scene", "scene": "card", "in": 100}])");
  play("s");
  run(500ms);
  heard();
  const std::string saved = *engine.save();
  write_card(R"({"t": 100, "token": "B"}, {"t": 800, "token": "A"},)");
  Theatre restored(files);
  REQUIRE_OK(restored.engine.restore(saved));
  restored.run(1s);
  CHECK(restored.heard() == "200:B 700:SHAKE 800:C end:s:finished unduck");
}
