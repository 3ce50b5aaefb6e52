#include "formats/base/limits.hpp"
#include "formats/clip.hpp"
#include "formats/scene.hpp"
#include "formats/strings.hpp"
#include "formats/write/documents.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

namespace {

struct Reading {
  Diagnostics found;
  std::optional<Scene> scene;

  explicit Reading(std::string_view text) {
    flipbook::test::MemoryFiles files;
    files.put("scenes/a.json", text);
    scene = read_scene(files, "scenes/a.json", found);
  }

  std::string errors() const {
    std::string all;
    for (const Error& error : found.errors) all += error.place + ": " + error.message + "\n";
    return all;
  }
};

std::string saved(const Scene& scene) {
  return format_json_line(write_scene(scene));
}

}  // namespace

TEST_CASE("a byte-order mark and CRLF and comments change nothing") {
  const Reading plain(R"({"duration": 5, "tracks": [{"kind": "text", "text": "é // x"}]})");
  const Reading windows(
      "\xEF\xBB\xBF// hi\r\n{\"duration\": 5, /* c */\r\n"
      R"("tracks": [{"kind": "TEXT", "text": "é // x"}]})"
      "\r\n");
  REQUIRE(plain.scene);
  CHECK(plain.scene == windows.scene);
}

TEST_CASE("syntax errors give a line and a column and a plain cause") {
  CHECK(Reading("{\n  \"é\": 1,\n}").errors() ==
        "line 3, column 1: JSON allows no comma before '}'\n");
  CHECK(Reading("{\"é\": “x”}").errors() ==
        "line 1, column 7: JSON needs straight double quotes (\")\n");
  CHECK_THAT(Reading(std::string("\xFF\xFE{\0}\0", 6)).errors(), has_text("not UTF-8"));
  CHECK_THAT(Reading("{\"id\": \"caf\xE9\"}").errors(), has_text("not UTF-8"));
  CHECK_THAT(Reading(R"({"id": "a\q"})").errors(), has_text("backslash"));
  CHECK_THAT(Reading("").errors(), has_text("empty"));
  CHECK(Reading(R"({"tracks": [{}, {"x": 1, "x": 2}]})").errors() ==
        "tracks[1].x: this field is written twice; keep one\n");
}

TEST_CASE("all errors of a scene are reported together with their places") {
  const Reading reading(R"({"bg": "red", "markers": {"boom": 5}, "onEnd": ["WAIT:5"], "tracks": [
    {"image": "../a.png", "in": "bom+5", "keyframes": [{"t": 0, "ease": "outQaud"}, {"alpha": 255}]},
    {"kind": "txet"}, {"text": "x"}, {"kind": "audio", "src": "a", "at": "1500"}]})");
  CHECK_FALSE(reading.scene);
  CHECK(reading.errors() == R"(bg: expected a colour: "#rgb", "#rrggbb" or "#rrggbbaa", found "red"
onEnd[0]: WAIT cannot be used in a scene; space its cues on the timeline
tracks[0].image: the path "../a.png" leaves the project
tracks[0].keyframes[0].ease: unknown ease "outQaud"; did you mean "outQuad"?
tracks[0].keyframes[1].alpha: expected a number from 0 to 1, found 255
tracks[0].keyframes[1]: "t" is missing
tracks[1].kind: unknown kind "txet"; did you mean "text"?
tracks[2]: a sprite track needs "clip" or "image"; did you mean to add "kind": "text"?
tracks[0].in: unknown marker "bom"; did you mean "boom"?
tracks[3].at: unknown marker "1500"; write a plain time as milliseconds without quotes
)");
}

TEST_CASE("unknown fields warn unless they are marked as the user's own") {
  const Reading reading(R"({"$schema": "s", "x-note": 1, "durration": 5, "id": "b"})");
  REQUIRE(reading.scene);
  REQUIRE(reading.found.warnings.size() == 2);
  CHECK(describe(reading.found.warnings[0]) ==
        R"(scenes/a.json: durration: unknown field "durration"; did you mean "duration"?)");
  CHECK(reading.found.warnings[1].place == "id");
}

