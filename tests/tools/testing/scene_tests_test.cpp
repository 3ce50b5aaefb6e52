// `sceneplay test`, its reports, and the CMake function that registers scene tests.
#include <fmt/core.h>

#include "tests/support/folder.hpp"

namespace flipbook::test {
namespace {

namespace fs = std::filesystem;

// The test "t" of the scene "a", whose goldens are written.
struct Tested : ProjectFolder {
  struct Edit {
    int x = 40;
    std::string token = "OPEN:door";
    double vol = 1;
    double alpha = 1;
  };

  Tested() {
    root.write("box.png", numbered_png(255, {1, 1}));
    root.write("hum.wav", steady_wav(500, 16384));
    put_scene({});
    put_test("");
    CHECK(sceneplay(0, {"test", "--update"}) == "ok   t (5 goldens updated)\n1 passed, 0 failed\n");
  }

  // A red box of 8x8 shows from 300 to 600 ms.
  void put_scene(const Edit& edit) const {
    root.write(
        "scenes/a.json",
        fmt::format(R"({{"duration": 900, "bg": "#00000000", "markers": {{"boom": 400}}, "tracks": [
        {{"image": "box.png", "size": [8, 8], "x": {}, "alpha": {}, "in": 300, "out": 600}},
        {{"kind": "audio", "src": "hum.wav", "at": 200, "vol": {}}},
        {{"kind": "cue", "cues": [{{"t": 700, "token": "{}"}}]}}]}})",
                    edit.x, edit.alpha, edit.vol, edit.token));
  }

  void put_test(const std::string& fields) const {
    root.write("tests/t.json", R"({"target": "a", "at": [0, "boom", "end"])" + fields + "}");
  }

  std::string golden(const std::string& name) const {
    return read_text(root / "tests/golden/t" / name);
  }

  // By libxml2, which shares no code with our writers.
  std::string xpath(const std::string& file, const std::string& query) const {
    const Outcome outcome =
        run({{"xmllint", file.ends_with(".html") ? "--html" : "--nonet", "--xpath", query, file},
             root.path()});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out.substr(0, outcome.out.find_last_not_of('\n') + 1);
  }
};

}  // namespace

TEST_CASE_METHOD(Tested, "goldens hold the pictures, the trace and the loudness") {
  CHECK(read_png(root / "tests/golden/t/boom.png").row(27)[4 * 40] == 255);
  CHECK(read_png(root / "tests/golden/t/end.png").row(27)[4 * 40 + 3] == 0);
  CHECK(golden("trace.jsonl") == sceneplay(0, {"trace", "a"}));
  CHECK(golden("loudness.jsonl") == R"({"t":0,"left":-70,"right":-70}
{"t":200,"left":-6.02,"right":-6.02}
{"t":700,"left":-70,"right":-70}
)");
  CHECK(sceneplay(0, {"test"}) == "ok   t\n1 passed, 0 failed\n");
  CHECK(sceneplay(0, {"test", "tests/t.json", "--update", "--json"}) ==
        "[{\"name\":\"t\",\"passed\":true,\"updated\":0,\"failures\":[]}]\n");
}

TEST_CASE_METHOD(Tested, "a marker past a loop is drawn once the input has left it") {
  root.write("scenes/a.json", R"({"duration": 900, "loopFrom": 100, "loopTo": 300,
      "markers": {"boom": 400}, "tracks": [
      {"image": "box.png", "size": [8, 8], "x": 40, "in": 400, "out": 410}]})");
  CHECK_THAT(sceneplay(1, {"test"}), has_text(R"("boom" comes after the scene's loop)"));
  CHECK_THAT(sceneplay(0, {"render", "a", "-o", "frames/", "--fps", "10"}),
             has_text("it stops at 0.3s, where the scene loops"));
  CHECK(std::distance(fs::directory_iterator(root / "frames"), {}) == 3);
  put_test(R"(, "input": "750ms:advance")");
  sceneplay(0, {"test", "--update"});
  CHECK(read_png(root / "tests/golden/t/boom.png").row(27)[4 * 40] == 255);
  CHECK_THAT(golden("trace.jsonl"), has_text(R"({"t":900,"event":"end")"));
}

TEST_CASE_METHOD(Tested, "a move of one pixel fails, and leaves a map of the difference") {
  put_scene({.x = 41});
  CHECK_THAT(sceneplay(1, {"test"}),
             has_text("tests/golden/t/boom.png: it differs in 16 pixels, by up to 255"));
  const core::Image map = read_png(root / "tests/failures/t/boom.diff.png");
  for (int x = 0; x < 96; ++x) CHECK((map.row(27)[4 * x] == 255) == (x == 36 || x == 44));

  put_test(R"(, "tolerance": {"pixels": 15})");
  sceneplay(1, {"test"});
  put_test(R"(, "tolerance": {"pixels": 16})");
  sceneplay(0, {"test"});
  CHECK_FALSE(fs::exists(root / "tests/failures/t"));
}

