// The rules for files that are invalid, missing, damaged, misspelt or too large.
#include <fmt/core.h>

#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Checked, "a sound project has nothing to report") {
  put_tracks(R"({"clip": "c"}, {"image": "images/dot.png"}, {"kind": "fx", "preset": "sepia"},
      {"kind": "audio", "src": "audio/half.wav"}, {"kind": "text", "text": "Dusk"},
      {"kind": "cue", "cues": [{"t": "end", "token": "SETFLAG:seen"}]})");
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "schema errors are found in every kind of file") {
  SECTION("scene") {
    put_tracks(R"({"clip": "c", "keyframes": [{"t": 0, "x": 9, "ease": "outQaud"}]})");
    finds_only("error: scenes/a.json: tracks[0].keyframes[0].ease: ", "outQuad");
  }
  SECTION("syntax") {
    put("scenes/a.json", "{\n  \"duration\": 5,\n}");
    finds_only("error: scenes/a.json: line 3, column 1: ", "comma");
  }
  SECTION("unknown field") {
    put_tracks(R"({"clip": "c", "aplha": 1})");
    finds_only("warning: scenes/a.json: tracks[0].aplha: ", "alpha");
  }
  SECTION("project") {
    put("flipbook.json", R"({"width": "wide"})");
    finds_only("error: flipbook.json: width: ", "expected");
  }
  SECTION("clip") {
    put_clip("c", R"("fps": "fast")");
    finds_only("error: clips/c/clip.json: fps: ", "fast");
  }
  SECTION("strings") {
    put_tracks(R"({"kind": "text", "text": "Dusk", "lid": "dusk"})");
    put("strings/de.json", R"({"dusk": 5})");
    finds_only("error: strings/de.json: dusk: ", "expected");
  }
  SECTION("test") {
    put("tests/t.json", R"({"target": "c", "size": [1]})");
    finds_only("error: tests/t.json: size: ", "[width, height]");
  }
}

TEST_CASE_METHOD(Checked, "a missing asset is the fault of the field that names it") {
  const auto [track, place, name] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"clip": "storm"})", "tracks[0].clip", "storm"},
      {R"({"image": "images/dott.png"})", "tracks[0].image", R"(did you mean "dot.png")"},
      {R"({"kind": "audio", "src": "audio/no.ogg"})", "tracks[0].src", "audio/no.ogg"},
      {R"({"kind": "cue", "cues": [{"t": 0, "token": "SOUND:no.wav"}]})", "tracks[0].cues[0].token",
       "no.wav"},
      {R"({"kind": "text", "text": "a", "style": {"font": "no.ttf"}})", "tracks[0].style.font",
       "no.ttf"},
      {R"({"kind": "fx", "preset": "ripple"})", "tracks[0].preset", "ripple"},
  }));
  put_tracks(track);
  finds_only("error: scenes/a.json: " + place + ": ", name);
}

TEST_CASE_METHOD(Checked, "a video given as an image is the fault of that field") {
  put("intro.mp4", "not a picture");
  put_tracks(R"({"image": "intro.mp4"})");
  finds_only("error: scenes/a.json: tracks[0].image: ", "sceneimport");
}

TEST_CASE_METHOD(Checked, "what the project, a clip or a test names must be there") {
  SECTION("fallback font") {
    put("flipbook.json", R"({"fonts": ["fonts/no.ttf"]})");
    finds_only("error: flipbook.json: fonts[0]: ", "fonts/no.ttf");
  }
  SECTION("kept clip") {
    put("flipbook.json", R"({"keep": ["c", "storm"]})");
    finds_only("error: flipbook.json: keep[1]: ", "storm");
  }
  SECTION("clip's sound") {
    put_clip("c", R"("fps": 10, "audio": "audio.flac")");
    finds_only("error: clips/c/clip.json: audio: ", "clips/c/audio.flac");
  }
  SECTION("test's target") {
    put("tests/t.json", R"({"target": "storm"})");
    finds_only("error: tests/t.json: target: ", "storm");
  }
  SECTION("sound of onEnd") {
    put_tracks("", R"("onEnd": ["MUSIC:audio/no.ogg"],)");
    finds_only("error: scenes/a.json: onEnd[0]: ", "audio/no.ogg");
  }
}

TEST_CASE_METHOD(Checked, "every frame is decoded") {
  put_tracks(R"({"clip": "c"})");
  SECTION("missing") {
    files->remove("clips/c/000007.png");
    finds_only("error: clips/c/clip.json: frames[7]: ", "000007.png is missing");
  }
  SECTION("cut short") {
    put("clips/c/000009.png", numbered_png(9, {16, 8}).substr(0, 50));
    finds_only("error: clips/c/000009.png: ", "");
  }
  SECTION("of another size") {
    put("clips/c/000004.png", numbered_png(4, {8, 8}));
    finds_only("error: clips/c/000004.png: ", "8x8");
  }
  SECTION("many are counted, not listed") {
    for (int i = 1; i < 10; ++i) files->remove(fmt::format("clips/c/{:06}.png", i));
    const auto lines = findings();
    REQUIRE(lines.size() == 4);
    CHECK_THAT(lines[3], has_text("9 of its 10 pictures"));
  }
}

