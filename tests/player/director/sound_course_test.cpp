// Sound that follows a scene: keyframes, ducking, sprites, nested scenes and loops. Each sample of
// count.wav tells its own position, so the mix shows where in the file it is.
#include <random>

#include "tests/player/audio/signals.hpp"
#include "tests/player/director/theatre.hpp"

namespace flipbook::test {
namespace {

constexpr std::int64_t per_ms = 48;

struct Studio : Theatre {
  explicit Studio(std::shared_ptr<MemoryFiles> project = stocked_files())
      : Theatre(std::move(project)) {
    files->put("count.wav", wav_of(counter, 1000 * per_ms));
    files->put("hush.wav", steady_wav(200, 0));
  }

  // Five frames, with a sound of that many samples.
  void clip(const std::string& fps, std::int64_t samples) const {
    put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "v", 5, {4, 4},
                      R"("audio": "audio.wav", "fps": )" + fps);
    files->put("clips/v/audio.wav", wav_of(counter, samples));
  }
  void show(const std::string& fields, const std::string& tracks) {
    scene("a", fields + R"(, "duck": false, "tracks": [)" + tracks + "]");
    play("a");
  }

  // Over those milliseconds of the mix. `expected` takes the index of a sample.
  double error(std::int64_t from, std::int64_t to, const Signal& expected) {
    REQUIRE(std::ssize(mix()) >= to * per_ms);
    return largest_error({left.begin(), left.begin() + to * per_ms}, expected, from * per_ms);
  }
  bool plays(std::int64_t from, std::int64_t to, std::int64_t file_ms) {
    return error(from, to,
                 [&](std::int64_t n) { return counter(n + (file_ms - from) * per_ms); }) == 0;
  }
  bool is_silent(std::int64_t from, std::int64_t to) { return error(from, to, steady(0)) == 0; }

  // A player that has restored this one's snapshot.
  std::unique_ptr<Theatre> restored() const {
    auto later = std::make_unique<Theatre>(files);
    REQUIRE_OK(later->engine.restore(*engine.save()));
    return later;
  }
};

constexpr const char* title = R"("duration": 1000, "loopFrom": 200, "loopTo": 500)";

double ms_at(std::int64_t frame) {
  return static_cast<double>(frame) / per_ms;
}

}  // namespace

TEST_CASE_METHOD(Studio, "volume keyframes are exact, take the place of vol and multiply fades") {
  show(GENERATE(R"("duration": 1100)", R"("duration": 1100, "endMode": "hold")"),
       R"({"kind": "audio", "src": "half.wav", "at": 100, "vol": 7, "fadeIn": 200, "keyframes": [
         {"t": 200, "vol": 1, "ease": "inQuad"}, {"t": 600, "vol": 0.2, "ease": "step"}, {"t": 700, "vol": 2}]})");
  const auto expected = [](double ms) {
    const double share = std::clamp((ms - 200) / 400, 0.0, 1.0);
    return 0.5 * std::clamp((ms - 100) / 200, 0.0, 1.0) * (ms < 700 ? 1 - 0.8 * share * share : 2);
  };
  for (int i = 0; i < 13; ++i) {
    run(70ms);
    mix();
  }
  CHECK(error(0, 910, [&](std::int64_t n) { return expected(ms_at(n)); }) < 1e-7);
  seek(250ms);
  run(500ms);
  CHECK(error(915, 1410, [&](std::int64_t n) { return expected(ms_at(n) - 660); }) < 1e-7);
}

TEST_CASE_METHOD(Studio, "keyframes and ducking outlive the scene and a snapshot") {
  show(R"("duration": 200, "keepMusic": true)",
       R"({"kind": "audio", "src": "half.wav", "at": 50, "loop": true, "duckUnderVoice": 0.25,
           "keyframes": [{"t": "end-1200", "vol": 0}, {"t": 1000, "vol": 1}]})");
  run(400ms);
  const auto later = restored();
  for (Theatre* theatre : {static_cast<Theatre*>(this), later.get()}) {
    theatre->run(700ms);
    REQUIRE_OK(theatre->engine.fire("SCENEAUDIO:hush.wav|bus=voice"));
    theatre->run(400ms);
  }
  CHECK(error(50, 1000, [](std::int64_t n) { return 0.25 + ms_at(n) / 4000; }) < 1e-7);
  CHECK(level(1200) == 0.125);
  CHECK(std::equal(left.begin() + 405 * per_ms, left.end(), later->mix().begin() + 5 * per_ms));
}

