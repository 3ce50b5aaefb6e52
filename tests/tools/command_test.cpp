// sceneplay's offscreen commands, run as a user runs them.
#include <cstring>

#include "formats/base/json.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::test;
using flipbook::core::Size;

namespace {

struct Shell {
  TempDir root;

  Shell() {
    put_numbered_clip([&](auto& path, auto text) { root.write(path, text); }, "c", 5, {16, 8},
                      R"("fps": 10)");
    root.write("flipbook.json", R"({"width": 16, "height": 8})");
    root.write("a.wav", steady_wav(100, 32767));
    root.write(
        "scenes/a.json",
        R"({"duration": 1000, "onEnd": ["SETFLAG:n|2"], "tracks": [{"clip": "c", "loop": true},
      {"kind": "audio", "src": "a.wav", "at": 250}, {"kind": "cue", "cues": [{"t": 600.5, "token": "OPEN:door"}]}]})");
  }

  Outcome play(std::vector<std::string> args, const std::string& folder = "") const {
    args.insert(args.begin(), program("sceneplay"));
    return run({args, root / folder, {"DISPLAY", "WAYLAND_DISPLAY"}});
  }

  std::string ok(const std::vector<std::string>& args, const std::string& folder = "") const {
    const Outcome outcome = play(args, folder);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK(outcome.err.empty());
    return outcome.out;
  }

  int frame_in(const std::string& png) const { return frame_number(read_png(root / png).row(0)); }

  // By ffmpeg, which shares no code with our reader.
  std::string rgba_of(const std::string& png) const {
    const Outcome decoded =
        run({{"ffmpeg", "-v", "error", "-i", png, "-f", "rawvideo", "-pix_fmt", "rgba", "-"},
             root.path()});
    REQUIRE_FALSE(decoded.out.empty());
    return decoded.out;
  }
};

}  // namespace

TEST_CASE_METHOD(Shell, "trace prints the same lines for any step") {
  const std::string expected = R"({"t":0,"event":"duck"}
{"t":0,"event":"start","id":"a"}
{"t":250,"event":"token","token":"SCENEAUDIO:a.wav|0|100|1|0|0"}
{"t":600.5,"event":"token","token":"OPEN:door","skipped":true}
{"t":1000,"event":"token","token":"SETFLAG:n|2"}
{"t":1000,"event":"end","id":"a","reason":"skipped"}
{"t":1000,"event":"unduck"}
{"event":"state","flags":{"met":true,"n":2,"who":"a b"},"music":null}
)";
  for (const char* step : {"1ms", "7f", "0:10"}) {
    CHECK(ok({"trace", "a", "--input", "0:00.25:skip, 0.1s:advance", "--step", step, "--flag",
              "met", "--flag", "who=a b"}) == expected);
  }
}

TEST_CASE_METHOD(Shell,
                 "trace stops at a hold and where a chain comes round unless told to run on") {
  root.write("scenes/h.json", R"({"duration": 100, "endMode": "hold"})");
  root.write("scenes/x.json", R"({"duration": 100, "onEnd": ["PLAYSCENE:y"]})");
  root.write("scenes/y.json", R"({"duration": 100, "onEnd": ["PLAYSCENE:x"]})");
  const auto count = [&](const std::vector<std::string>& args, const std::string& what) {
    const std::string out = ok(args);
    int found = 0;
    for (std::size_t at = out.find(what); at != std::string::npos; at = out.find(what, at + 1))
      ++found;
    return found;
  };
  CHECK(count({"trace", "h"}, R"("hold")") == 1);
  CHECK(count({"trace", "h", "--input", "5s:press,6s:release"}, R"("end")") == 0);
  CHECK(count({"trace", "h", "--input", "5s:press"}, R"("end")") == 1);
  CHECK(count({"trace", "x"}, R"("start")") == 2);
  CHECK(count({"trace", "x", "--until", "450ms"}, R"("start")") == 5);
  CHECK(count({"trace", "a", "--input", "700ms:seek=0.5"}, "OPEN") == 2);
}

