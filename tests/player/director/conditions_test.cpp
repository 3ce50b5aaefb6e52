// The `when` of a scene's tracks and cues.
#include "player/timeline/evaluate.hpp"
#include "tests/player/director/theatre.hpp"

using namespace flipbook::test;

namespace {

std::string cue(int ms, std::string_view token, std::string_view when = "") {
  return fmt::format(R"({{"t": {}, "token": "{}"{}}})", ms, token,
                     when.empty() ? "" : fmt::format(R"(, "when": "{}")", when));
}

std::string cue_track(std::initializer_list<std::string> cues, std::string_view fields = "") {
  std::string all;
  for (const std::string& one : cues) all += (all.empty() ? "" : ",") + one;
  return fmt::format(R"({{"kind": "cue", {} "cues": [{}]}})", fields, all);
}

struct Conditional : Theatre {
  using Theatre::Theatre;

  void write(const std::string& id, const std::string& tracks, std::string_view fields = "") const {
    scene(id, fmt::format(R"("duration": 1000, "duck": false, {} "tracks": [{}])", fields, tracks));
  }
  void start(const std::string& tracks, std::string_view fields = "") {
    write("s", tracks, fields);
    play("s");
    run({});
  }
  void set(const std::string& flag, bool on = true) { engine.set_flag(flag, on); }

  // Each rectangle by its width, and a letter for all else.
  std::string drawn() {
    std::string text;
    for (const DrawItem& item : engine.draw_list().items) {
      if (const auto* rect = std::get_if<RectItem>(&item)) text += fmt::format("{}", rect->size.x);
      if (std::holds_alternative<SpriteItem>(item)) text += 's';
      if (std::holds_alternative<TextItem>(item)) text += 't';
      if (std::holds_alternative<Effect>(item)) text += 'f';
      if (std::holds_alternative<MaskStart>(item)) text += 'm';
    }
    return text;
  }
};

std::string rect(int width, std::string_view when) {
  return fmt::format(R"({{"kind": "rect", "size": [{}, 1], "when": "{}"}})", width, when);
}

}  // namespace

TEST_CASE("a track whose condition is false plays as if it were not in the file") {
  const std::string inner = R"({"kind": "rect", "size": [7, 1]},
      {"kind": "audio", "src": "half.wav"}, )" +
                            cue_track({cue(100, "B"), cue(200, "MUSIC:half.wav")});
  // What stands before the track, the track without its braces, and what stands after it.
  using Row = std::array<std::string, 3>;
  const std::string group = R"({"kind": "group", "tracks": [{"kind": "rect", "size": [2, 1]}], )";
  for (const auto& [before, track, after] : std::initializer_list<Row>{
           {"", R"("clip": "talk", "sound": true)", ""},
           {"", R"("kind": "text", "text": "Hi")", ""},
           {"", R"("kind": "fx", "preset": "sepia")", ""},
           {"", R"("kind": "audio", "src": "half.wav")", ""},
           {"", R"("kind": "cue", "cues": [{"t": 5, "token": "SOUND:half.wav"}])", ""},
           {"", R"("kind": "group", "tracks": [)" + inner + "]", ""},
           {"", R"("kind": "scene", "scene": "inner", "out": 600)", ""},
           {group + R"("mask": [)", R"("kind": "rect", "size": [3, 1])", "]}"}}) {
    for (const bool is_nested : {false, true}) {
      const auto watch = [&](const std::string& written, bool flag) {
        Conditional theatre;
        put_numbered_clip([&](auto& path, auto text) { theatre.files->put(path, text); }, "talk", 5,
                          {4, 4}, R"("fps": 10, "audio": "voice.wav")");
        theatre.files->put("clips/talk/voice.wav", steady_wav(500, 4096));
        theatre.write("inner", inner);
        const std::string tracks = fmt::format("{}{}{}", before, written, after);
        theatre.write("middle", tracks);
        theatre.set("on", flag);
        theatre.start(is_nested ? rect(1, "true") + R"(, {"kind": "scene", "scene": "middle"})"
                                : tracks);
        theatre.set("on", !flag);
        theatre.run(300ms);
        const std::string picture = theatre.drawn();
        theatre.run(1s);
        return fmt::format("{} | {} | {}", picture, theatre.heard(), theatre.level(400));
      };
      const std::string conditional = fmt::format(R"({{"when": "on", {}}})", track);
      const std::string with = watch(fmt::format("{{{}}}", track), false),
                        without = watch("", true);
      INFO(track << (is_nested ? ", nested" : ""));
      CHECK(with.find("error") == std::string::npos);
      CHECK(with != without);
      CHECK(watch(conditional, true) == with);
      CHECK(watch(conditional, false) == without);
    }
  }
}