TEST_CASE_METHOD(Checked, "a damaged image, sound or font is named") {
  const auto [file, track] = GENERATE(table<std::string, std::string>({
      {"images/dot.png", R"({"image": "images/dot.png"})"},
      {"audio/half.wav", R"({"kind": "audio", "src": "audio/half.wav"})"},
      {"a.ttf", R"({"kind": "text", "text": "a", "style": {"font": "a.ttf"}})"},
  }));
  put(file, "this is something else altogether");
  put_tracks(track);
  finds_only("error: " + file + ": ", "");
}

TEST_CASE_METHOD(Checked, "frames with no IEND get one warning for their clip") {
  const std::string whole = numbered_png(0, {16, 8});
  for (const char* name : {"1.png", "2.png"}) {
    put(std::string("clips/bare/") + name, whole.substr(0, whole.size() - 12));
  }
  put("clips/bare/0.png", whole);
  put_tracks(R"({"clip": "bare"})");
  finds_only("warning: clips/bare/1.png: the PNG has no IEND", "2 files");
}

TEST_CASE_METHOD(Checked, "a path in the wrong letter case is one finding") {
  const auto [track, place, spelt] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"clip": "C"})", "tracks[0].clip", "clips/c"},
      {R"({"image": "Images/dot.png"})", "tracks[0].image", "images/dot.png"},
      {R"({"kind": "audio", "src": "audio/half.WAV"})", "tracks[0].src", "audio/half.wav"},
      {R"({"kind": "cue", "cues": [{"t": 0, "token": "SOUND:audio/Half.wav"}]})",
       "tracks[0].cues[0].token", "audio/half.wav"},
      {R"({"kind": "cue", "cues": [{"t": 0, "token": "REWINDSCENE:A"}]})",
       "tracks[0].cues[0].token", "scenes/a.json"},
  }));
  put_tracks(track);
  finds_only("error: scenes/a.json: " + place + ": ", "differs in letter case from " + spelt);
}

TEST_CASE_METHOD(Checked, "a scene's RAM is amber over 1 GiB and red over 3 GiB") {
  // Frames of 4096x4096 take 64 MiB each. The quick check does not read them.
  const auto findings_with = [&](int frames, const char* stream) {
    std::string names = R"("000000.png")";
    for (int i = 1; i < frames; ++i) names += fmt::format(R"(, "{}.png")", i);
    put("clips/c/clip.json",
        fmt::format(R"({{"width": 4096, "height": 4096, "fps": 1, "stream": {}, "frames": [{}]}})",
                    stream, names));
    core::Scene scene;
    scene.tracks.emplace_back(core::SpriteTrack{.clip = "c"});
    return check_edited_scene(scene, "scenes/a.json", *files);
  };
  CHECK(findings_with(16, "false").warnings.empty());

  const core::Diagnostics amber = findings_with(17, "false");
  CHECK(amber.errors.empty());
  REQUIRE(amber.warnings.size() == 1);
  CHECK_THAT(describe(amber.warnings[0]), has_text("tracks[0]: ") && has_text("amber"));

  CHECK(findings_with(48, "false").errors.empty());
  const core::Diagnostics red = findings_with(49, "false");
  REQUIRE(red.errors.size() == 1);
  CHECK_THAT(red.errors[0].message, has_text("red (") && has_text("--stream"));

  const core::Diagnostics streamed = findings_with(49, "true");
  CHECK(streamed.errors.size() + streamed.warnings.size() == 0);
}

TEST_CASE_METHOD(Checked, "a scene over the game's own budget is a warning") {
  put_tracks(R"({"clip": "c"}, {"clip": "c"})");
  options.memory_budget = 10 * 16 * 8 * 4;
  finds_nothing();
  --options.memory_budget;
  finds_only("warning: scenes/a.json: tracks[0]: ", "over the budget");
}

TEST_CASE_METHOD(Checked, "named targets are checked without the rest") {
  put_tracks(R"({"clip": "c"})");
  put("scenes/broken.json", "{");
  put("strings/de.json", R"({"unused": "x"})");
  options.targets = {{core::Target::Kind::scene, "scenes/a.json"}};
  finds_nothing();
  options.targets = {{core::Target::Kind::scene, "scenes/brokn.json"}};
  finds_only("error: scenes/brokn.json: ", R"(did you mean "broken")");
}

}  // namespace flipbook::test