TEST_CASE_METHOD(Studio, "music ducks to exactly its gain under voices that follow one another") {
  scene("line", R"("tracks": [{"kind": "audio", "src": "hush.wav", "bus": "voice"}])");
  show(R"("duration": 1000)", R"({"kind": "audio", "src": "half.wav", "duckUnderVoice": 0.3},
    {"kind": "audio", "src": "hush.wav", "at": 200, "bus": "voice"}, {"kind": "scene", "scene": "line", "in": 400})");
  run(1s);
  CHECK(error(0, 200, steady(0.5)) == 0);
  CHECK(error(230, 600, steady(0.5F * 0.3F)) == 0);
  CHECK(error(720, 1000, steady(0.5)) == 0);
  CHECK(largest_step(left) < 1e-3);
}

TEST_CASE_METHOD(Studio, "a sprite's sound keeps to its in, offset and its group's out") {
  clip("10", 500 * per_ms);
  show(R"("duration": 1000)", R"({"kind": "group", "out": 400, "tracks": [
    {"kind": "sprite", "clip": "v", "sound": true, "in": 100, "offset": 50}]})");
  run(1s);
  CHECK(is_silent(0, 100));
  CHECK(plays(105, 400, 55));
  CHECK(is_silent(405, 1000));
  CHECK(largest_step(left) < counter(400 * per_ms) / 200);
  CHECK(heard() == "start:a 100:SCENEAUDIO:clips/v/audio.wav|50|300|1|0|0 end:a:finished");
}

TEST_CASE_METHOD(Studio, "a looping sprite's sound has the clip's period, in a hold too") {
  const std::int64_t samples = GENERATE(7900, 8100);
  clip("29.97", samples);  // 8,008 samples
  show(R"("duration": 300, "endMode": "hold")",
       R"({"kind": "sprite", "clip": "v", "sound": true, "loop": true})");
  run(2s);
  CHECK(error(0, 2000,
              [&](std::int64_t n) { return n % 8008 < samples ? counter(n % 8008) : 0; }) == 0);
  CHECK(heard() == "start:a 0:SCENEAUDIO:clips/v/audio.wav|0|166.833|1|0|0|loop=1 hold:a");
}