TEST_CASE_METHOD(Tested, "alpha is compared too") {
  put_scene({.alpha = 252 / 255.0});
  CHECK_THAT(sceneplay(1, {"test"}), has_text("64 pixels, by up to 3"));
  put_test(R"(, "tolerance": {"channel": 3})");
  sceneplay(0, {"test"});
}

TEST_CASE_METHOD(Tested, "a changed token fails") {
  put_scene({.token = "OPEN:gate"});
  CHECK_THAT(
      sceneplay(1, {"test"}),
      has_text(R"(trace.jsonl: line 4: expected {"t":700,"event":"token","token":"OPEN:door"})"));
}

TEST_CASE_METHOD(Tested, "a changed volume fails") {
  SECTION("of the track") {
    put_scene({.vol = 0.5});
  }
  SECTION("of the file, which the trace cannot see") {
    root.write("hum.wav", steady_wav(500, 8192));
  }
  CHECK_THAT(
      sceneplay(1, {"test"}),
      has_text(
          "loudness.jsonl: 200 ms: the left channel should be at -6.02 dB, but is at -12.04 dB"));
}

TEST_CASE_METHOD(Tested, "a missing or damaged golden fails until it is updated") {
  const std::string name = GENERATE("0.png", "trace.jsonl", "loudness.jsonl");
  const std::string before = golden(name);
  fs::remove(root / "tests/golden/t" / name);
  CHECK_THAT(sceneplay(1, {"test"}), has_text(name + ": this golden is missing"));
  root.write("tests/golden/t/" + name, "<<<<<<< HEAD\n\xff");
  CHECK_THAT(sceneplay(1, {"test", "--report", "report"}), has_text(name));
  CHECK_THAT(sceneplay(0, {"test", "--update"}), has_text("1 golden updated"));
  CHECK(golden(name) == before);
}

TEST_CASE_METHOD(Tested, "goldens survive a checkout that changes line ends") {
  for (const std::string name : {"trace.jsonl", "loudness.jsonl"}) {
    std::string text = "\uFEFF";
    for (const char c : golden(name)) text += c == '\n' ? "\r\n" : std::string(1, c);
    root.write("tests/golden/t/" + name, text);
  }
  sceneplay(0, {"test"});
}

TEST_CASE_METHOD(Tested, "a test's input, language and size are used") {
  root.write(
      "scenes/a.json",
      R"({"duration": 900, "onEnd": ["BYE"], "tracks": [{"kind": "text", "text": "", "lid": "a"}]})");
  root.write("strings/de.json", R"({"a": "█"})");
  root.write(
      "tests/t.json",
      R"({"target": "a", "at": [100], "input": "0.5s:skip", "lang": "de", "size": [48, 27]})");
  sceneplay(0, {"test", "--update"});
  CHECK_THAT(golden("trace.jsonl"), has_text(R"("reason":"skipped")"));
  const core::Image picture = read_png(root / "tests/golden/t/100.png");
  REQUIRE(picture.size() == core::Size{48, 27});
  CHECK(picture.row(13)[4 * 24] == 255);
  CHECK_FALSE(fs::exists(root / "tests/golden/t/boom.png"));
}

TEST_CASE_METHOD(Tested, "a cutscene is tested under its flags and its input") {
  const auto put_cutscene = [&](const std::string& color) {
    root.write("cutscenes/gate.json",
               R"({"steps": [{"type": "if", "flag": "gold", "equals": 5, "goto": "pay"},
        {"type": "end"}, {"type": "label", "name": "pay"}, {"type": "say", "text": "Hm."},
        {"type": "fade", "duration": 200, "color": ")" +
                   color + R"("}, {"type": "token", "token": "SETFLAG:paid"}]})");
  };
  put_cutscene("#f00");
  root.write("tests/t.json",
             R"({"target": "gate", "at": ["end"], "flags": {"gold": 5}, "input": "1s:advance"})");
  sceneplay(0, {"test", "--update"});
  CHECK_THAT(golden("trace.jsonl"),
             has_text(R"({"t":1200,"event":"token","token":"SETFLAG:paid"})"));
  sceneplay(0, {"test"});
  put_cutscene("#00f");
  CHECK_THAT(sceneplay(1, {"test"}), has_text("end.png: it differs in 5184 pixels"));
}