TEST_CASE_METHOD(Conditional, "captions are left out with their sprite") {
  put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "talk", 5, {4, 4},
                    R"("fps": 10, "captions": {"en": [{"in": 0, "out": 400, "text": "Hi"}]})");
  const bool on = GENERATE(false, true);
  set("on", on);
  start(R"({"kind": "text", "captions": "a"},
           {"kind": "group", "when": "on", "tracks": [{"id": "a", "clip": "talk"}]})");
  const Playback& playing = *director().playing();
  CHECK(drawn() == (on ? "ts" : ""));
  CHECK(captions_at(playing.timeline(), {}, nullptr, playing.answers.shut) == (on ? "Hi" : ""));
}

TEST_CASE_METHOD(Conditional, "tracks are read as their scene starts and keep their answers") {
  const std::string tracks = rect(1, "on") + ',' + rect(2, "not on");
  write("first", "", R"("onEnd": ["PLAYSCENE:s", "SETFLAG:on"],)");
  write("s", tracks, R"("loopFrom": 200, "loopTo": 400,)");
  play("first");
  run(1100ms);
  std::string seen = drawn();
  set("on", false);
  run(700ms);
  seen += drawn();
  seek({});
  seen += drawn();
  engine.set_language("de");
  run({});
  seen += drawn();
  CHECK(seen == "1111");

  // A patch moves them, and adds one of its own.
  const std::string saved = *engine.save();
  write("s", rect(3, "on == false") + ',' + rect(2, "not on") + ',' + rect(1, "on"));
  engine.reload();
  run({});
  Conditional later(files);
  REQUIRE_OK(later.engine.restore(saved));
  CHECK(drawn() + ' ' + later.drawn() == "31 31");

  stop();
  play("s", /*rewind=*/2);
  run({});
  CHECK(drawn().substr(0, 3) == "32f");  // under the look of a tape
}

TEST_CASE_METHOD(Conditional, "a cue is read at its time, and a skip comes to the same") {
  const bool skips = GENERATE(false, true);
  write("pass", cue_track({cue(0, "C", "not x")}));
  start(cue_track({cue(100, "A", "x"), cue(100, "SETFLAG:x"), cue(100, "B", "x"),
                   cue(300, "A", "1 / n"), cue(600, "CLEARFLAG:x", "x")}) +
        R"(, {"kind": "scene", "scene": "pass", "loop": true, "speed": 4, "in": 50})");
  skips ? skip() : run(1s);
  std::string log = heard();
  std::erase(log, '*');
  CHECK(log == fmt::format("start:s 50:C 100:SETFLAG:x 100:B error 600:CLEARFLAG:x 800:C end:s:{}",
                           skips ? "skipped" : "finished"));
  const Error& fault = events.at(4).error;
  CHECK(fault.file + ' ' + fault.place == "scenes/s.json tracks[0].cues[3].when");
}