TEST_CASE_METHOD(Shell,
                 "auto-advance takes a trace and a test through lines, and once round a loop") {
  root.write("flipbook.json", R"({"cast": {"g": {"name": "Guard", "color": "#f00"}}})");
  root.write("hi.wav", steady_wav(500, 0));
  root.write("cutscenes/x.json", R"({"steps": [{"type": "label", "name": "top"},
    {"type": "say", "speaker": "g", "text": "Hi", "voice": "hi.wav"},
    {"type": "say", "speaker": "Ann", "text": "Ho", "voice": "hi.wav"},
    {"type": "if", "when": "gold + 1 == 13", "goto": "top"}]})");
  const std::string lines = R"({"t":0,"event":"say","speaker":"Guard","cast":"g",)"
                            R"("color":"#ff0000","text":"Hi","voice":"hi.wav"}
{"t":750,"event":"say","speaker":"Ann","text":"Ho","voice":"hi.wav"}
{"t":1500,"event":"end")";
  CHECK_THAT(ok({"trace", "x", "--auto-advance=250"}), has_text(lines));
  CHECK_THAT(ok({"trace", "x", "--auto-advance=0.25s", "--step", "7ms"}), has_text(lines));
  CHECK_THAT(ok({"trace", "x", "--auto-advance", "--flag", "gold=12"}),
             has_text(R"({"t":3000,"event":"say")"));
  CHECK(play({"trace", "x", "--auto-advance=soon"}).status == 2);
  root.write("tests/t.json", R"({"target": "x", "autoAdvance": 250})");
  ok({"test", "--update"});
  CHECK_THAT(read_text(root / "tests/golden/t/trace.jsonl"), has_text(lines));
}

TEST_CASE_METHOD(Shell, "a baked frame rendered at 1:1 equals its PNG bit for bit") {
  const std::string source = GENERATE(
      "testsrc2=s=322x182:d=0.4",
      "testsrc2=s=322x182:d=0.4,format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='mod(X,256)'");
  REQUIRE(run({{"ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-c:v", "png", "v.mov"},
               root.path()})
              .status == 0);
  root.write("flipbook.json", "{}");
  REQUIRE(run({{program("sceneimport"), "v.mov"}, root.path()}).status == 0);
  ok({"render", "v", "-o", "out.png", "--at", "7f"});
  CHECK((rgba_of("out.png") == rgba_of("clips/v/000007.png")));
}

TEST_CASE_METHOD(Shell, "a folder gets every frame that starts before the end") {
  ok({"render", "c", "-o", "own/"});
  ok({"render", "a", "-o", "scene", "--fps", "4", "--size", "32x16", "--input", "600ms:stop"});
  for (int i = 0; i < 5; ++i) CHECK(frame_in("own/00000" + std::to_string(i) + ".png") == i);
  CHECK_FALSE(std::filesystem::exists(root / "own/000005.png"));
  CHECK(frame_in("scene/000001.png") == 2);
  CHECK(read_png(root / "scene/000002.png").size() == Size{32, 16});
  CHECK_FALSE(std::filesystem::exists(root / "scene/000003.png"));
}

TEST_CASE_METHOD(Shell, "one picture decodes only what it needs and a damaged frame is named") {
  root.write("clips/c/000002.png", "damaged");
  ok({"render", "c", "-o", "end.png", "--at", "1:00"});
  CHECK(frame_in("end.png") == 4);
  for (const std::vector<std::string>& output :
       {std::vector<std::string>{"bad.png", "--at", "2f"}, {"bad/"}}) {
    std::vector<std::string> args{"render", "c", "-o"};
    args.insert(args.end(), output.begin(), output.end());
    const Outcome outcome = play(args);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("clips/c/000002.png"));
    CHECK_FALSE(std::filesystem::exists(root / output[0]));
  }
}

TEST_CASE_METHOD(Shell, "a contact sheet shows its moments in a grid") {
  ok({"render", "c", "-o", "sheet.png", "--sheet", "5"});
  const auto sheet = read_png(root / "sheet.png");
  // Three columns of 96 pixels and rows of 8 + 26, each with a gap of 12 before it.
  for (int i = 0; i < 5; ++i)
    CHECK(frame_number(sheet.row(12 + i / 3 * 46) + 4 * (12 + i % 3 * 108)) == i);
}