TEST_CASE_METHOD(Studio, "a sprite's speed is that of a tape") {
  clip("10", 1);
  files->put("clips/v/audio.wav", wav_of(sine(440, 44'100), 22'050, 44'100));
  const double speed = GENERATE(0.7, 2.0);
  show(R"("duration": 900)",
       fmt::format(R"({{"kind": "sprite", "clip": "v", "sound": true, "loop": true, "speed": {}}})",
                   speed));
  run(900ms);
  CHECK(error(5, 900, sine(440 * speed, 48'000)) < 1e-4);
}

TEST_CASE_METHOD(Studio, "a sprite is silent on its way back") {
  clip("10", 500 * per_ms);
  show(R"("duration": 1400)", R"({"kind": "sprite", "clip": "v", "sound": true, "loop": "pingpong"},
    {"kind": "sprite", "clip": "v", "sound": true, "offset": 500, "speed": -1})");
  run(1400ms);
  CHECK(plays(0, 500, 0));
  CHECK(is_silent(500, 800));
  CHECK(plays(800, 1300, 0));
}

TEST_CASE_METHOD(Studio, "asking for a sound that is not there is a warning") {
  put_numbered_clip(
      [&](auto& path, auto text) { files->put(path.ends_with(".png") ? "dot.png" : path, text); },
      "d", 1, {4, 4}, R"("fps": 1)");
  show(R"("duration": 10)", GENERATE(R"({"kind": "sprite", "clip": "c", "sound": true})",
                                     R"({"kind": "sprite", "image": "dot.png", "sound": true})"));
  run(10ms);
  heard();
  CHECK(std::ranges::any_of(events, [](const Event& event) {
    return event.kind == EventKind::warning && event.error.place == "tracks[0].sound";
  }));
}

TEST_CASE_METHOD(Studio, "a nested scene's track starts partway and fades at its end") {
  scene(
      "inner",
      R"("duration": 400, "tracks": [{"kind": "audio", "src": "count.wav", "at": 100, "fadeOut": 100}])");
  scene(
      "middle",
      R"("duration": 900, "tracks": [{"kind": "scene", "scene": "inner", "in": "end-950", "offset": 100}])");
  show(R"("duration": 900)", R"({"kind": "scene", "scene": "middle", "in": 200})");
  run(900ms);
  CHECK(is_silent(0, 200));
  CHECK(plays(205, 450, 55));
  const auto tail = [](std::int64_t n) {
    return counter(n - 150 * per_ms) * (550 - ms_at(n)) / 100;
  };
  CHECK(error(450, 550, tail) < 1e-9);
  CHECK(is_silent(550, 900));
  CHECK(heard() == "start:a 200:SCENEAUDIO:count.wav|50|350|1|0|100 end:a:finished");
}

TEST_CASE_METHOD(Studio, "each forward pass of a nested scene fires and sounds, up to its out") {
  scene("inner", R"("duration": 200, "tracks": [{"kind": "audio", "src": "count.wav"},
    {"kind": "cue", "cues": [{"t": 0, "token": "A"}, {"t": 200, "token": "B"}]}])");
  const std::string sound = "SCENEAUDIO:count.wav|0|200|1|0|0";
  SECTION("repeating") {
    show(R"("duration": 900)", R"({"kind": "scene", "scene": "inner", "loop": true, "out": 400})");
    run(900ms);
    CHECK(plays(0, 200, 0));
    CHECK(plays(200, 400, 0));
    CHECK(is_silent(405, 900));
    CHECK(heard() ==
          fmt::format("start:a 0:{0} 0:A 200:B 200:{0} 200:A 400:B end:a:finished", sound));
  }
  SECTION("to and fro, at speed") {
    show(R"("duration": 300)",
         R"({"kind": "scene", "scene": "inner", "loop": "pingpong", "speed": 2})");
    run(300ms);
    CHECK(is_silent(105, 200));
    CHECK(position_of(level(250)) == Approx(100 * per_ms).margin(1));
    CHECK(heard() ==
          fmt::format("start:a 0:{0}|speed=2 0:A 100:B 200:{0}|speed=2 200:A 300:B end:a:finished",
                      sound));
  }
}

TEST_CASE_METHOD(Studio, "a nested looping track's token says where it starts and ends") {
  scene(
      "inner",
      R"("duration": 900, "tracks": [{"kind": "audio", "src": "count.wav", "trimEnd": 100, "loop": true}])");
  show(R"("duration": 500)", R"({"kind": "scene", "scene": "inner", "offset": 130, "out": 300})");
  run(500ms);
  const std::string token = "SCENEAUDIO:count.wav|0|100|1|0|0|loop=1|from=130|until=430";
  CHECK(heard() == "start:a 0:" + token + " end:a:finished");
  REQUIRE_OK(engine.fire(token));
  run(500ms);
  for (const std::int64_t start : {0, 500}) {
    CHECK(plays(start + 5, start + 70, 35));
    CHECK(plays(start + 270, start + 300, 0));
    CHECK(is_silent(start + 305, start + 500));
  }
}

TEST_CASE_METHOD(Studio, "a nested scene's MUSIC starts partway and stops with it") {
  scene(
      "inner",
      R"("duration": 400, "tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "MUSIC:count.wav"}]}])");
  const std::string nested = R"({"kind": "scene", "scene": "inner", "offset": 100})";
  SECTION("while it is still its own") {
    show(R"("duration": 500)", nested);
    run(500ms);
    CHECK(plays(5, 300, 105));
    CHECK(is_silent(305, 500));
    CHECK(heard() == "start:a 0:MUSIC:count.wav 300:STOPMUSIC:fade=0 end:a:finished");
  }
  SECTION("but leaves what has replaced it") {
    show(R"("duration": 500)",
         nested + R"(, {"kind": "cue", "cues": [{"t": 200, "token": "MUSIC:half.wav"}]})");
    run(500ms);
    CHECK(error(205, 500, steady(0.5)) == 0);
  }
}

TEST_CASE_METHOD(Studio, "the SOUND cues of a looping scene ring over its passes, in a hold too") {
  scene(
      "step",
      R"("duration": 400, "tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "SOUND:quarter.wav"}]}])");
  show(R"("duration": 100, "endMode": "hold")",
       R"({"kind": "scene", "scene": "step", "loop": true})");
  run(1600ms);
  const auto ringing = [](std::int64_t n) {
    const std::int64_t ms = n / per_ms;
    const std::int64_t started = ms / 400 + 1;
    const std::int64_t ended = ms < 1000 ? 0 : (ms - 1000) / 400 + 1;
    return 0.25 * static_cast<double>(started - ended);
  };
  CHECK(error(0, 1600, ringing) < 1e-7);
}