TEST_CASE_METHOD(Tested, "a test that cannot run fails, and an update keeps its goldens") {
  const std::string before = golden("trace.jsonl");
  const auto [file, content, words] = GENERATE(table<std::string, std::string, std::string>({
      {"tests/t.json", R"({"target": "a", "at": ["bom"]})",
       R"(at[0]: unknown marker "bom"; did you mean "boom"?)"},
      {"tests/t.json", R"({"target": "a", "input": "1s:skp"})", "tests/t.json: input: "},
      {"tests/t.json", R"({"target": "outro"})", R"(there is no scene "outro")"},
      {"hum.wav", "not a sound", "hum.wav"},
      {"box.png", numbered_png(255, {1, 1}).substr(0, 45), "box.png"},
  }));
  root.write(file, content);
  CHECK_THAT(sceneplay(1, {"test", "--update"}), has_text(words));
  CHECK(golden("trace.jsonl") == before);
  CHECK(fs::exists(root / "tests/golden/t/boom.png"));
}

TEST_CASE_METHOD(Tested, "running no test is no success") {
  CHECK_THAT(sceneplay(1, {"test", "other"}), has_text(R"(there is no test "other")"));
  fs::remove(root / "tests/t.json");
  CHECK_THAT(sceneplay(1, {"test"}), has_text("there is no test here"));
}

TEST_CASE_METHOD(Tested, "the reports show each failure, and a scene's text stays text") {
  const std::string markup = "</pre><script>alert('&amp;')</script>]]>";
  const std::string name = on_windows ? "&amp;'" : "<img src=x>\"&";
  root.write("tests/" + name + ".json", R"({"target": "a"})");
  root.write("scenes/b.json", R"({"duration": 9})");
  root.write("tests/b.json", R"({"target": "b"})");
  sceneplay(0, {"test", "--update"});
  put_scene({.x = 41, .token = "SAY:" + markup + "\\uffff", .vol = 0.5});
  sceneplay(1, {"test", "--report", "out", "--junit", "out/results.xml"});

  const std::string page = "out/index.html";
  CHECK(xpath(page, "count(//script | //link | //*[@src][not(starts-with(@src, 'data:'))])") ==
        "0");
  CHECK(xpath(page, "string(//h2)") == name);
  CHECK_THAT(xpath(page, "string(//ins[2])"), has_text(markup));
  CHECK(xpath(page, "count(//svg)") == "6");
  for (const auto& [role, file] : {std::pair{"expected", "tests/golden/t/boom.png"},
                                   {"actual", "tests/failures/t/boom.actual.png"},
                                   {"difference", "tests/failures/t/boom.diff.png"}}) {
    CHECK(xpath(page, fmt::format("substring-after(//img[@alt='{}']/@src, ',')", role)) ==
          run({{"base64", "-w0", file}, root.path()}).out);
  }

  const std::string junit = "out/results.xml";
  CHECK(xpath(junit, "concat(//testsuite/@tests, //testsuite/@failures, count(//failure))") ==
        "322");
  CHECK(xpath(junit, "string(//testcase/@name)") == name);
  CHECK(xpath(junit, "count(//testcase[@name='b']/*)") == "0");
}

TEST_CASE_METHOD(Tested, "flipbook_add_scene_tests gives CTest each scene test") {
  root.write("tests/-with space.json", R"({"target": "a"})");
  sceneplay(0, {"test", "--update"});
  root.write("CMakeLists.txt",
             fmt::format(R"(cmake_minimum_required(VERSION 3.25)
      project(game NONE)
      add_executable(flipbook::sceneplay IMPORTED)
      set_target_properties(flipbook::sceneplay PROPERTIES IMPORTED_LOCATION "{}")
      include("{}/cmake/flipbook_scene_tests.cmake")
      enable_testing()
      flipbook_add_scene_tests(. REPORT_DIR reports CHECK --strict))",
                         host_path(shell_programs() / "sceneplay"), host_path(source_dir())));
  REQUIRE(run({{"cmake", "-B", "build", "-G", "Ninja"}, root.path()}).status == 0);
  const auto ctest = [&] { return run({{"ctest", "-L", "scenes"}, root / "build"}).out; };
  CHECK_THAT(ctest(), has_text("0 tests failed out of 3"));
  put_scene({.x = 41});
  CHECK_THAT(ctest(), has_text("1 tests failed out of 3") && has_text("scene: t (Failed)"));
  CHECK_THAT(read_text(root / "build/reports/t/index.html"), has_text("16 pixels"));
}

}  // namespace flipbook::test