TEST_CASE_METHOD(Conditional, "a fault leaves a track out, and is reported once") {
  write("card", rect(1, "1 / n") + ',' + rect(2, "true"));
  start(R"({"kind": "scene", "scene": "card"}, {"kind": "scene", "scene": "card"},
           {"kind": "group", "when": false, "tracks": [)" +
        rect(3, "2 / n") + "]}");
  seek(500ms);
  CHECK(drawn() + ' ' + heard() == "22 error start:s");
  CHECK(events[0].error.file + ' ' + events[0].error.place == "scenes/card.json tracks[0].when");
}

TEST_CASE_METHOD(Conditional, "a conditional sound is the plain one, to the sample, or silence") {
  const std::string token =
      GENERATE("SOUND:half.wav", "MUSIC:half.wav", "SCENEAUDIO:half.wav|0|300");
  const bool is_nested = GENERATE(false, true);
  const auto mixed = [&](std::string_view when) {
    Conditional theatre;
    const std::string cues = cue_track({cue(250, "SETFLAG:x"), cue(250, token, when)});
    theatre.write("inner", cues);
    theatre.start(is_nested ? R"({"kind": "scene", "scene": "inner", "loop": true, "speed": 2})"
                            : cues);
    for (int i = 0; i < 20; ++i) {
      theatre.run(77ms);
      theatre.mix();
    }
    return theatre.left;
  };
  INFO(token << (is_nested ? ", nested" : ""));
  const std::vector<float> plain = mixed("");
  CHECK(std::ranges::max(plain) >= 0.5F);
  CHECK((mixed("x") == plain));
  CHECK(std::ranges::max(mixed("not x")) == 0);
}

TEST_CASE("a conditional sound is under way at a nested scene's offset, as a plain one is") {
  const std::string fields = GENERATE("", R"(, "speed": 2)", R"(, "loop": true)");
  const bool is_deep = GENERATE(false, true);
  const auto watch = [&](std::string_view when) {
    Conditional theatre;
    theatre.write("inner", cue_track({cue(100, "SOUND:half.wav", when)}));
    const std::string nest =
        R"({"kind": "scene", "scene": "inner", "in": 50, "offset": 300)" + fields + "}";
    theatre.write("middle", nest);
    theatre.start(
        cue_track({cue(20, "SETFLAG:x")}) + ',' +
        (is_deep ? R"({"kind": "scene", "scene": "middle", "in": 50, "offset": 100})" : nest));
    theatre.run(1500ms);
    theatre.mix();
    // In a loop, the 5 ms ramp that keeps it from clicking has another shape.
    std::fill_n(theatre.left.begin() + 2400, 240, 0.0F);
    return std::pair(theatre.left, theatre.heard());
  };
  CAPTURE(fields, is_deep);
  const auto plain = watch("");
  CHECK(plain.first.at(4800) == 0.5F);
  CHECK((watch("x") == plain));
  CHECK(std::ranges::max(watch("not x").first) == 0);
}

TEST_CASE_METHOD(Conditional, "a sound that is under way keeps its answer") {
  start(cue_track({cue(100, "SOUND:half.wav", "x"), cue(100, "SOUND:quarter.wav", "not x"),
                   cue(100, "SETFLAG:x")}));
  run(300ms);
  Conditional later(files);
  REQUIRE_OK(later.engine.restore(*engine.save()));
  later.run(100ms);
  seek(200ms);
  run(100ms);
  seek({});  // from where both are read again
  seek(200ms);
  run(100ms);
  CHECK(std::array{level(250), later.level(50), level(350), level(450)} ==
        std::array{0.25F, 0.25F, 0.25F, 0.5F});
}

TEST_CASE_METHOD(Conditional, "a nested scene stops only the music that conditions leave it") {
  const auto [own, other, expected] = GENERATE(table<const char*, const char*, float>(
      {{"true", "false", 0}, {"false", "false", 0.25F}, {"true", "true", 0.25F}}));
  write("inner", cue_track({cue(100, "MUSIC:half.wav", own)}));
  start(cue_track({cue(0, "MUSIC:quarter.wav"), cue(200, "MUSIC:quarter.wav", other)}) +
            R"(, {"kind": "scene", "scene": "inner", "out": 400})",
        R"("keepMusic": true,)");
  if (GENERATE(false, true)) skip();
  run(900ms);
  CHECK(level(800) == expected);
}

TEST_CASE_METHOD(Conditional, "a token that was passed over stays so after a patch") {
  start(cue_track({cue(100, "A", "x"), cue(200, "B", "x"), cue(800, "A", "not x")}));
  run(500ms);
  heard();
  write("s", cue_track({cue(600, "A", "not x"), cue(700, "B"), cue(900, "A", "x")}));
  Conditional later(files);
  REQUIRE_OK(later.engine.restore(*engine.save()));
  later.run(1s);
  CHECK(later.heard() == "600:A end:s:finished");
}