TEST_CASE_METHOD(Shell, "the WAV is the mix at 48 kHz with full scale kept") {
  ok({"render", "a", "-o", "mix.wav"});
  const std::string pcm =
      run({{"ffmpeg", "-v", "error", "-i", "mix.wav", "-f", "s16le", "-"}, root.path()}).out;
  std::vector<std::int16_t> samples(pcm.size() / 2);
  std::memcpy(samples.data(), pcm.data(), pcm.size());
  REQUIRE(samples.size() == 2 * 48'000);
  CHECK(samples[2 * 12'000 - 1] == 0);
  CHECK(samples[2 * 12'000] == 32767);
  CHECK(samples[2 * 16'800] == 0);
}

TEST_CASE_METHOD(Shell, "a target is found by id or path from anywhere") {
  root.write("deep/er/note.txt", "");
  const std::string expected = ok({"trace", "a"});
  CHECK(ok({"trace", "a"}, "deep/er") == expected);
  CHECK(ok({"trace", "../../scenes/a.json"}, "deep/er") == expected);
  CHECK(ok({"trace", "a.json"}, "scenes") == expected);
  CHECK(ok({"--project", root.path(), "trace", "scene:a"}, "..") == expected);
  CHECK(ok({"trace", root / "clips/c/"}, "..") == ok({"trace", "clip:c"}));
}

TEST_CASE_METHOD(Shell, "the preview says when there is no display") {
  SKIP_ON_WINDOWS("Windows always has a display");
  const Outcome outcome = play({"a"});
  CHECK_THAT(outcome.err, has_text("there is no display"));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(outcome.status == 1);
}

TEST_CASE_METHOD(Shell, "mistakes get one clear sentence and the right status") {
  const auto [args, status, sentence] = GENERATE(table<std::vector<std::string>, int, std::string>({
      {{"render", "aa", "-o", "x.png"}, 1, R"(there is no scene "aa"; did you mean "a"?)"},
      {{"render", "scene:c", "-o", "x.png"}, 1, "did you mean clip:c?"},
      {{"render", "gone/a.json", "-o", "x.png"}, 1, "gone/a.json: no such file"},
      {{"a.wav"}, 1, "bake a video with sceneimport"},
      {{"render", "a"}, 2, "--output is required"},
      {{"render", "a", "-o", "x.tiff"}, 2, "cannot write .tiff"},
      {{"render", "a", "-o", "x.png", "--at", "soon"}, 2, "--at"},
      {{"render", "a", "-o", "x.png", "--size", "20000x1"}, 3, "16,384"},
      {{"trace", "a", "--input", "1s:skp"}, 2, R"(did you mean "skip"?)"},
      {{"trace", "a", "--step", "0"}, 2, "longer than 0"},
      {{"trace", "a", "--rewind=fast"}, 2, "not a speed"},
      {{"a", "--bogus"}, 2, "--bogus"},
      {{"trace", "a", "--from", "1s"}, 2, R"("--from" was not expected)"},
      {{"export", "a"}, 2, "sceneplay render TARGET -o x.mp4"},
      {{"rendr", "a"}, 2, R"(did you mean "sceneplay render"?)"},
  }));
  const Outcome outcome = play(args);
  CHECK_THAT(outcome.err, has_text(sentence));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(outcome.status == status);
  CHECK_FALSE(std::filesystem::exists(root / "x.png"));
}

TEST_CASE_METHOD(Shell, "a run says why it stops short of a script or its input") {
  root.write("cutscenes/talk.json",
             R"({"steps": [{"type": "wait", "duration": 500}, {"type": "waitForInput"}]})");
  CHECK_THAT(play({"trace", "talk"}).err, has_text("stops at 0.5s, where the cutscene waits"));
  CHECK_THAT(play({"render", "talk", "-o", "x.wav"}).err, has_text("where the cutscene waits"));
  CHECK_THAT(play({"trace", "a", "--input", "500:skip"}).err,
             has_text("is ignored: the run ends at 1s"));
  ok({"trace", "talk", "--input", "1s:advance"});
  root.write("cutscenes/broken.json", R"({"steps": [{"type": "wiat"}]})");
  const std::string said = play({"trace", "broken", "--input", "1s:advance"}).err;
  CHECK_THAT(said, has_text("wiat") && !has_text("is ignored"));
}

TEST_CASE_METHOD(Shell, "an odd picture at the centre of an even stage is still exact") {
  root.write("odd.png", numbered_png(3, {5, 3}));
  root.write("scenes/odd.json", R"({"bg": "#00000000", "tracks": [{"image": "odd.png"}]})");
  ok({"render", "odd", "-o", "x.png"});
  const std::string source = rgba_of("odd.png");
  std::string expected(16 * 8 * 4, '\0');
  for (int y = 0; y < 3; ++y) expected.replace(((2 + y) * 16 + 5) * 4, 20, source, y * 20, 20);
  CHECK((rgba_of("x.png") == expected));
}

TEST_CASE_METHOD(Shell, "a misspelt preset is reported along with the file's other errors") {
  root.write("scenes/bad.json", R"({"bg": "red", "tracks": [{"kind": "fx", "preset": "blurr"}]})");
  const Outcome outcome = play({GENERATE("trace", "check"), "bad"});
  CHECK_THAT(outcome.out, has_text("bg") && has_text("tracks[0].preset"));
}

TEST_CASE_METHOD(Shell, "a cutscene outside its folder is known by its steps") {
  root.write("drafts/talk.json", R"({"steps": [{"type": "wait", "duration": 500}]})");
  CHECK_THAT(ok({"trace", "drafts/talk.json"}), has_text(R"({"t":500,"event":"unlock"})"));
}

TEST_CASE_METHOD(Shell, "a profile that fails still prints JSON") {
  const Outcome outcome = play({"profile", GENERATE("gone", "gone/a.json", "--bogus"), "--json"});
  CHECK(outcome.out.starts_with(R"({"error":")"));
  CHECK(outcome.status != 0);
}

TEST_CASE_METHOD(Shell, "profile reports the frames' memory under each budget") {
  const auto resident = [&](const char* budget) {
    const auto report =
        *flipbook::core::parse_json(ok({"profile", "c", "--json", "--ram-budget", budget}), "");
    CHECK(*report.find("frames")->number() >= 1);
    CHECK(*report.find("drawMs")->find("max")->number() >=
          *report.find("drawMs")->find("p50")->number());
    return *report.find("residentBytes")->number();
  };
  CHECK(resident("1GiB") == 5 * 16 * 8 * 4);
  CHECK(resident("2KiB") <= 2048);
}

TEST_CASE_METHOD(Shell, "trace follows a cutscene's inputs and ends with its stage") {
  root.write("cutscenes/x.json", R"({"actors": {"guard": {"at": [0, 2]}}, "steps": [
    {"type": "move", "actor": "guard", "to": [40, 2]},
    {"type": "choice", "speaker": "Al", "text": "Who?", "options": [{"text": "p"}, {"text": "q"}]}]})");
  const std::string expected = R"({"t":0,"event":"lock"}
{"t":0,"event":"start","id":"x"}
{"t":500,"event":"choice","speaker":"Al","text":"Who?","options":["p","q"]}
{"t":2000,"event":"chosen","option":2,"text":"q"}
{"t":2000,"event":"end","id":"x","reason":"finished"}
{"t":2000,"event":"unlock"}
{"event":"state","flags":{},"music":null,"actors":{"guard":{"x":40,"y":2,"visible":true,)"
                               R"("facing":"right","animation":"idle","emote":null,"opacity":1}},)"
                               R"("camera":{"x":8,"y":4,"zoom":1},"fade":0,"letterbox":0}
)";
  CHECK(ok({"trace", "x", "--input", "2s:choose=2"}) == expected);
  CHECK(ok({"trace", "cutscenes/x.json", "--input", "2s:choose=2", "--step", "7ms"}) == expected);
  CHECK_THAT(play({"trace", "x"}).out, has_text("choice") && !has_text("unlock"));
  CHECK_THAT(play({"trace", "x", "--input", "0.1s:choose=1"}).err, has_text("no choice is open"));
  CHECK(play({"trace", "x", "--rewind"}).status == 2);
}

TEST_CASE_METHOD(Shell, "trace stops where a cutscene comes round again") {
  root.write("cutscenes/x.json", R"({"steps": [{"type": "label", "name": "top"},
    {"type": "wait", "duration": 100}, {"type": "token", "token": "LAP"}, {"type": "goto", "label": "top"}]})");
  CHECK_THAT(ok({"trace", "x"}), has_text(R"("t":200,)") && !has_text(R"("t":300,)"));
}

TEST_CASE_METHOD(Shell, "render draws a cutscene's stand-in and then its scene") {
  root.write("cutscenes/x.json", R"({"actors": {"guard": {"at": [8, 4], "clips": {"idle": "c"}}},
    "steps": [{"type": "wait", "duration": 350}, {"type": "playScene", "scene": "a"}]})");
  ok({"render", "x", "-o", "out/", "--fps", "10"});
  CHECK(rgba_of("out/000003.png") == rgba_of("clips/c/000003.png"));
  CHECK(frame_in("out/000005.png") == 1);
  CHECK(frame_in("out/000013.png") == 4);
  CHECK_FALSE(std::filesystem::exists(root / "out/000014.png"));
}

TEST_CASE_METHOD(Shell, "without one of its sounds a scene gives its pictures but no mix") {
  std::filesystem::remove(root / "a.wav");
  for (const char* output : {"shot.png", "mix.wav"}) {
    const Outcome outcome = play({"render", "a", "-o", output});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("a.wav"));
  }
  CHECK(std::filesystem::exists(root / "shot.png"));
  CHECK_FALSE(std::filesystem::exists(root / "mix.wav"));
}