TEST_CASE_METHOD(Studio, "the passes of a nested scene share their tokens, and are limited") {
  scene("inner", R"("duration": 1, "tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "A:)" +
                     std::string(100'000, 'x') + R"("}]}])");
  const std::string nested = R"({"kind": "scene", "scene": "inner", "loop": true})";
  SECTION("at the limit") {
    show(R"("duration": 100000)", nested);
    run(0ms);
    const auto& cues = director().playing()->timeline().cues;
    REQUIRE(cues.size() == 100'000);
    CHECK(cues.front().command == cues.back().command);
  }
  SECTION("past it") {
    show(R"("duration": 86400000)", nested);
    run(0ms);
    const auto first = engine.poll();
    CHECK((first && first->error.code == ErrorCode::limit));
  }
}

TEST_CASE_METHOD(Studio,
                 "one file comes out as intro, laps and outro, whenever the player advances") {
  clip("5", 1000 * per_ms);
  scene("inner", R"("tracks": [{"kind": "audio", "src": "count.wav"}])");
  show(title, GENERATE(R"({"kind": "audio", "src": "count.wav"})",
                       R"({"kind": "sprite", "clip": "v", "sound": true})",
                       R"({"kind": "scene", "scene": "inner"})"));
  const auto [pressed, laps] = GENERATE(table<int, int>({{50, 0}, {500, 1}, {1399, 3}}));
  run(from_ms(pressed));
  if (GENERATE(false, true)) mix();
  advance();
  run(1s);
  CHECK(plays(0, 500, 0));
  for (int lap = 0; lap < laps; ++lap) CHECK(plays(500 + 300 * lap, 800 + 300 * lap, 200));
  CHECK(plays(500 + 300 * laps, 1000 + 300 * laps, 500));
}

TEST_CASE_METHOD(Studio, "a resampled loop with neither intro nor outro has no seam") {
  files->put("tone.wav", wav_of(sine(1000, 44'100), 4410, 44'100));
  show(R"("duration": 100, "loopFrom": 0, "loopTo": 100)",
       R"({"kind": "audio", "src": "tone.wav"})");
  run(450ms);
  CHECK(error(5, 450, sine(1000, 48'000)) < 1e-4);
}

TEST_CASE_METHOD(Studio, "each kind of sound meets the seam in its own way") {
  const auto watch = [&](const std::string& track) {
    show(title, track);
    run(900ms);
    advance();  // it leaves at 1100
    run(700ms);
  };
  SECTION("a track in the stretch rings over it until it starts again") {
    watch(R"({"kind": "audio", "src": "count.wav", "at": 400})");
    CHECK(is_silent(0, 400));
    CHECK((plays(400, 700, 0) && plays(700, 1000, 0) && plays(1000, 1600, 0)));
    CHECK(heard() == "start:a 400:SCENEAUDIO:count.wav|0|1000|1|0|0 end:a:finished");
  }
  SECTION("one that ends in it plays once") {
    watch(R"({"kind": "audio", "src": "count.wav", "trimEnd": 400})");
    CHECK((plays(0, 400, 0) && is_silent(400, 1600)));
  }
  SECTION("a looping one runs on, under keyframes that go back") {
    watch(R"({"kind": "audio", "src": "count.wav", "loop": true, "keyframes": [
      {"t": 0, "vol": 1, "ease": "step"}, {"t": 300, "vol": 0, "ease": "step"}, {"t": 400, "vol": 1}]})");
    CHECK((plays(400, 600, 400) && is_silent(600, 700) && plays(700, 900, 700) &&
           plays(1000, 1600, 0)));
  }
  SECTION("a cue fires once") {
    watch(R"({"kind": "cue", "cues": [{"t": 300, "token": "SOUND:count.wav"}]})");
    CHECK((plays(300, 1300, 0) && is_silent(1300, 1600)));
  }
  SECTION("the outro waits") {
    watch(R"({"kind": "audio", "src": "count.wav", "at": 500})");
    CHECK((is_silent(0, 1100) && plays(1100, 1600, 0)));
  }
}

TEST_CASE_METHOD(Studio, "a skip fades what is heard straight on, and starts nothing again") {
  show(title, R"({"kind": "audio", "src": "count.wav", "at": 400, "fadeOut": 200})");
  run(950ms);
  skip();
  run(400ms);
  const auto tail = [](std::int64_t n) {
    return counter(n - 700 * per_ms) * (1150 - ms_at(n)) / 200;
  };
  CHECK(error(950, 1150, tail) < 1e-9);
  CHECK(is_silent(1150, 1350));
}

TEST_CASE_METHOD(Studio, "in a hold with loopFrom a sprite's sound goes back and a track runs on") {
  clip("5", 1000 * per_ms);
  const bool is_sprite = GENERATE(true, false);
  show(R"("duration": 500, "loopFrom": 200, "endMode": "hold")",
       is_sprite ? R"({"kind": "sprite", "clip": "v", "sound": true})"
                 : R"({"kind": "audio", "src": "count.wav"})");
  run(1s);
  CHECK(plays(0, 500, 0));
  CHECK(plays(500, 800, is_sprite ? 200 : 500));
  CHECK(plays(800, 1000, is_sprite ? 200 : 800));
}

TEST_CASE_METHOD(Studio, "steps and snapshots change no sample of a busy loop") {
  clip("29.97", 8100);
  scene(
      "inner",
      R"("duration": 170.3, "tracks": [{"kind": "audio", "src": "count.wav", "at": 20, "fadeOut": 90, "bus": "voice"},
    {"kind": "cue", "cues": [{"t": 33, "token": "SOUND:count.wav"}]}])");
  const std::string tracks = R"({"kind": "scene", "scene": "inner", "loop": "pingpong", "in": 7},
    {"kind": "sprite", "clip": "v", "sound": true, "loop": true, "in": 250, "out": 450},
    {"kind": "audio", "src": "half.wav", "duckUnderVoice": 0.5, "keyframes": [{"t": 0, "vol": 0}, {"t": 900, "vol": 1}]})";
  show(title, tracks);
  Studio cut(files);
  cut.play("a");

  std::mt19937 random(GENERATE(1, 2));
  const auto step_to = [&](Time end) {
    while (cut.director().clock() < end) {
      cut.run(std::min(Time(random() % Time(40ms).count()), end - cut.director().clock()));
      cut.mix();
    }
  };
  run(1234ms);
  step_to(1234ms);
  advance();
  cut.advance();
  const auto later = restored();
  run(1s);
  later->run(1s);
  step_to(2234ms);
  CHECK(error(0, 2234, steady(0)) > 0.3);
  CHECK((left == cut.left));
  later->mix();
  // Once the music has risen from the voice before.
  CHECK(error(1234 + 150, 2234, [&](std::int64_t n) { return later->left[n - 1234 * per_ms]; }) <
        1e-7);
}

TEST_CASE_METHOD(Studio, "a loop that is only a buzz neither hangs nor spoils its intro") {
  show(R"("duration": 1000, "loopFrom": 200, "loopTo": 200.00001)",
       R"({"kind": "audio", "src": "count.wav"})");
  run(600ms);
  CHECK(plays(0, 200, 0));
  run(std::chrono::days(29));
  CHECK(director().looping());
}

TEST_CASE_METHOD(Studio, "a mixer that hears only the tokens of nested scenes plays the same") {
  const int seed = GENERATE(range(0, 12));
  std::mt19937 random(seed);
  const auto pick = [&](std::vector<const char*> options) {
    return options[random() % options.size()];
  };
  const auto ms = [&](unsigned most) { return 20 * (random() % (most / 20 + 1)); };
  const auto timing = [&] {
    const auto in = ms(100);
    const auto out = in + 100 + ms(500);
    const auto offset = ms(100);
    const char* loop = pick({"false", "true", R"("pingpong")"});
    return fmt::format(R"("in": {}, "out": {}, "offset": {}, "loop": {}, "speed": {})", in, out,
                       offset, loop, pick({"1", "1", "2", "0.5"}));
  };
  clip("25", 200 * per_ms);
  std::string track =
      fmt::format(R"({{"kind": "sprite", "clip": "v", "sound": true, {}}})", timing());
  if (seed % 2 == 0) {
    track = fmt::format(
        R"({{"kind": "audio", "src": "count.wav", "at": 40, "trimEnd": {}, "fadeOut": {}}})",
        pick({R"(100, "loop": true)", "1000"}), seed % 4 * 20);
  }
  for (const char* id : {"inner", "middle"}) {
    const auto duration = 120 + ms(200);
    scene(id, fmt::format(R"("duration": {}, "endMode": "{}", "tracks": [{}])", duration,
                          id[0] == 'i' ? pick({"end", "hold"}) : "end", track));
    track = fmt::format(R"({{"kind": "scene", "scene": "{}", {}}})", id, timing());
  }
  show(R"("duration": 500)", track);
  run(500ms);
  CAPTURE(seed, heard());

  Theatre game(files);
  REQUIRE(events.back().reason == EndReason::finished);
  for (const Event& event : events) {
    game.run(event.time - game.director().clock());
    if (event.command) REQUIRE_OK(game.engine.fire(event.command->text));
  }
  // Tokens cut hard, where the player fades over 5 ms.
  game.mix();
  mix();
  std::size_t differing = 0;
  for (std::size_t n = 0; n < left.size(); ++n)
    differing += std::abs(left[n] - game.left[n]) > 1e-6 ? 1 : 0;
  CHECK(differing <= (events.size() - 2) * 2 * 6 * per_ms);
}

}  // namespace flipbook::test