TEST_CASE("a field under another tool's name is pointed to ours") {
  const auto [track, message] = GENERATE(table<std::string, std::string>({
      {R"("clip": "c", "opacity": 1)", R"(unknown field "opacity"; did you mean "alpha"?)"},
      {R"("kind": "audio", "src": "a", "in": 1)", R"(unknown field "in"; did you mean "at"?)"},
      {R"("kind": "text", "text": "a", "size": 9)",
       R"(unknown field "size"; it belongs under "style")"},
      {R"("kind": "cue", "fx": "crt")", R"(unknown field "fx")"},
      {R"("kind": "group", "children": [])", R"(unknown field "children"; did you mean "tracks"?)"},
      {R"("kind": "rect", "width": 9)", R"(unknown field "width"; did you mean "size"?)"},
      {R"("kind": "rect", "height": 9)", R"(unknown field "height"; did you mean "size"?)"},
      {R"("kind": "rect", "position": 9)", R"(unknown field "position"; did you mean "x"?)"},
      {R"("kind": "text", "lines": [{"t": 0, "text": "a"}])",
       R"(unknown field "t"; did you mean "in"?)"},
      {R"("clip": "c", "mask": {})",
       R"(unknown field "mask"; it belongs on a group that holds this track)"},
      {R"("clip": "c", "fx": {"preset": "blur", "radius": 3})",
       R"(unknown field "radius"; a param belongs under "params")"},
      {R"("text": "Hi")", R"(unknown field "text")"},
      {R"("kind": "rect", "loop": true)", R"(unknown field "loop")"},
      {R"("kind": "rect", "keyframes": [{"t": 0, "style": {}}])", R"(unknown field "style")"},
      {R"("kind": "rect", "corp": 1)", R"(unknown field "corp"; did you mean "crop"?)"},
  }));
  const Reading reading(R"({"tracks": [{)" + track + "}]}");
  REQUIRE(reading.found.warnings.size() == 1);
  CHECK(reading.found.warnings[0].message == message);
}

TEST_CASE("a mask, a gradient or a background in another tool's form is shown ours") {
  CHECK_THAT(Reading(R"({"tracks": [{"kind": "group", "mask": "m"}]})").errors(),
             has_text("tracks[0].mask: expected a track written in place"));
  CHECK_THAT(
      Reading(R"-({"tracks": [{"kind": "rect", "gradient": "linear-gradient(red)"}]})-").errors(),
      has_text(R"(tracks[0].gradient: expected ["#000", "#fff"] or)"));
  CHECK_THAT(Reading(R"({"background": "#000"})").found.warnings.at(0).message,
             has_text(R"(did you mean "bg"?)"));
}

TEST_CASE("a cycle of markers is an error even through a track") {
  CHECK_THAT(Reading(R"({"markers": {"a": "b+1", "b": "a"}})").errors(), has_text("cycle"));
  CHECK_THAT(
      Reading(
          R"({"markers": {"a": {"track": "t", "source": 1}}, "tracks": [{"id": "t", "clip": "c", "in": "a"}]})")
          .errors(),
      has_text("cycle"));
  CHECK(Reading(R"({"markers": {"a": "b+1", "b": "end-5"}})").scene);
}

TEST_CASE("each limit is refused by name") {
  const auto refusal = [](const std::string& text) {
    const Reading reading(text);
    REQUIRE(reading.found.errors.size() == 1);
    CHECK(reading.found.errors[0].code == ErrorCode::limit);
    return reading.errors();
  };
  CHECK_THAT(refusal("{}" + std::string(max_json_bytes, ' ')), has_text("16 MiB"));
  CHECK_THAT(refusal(R"({"x-a":)" + std::string(64, '[') + std::string(64, ']') + "}"),
             has_text("64"));
  CHECK(Reading(R"({"x-a":)" + std::string(63, '[') + std::string(63, ']') + "}").scene);
  CHECK_THAT(refusal(R"({"width": 16385})"), has_text("16384 pixels"));
  CHECK_THAT(refusal(R"({"duration": 86400001})"), has_text("24 hours"));
  CHECK(Reading(R"({"version": 2, "tracks": 7})").errors() ==
        "version: version 2 is newer than this Flipbook, which reads version 1\n");
}

TEST_CASE("saving keeps order and spelling and unknown fields and adds no default") {
  const std::string text =
      R"({"tracks":[{"x-a":[1],"anchor":"TOP","image":"a\\b.png","z":0,"odd":null},)"
      R"({"preset":"blur","kind":"FX","keyframes":[{"radius":2,"t":"m + 0.5"}]}],"markers":{"m":1},"bg":"#FFF"})";
  Scene scene = *Reading(text).scene;
  CHECK(saved(scene) == text);

  auto& sprite = std::get<SpriteTrack>(scene.tracks[0]);
  sprite.z = 2;
  sprite.keyframes.push_back({.t = {"m", -5ms}, .alpha = 0.5});
  std::get<FxTrack>(scene.tracks[1]).keyframes[0].loose_params[0].second = 3.0;
  scene.tracks.emplace_back(AudioTrack{.src = "a.ogg"});
  CHECK(
      saved(scene) ==
      R"({"tracks":[{"x-a":[1],"anchor":"TOP","image":"a\\b.png","z":2,"odd":null,"keyframes":[{"t":"m-5","alpha":0.5}]},)"
      R"({"preset":"blur","kind":"FX","keyframes":[{"radius":3,"t":"m + 0.5"}]},{"kind":"audio","src":"a.ogg"}],)"
      R"("markers":{"m":1},"bg":"#FFF"})");
  CHECK(Reading(format_json(write_scene(scene))).scene == scene);
  CHECK(saved(Scene()) == "{}");
}

TEST_CASE("one entry may stand for a list, and a save keeps it so") {
  const std::string text =
      R"({"tracks":[{"kind":"group","mask":{"kind":"rect","gradient":["#000","#FFF"]},"transitionIn":"Iris",)"
      R"("fx":{"preset":"tint","keyframes":[{"t":0,"color":"#F00","amount":1}]}}]})";
  Scene scene = *Reading(text).scene;
  CHECK(saved(scene) == text);

  auto& group = std::get<GroupTrack>(scene.tracks[0]);
  group.mask.clear();
  group.crop.top = 0.5;
  group.fx[0].keyframes[0].loose_params[1].second = 2.0;
  group.fx.push_back({"sepia"});
  CHECK(saved(scene) ==
        R"({"tracks":[{"kind":"group","transitionIn":"Iris","fx":[{"preset":"tint","keyframes":)"
        R"([{"t":0,"color":"#F00","amount":2}]},"sepia"],"crop":[0,0.5,0,0]}]})");
}

TEST_CASE("a slip in a group, a rectangle or a loop is told with its place") {
  const auto errors_in = [](const std::string& track) {
    return Reading(R"({"tracks": [{"kind": "group", )" + track + "}]}").errors();
  };
  CHECK(errors_in(R"("tracks": [{"kind": "rect", "in": "soon"}])") ==
        "tracks[0].tracks[0].in: unknown marker \"soon\"\n");
  CHECK(
      errors_in(R"("mask": {"kind": "rect", "crop": [0.5]})") ==
      "tracks[0].mask.crop: expected [left, top, right, bottom], each from 0 to 1, found [0.5]\n");
  CHECK_THAT(errors_in(R"("mask": {"color": "#fff"})"), has_text(R"(add "kind": "rect"?)"));
  CHECK_THAT(errors_in(R"("mask": {"kind": "cue"})"),
             has_text("must be a track that has a picture"));
  CHECK_THAT(errors_in(R"("transitionIn": "fdae")"), has_text(R"(did you mean "fade"?)"));
  CHECK_THAT(errors_in(R"("mask": {"kind": "rect", "gradient": ["#fff"]})"), has_text("2 to 64"));
  CHECK_THAT(Reading(R"({"loopTo": 5})").errors(), has_text(R"(loopTo needs "loopFrom")"));

  std::string deep = R"({"kind": "rect"})";
  for (int depth = 1; depth <= 17; ++depth) {
    deep = R"({"kind": "group", "tracks": [)" + std::move(deep) + "]}";
    CHECK(Reading(R"({"tracks": [)" + deep + "]}").scene.has_value() == (depth <= 16));
  }
}

TEST_CASE("a clip's frames last their own time or exactly one over its rate") {
  flipbook::test::MemoryFiles files;
  files.put(
      "clips/a/clip.json",
      R"({"fps": "30000/1001", "frames": ["0.png", {"sprite": "0.png", "ms": 250}, "1.png"]})");
  Diagnostics found;
  const Time frame = Time(1001s) / 30000;
  CHECK(frame_starts(*read_clip(files, "clips/a", found)) ==
        std::vector<Time>{0s, frame, frame + 250ms, 2 * frame + 250ms});

  files.put("clips/a/clip.json", R"({"frames": ["../../../x.png"]})");
  CHECK_FALSE(read_clip(files, "clips/a", found));
  CHECK(found.errors.at(0).place == "frames[0]");
}

TEST_CASE("a folder of images is a clip in natural order at 24 fps") {
  flipbook::test::MemoryFiles files;
  for (const char* name : {"f10.PNG", "f9.jpg", "._f9.jpg", "Thumbs.db"})
    files.put(std::string("clips/a/") + name, "");
  Diagnostics found;
  const Clip clip = *read_clip(files, "clips/a", found);
  CHECK(clip.frames == std::vector<ClipFrame>{{"f9.jpg"}, {"f10.PNG"}});
  CHECK(clip.fps == FrameRate{24, 1});
}

TEST_CASE("strings fall back from a region to its language") {
  flipbook::test::MemoryFiles files;
  files.put("strings/pt-BR.json", R"({"a": "Brasil", "b": ""})");
  files.put("strings/pt.json", R"({"version": 1, "a": "Portugal", "b": "ambos"})");
  Diagnostics found;
  CHECK(read_strings(files, "pt_br", "en", found).translations ==
        Strings::Table{{"a", "Brasil"}, {"b", "ambos"}});
  CHECK_FALSE(read_strings(files, "fr", "en", found).has_file);
  files.put("strings/pt.json", R"({"b": "ambos", "intro": {"title": "x"}})");
  CHECK(read_strings(files, "pt-BR", "en", found).translations == Strings::Table{{"a", "Brasil"}});
  CHECK(found.errors.size() == 1);
}

TEST_CASE("a language finds its files however the system spells it") {
  const std::vector<std::string> files{"pt",      "pt-BR", "zh",      "zh-Hans", "zh-Hant",
                                       "sr-Latn", "sr",    "de.copy", "de"};
  const auto [spelling, best_first] = GENERATE(table<std::string, std::vector<std::string>>({
      {"pt_BR.UTF-8", {"pt-BR", "pt"}},
      {"pt_BR:pt:en", {"pt-BR", "pt"}},
      {"pt_PT.ISO-8859-15@euro", {"pt"}},
      {"de_DE@euro", {"de"}},
      {"sr_RS.UTF-8@latin", {"sr-Latn", "sr"}},
      {"sr_RS", {"sr"}},
      {"zh-TW", {"zh-Hant", "zh"}},
      {"zh_HK.UTF-8", {"zh-Hant", "zh"}},
      {"zh-CN", {"zh-Hans", "zh"}},
      {"zh-Hans-HK", {"zh-Hans", "zh"}},
      {"zh", {"zh", "zh-Hans"}},
      {"C.UTF-8", {}},
  }));
  CHECK(matching_languages(spelling, files) == best_first);
}

TEST_CASE("Chinese by its script finds the files of that script's regions") {
  const std::vector<std::string> files{"zh-CN", "zh-HK", "zh-TW"};
  CHECK(matching_languages("zh-Hant-HK", files) == std::vector<std::string>{"zh-HK", "zh-TW"});
  CHECK(matching_languages("zh-Hans", files) == std::vector<std::string>{"zh-CN"});
}
