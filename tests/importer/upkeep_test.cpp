// Baking again, recolouring, listing and sweeping.
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

void bake_stills(const Studio& studio, const std::vector<std::string>& ids) {
  std::string inputs;
  for (const std::string& id : ids) {
    studio.save("art/" + id + "/1.png", filled({2, 2}, [](int, int) { return white; }));
    inputs += "art/" + id + " ";
  }
  studio.must(inputs);
}

}  // namespace

TEST_CASE("a replacing bake warns of the times that no longer line up") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 30) + " v.mp4");
  studio.must("v.mp4");
  studio.write("scenes/plain.json", R"({"duration": 3000, "tracks": [{"clip": "v"},
      {"kind": "cue", "cues": [{"t": 0, "token": "A"}, {"t": 1500, "token": "B"}]}]})");
  studio.write("scenes/marked.json", R"({"markers": {"boom": {"track": "s", "source": 700}},
      "tracks": [{"id": "s", "clip": "v"}, {"kind": "cue", "cues": [{"t": "boom", "token": "B"}]}]})");
  studio.write("cutscenes/gate.json",
               R"({"actors": {"a": {"clips": {"idle": "v"}}}, "steps": []})");
  studio.write("scenes/other.json", R"({"id": "v", "duration": 500, "tracks": []})");
  studio.write("scenes/wrapped.json", R"({"camera": {"keyframes": [{"t": 1600, "x": 0}]},
      "tracks": [{"kind": "group", "mask": {"clip": "v"},
      "tracks": [{"kind": "text", "lines": [{"in": 1700, "text": "a"}]}]}]})");
  const Snapshot scenes = studio.snapshot("scenes");

  CHECK(studio.must("v.mp4 --force --fps 5 --scale 0.5").err ==
        "v is used by cutscenes/gate.json, scenes/marked.json, scenes/plain.json, "
        "scenes/wrapped.json\n");
  CHECK_THAT(studio.must("v.mp4 --force --to 2s").err,
             has_text("duration (3000)") && !has_text("cues[1]"));
  CHECK_THAT(studio.must("v.mp4 --force --from 0.5").err,
             has_text("0.5s later") && has_text("tracks[1].cues[1].t (1500)") &&
                 has_text("camera.keyframes[0].t (1600), tracks[0].tracks[0].lines[0].in (1700)") &&
                 !has_text("cues[0]") && !has_text("warning: scenes/marked.json"));
  CHECK_THAT(studio.must("v.mp4 --force --from 1").err,
             has_text("markers.boom") && has_text("clamps"));
  studio.ffmpeg(numbered("10", 31) + " v.mp4");
  CHECK_THAT(studio.must("update").err, has_text("look again at these source markers: boom"));
  CHECK(studio.snapshot("scenes") == scenes);
}

TEST_CASE("update bakes what changed or went missing with the same options") {
  const Studio studio;
  studio.ffmpeg(numbered("30", 30) + " a.mp4 b.mp4 c.mp4 d.mp4");
  studio.must("a.mp4 b.mp4 c.mp4 d.mp4 --fps 10 --from 2f --width 48 --stream");
  studio.write("clips/art/1.png", "hand-made");
  const Snapshot whole = studio.snapshot("clips/b");
  const auto baked_at = fs::last_write_time(studio / "clips/c/000000.png");
  studio.ffmpeg(numbered("30", 45) + " a.mp4");
  fs::remove(studio / "clips/b/000003.png");
  fs::remove(studio / "d.mp4");

  CHECK_THAT(studio.must("update").err, has_text("clips/d: left as it is"));
  CHECK(studio.numbers("a") == counting(6, 13, 3));
  CHECK(studio.clip("a").width == 48);
  CHECK(studio.clip("a").stream);
  CHECK(studio.snapshot("clips/b") == whole);
  CHECK(fs::last_write_time(studio / "clips/c/000000.png") == baked_at);
  for (const char* command : {"update d", "update art", "update none"})
    CHECK(studio.sceneimport(command).status == 1);
}

TEST_CASE("a changed subtitle file refreshes the captions alone") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 20) + " v.mp4");
  studio.write("v.srt", "1\n00:00:01,000 --> 00:00:01,500\nHelo\n");
  studio.must("v.mp4 --from 0.5 --subtitles fr=v.srt");
  const auto baked_at = fs::last_write_time(studio / "clips/v/000000.png");
  studio.write("v.srt", "1\n00:00:01,000 --> 00:00:01,500\nHello\n");
  CHECK(studio.must("update").out == "v: captions refreshed\n");
  CHECK(studio.clip("v").captions ==
        Named<std::vector<Caption>>{{"fr", {{500ms, 1000ms, "Hello"}}}});
  CHECK(fs::last_write_time(studio / "clips/v/000000.png") == baked_at);
  CHECK(studio.must("update").out == "v: up to date\n");
}

TEST_CASE("recolor replaces or keys a colour within its tolerance and blends beyond") {
  const Studio studio;
  // Green, then 10, 20 and 30 away from it.
  studio.save("clips/art/1.png", filled({4, 1}, [](int x, int) {
                return Color{static_cast<std::uint8_t>(10 * x), 200, 0};
              }));
  const Snapshot original = studio.snapshot("clips/art");
  const auto row = [&](const std::string& id) {
    std::string colours;
    for (int x = 0; x < 4; ++x) colours += format_color(pixel_at(studio.frame(id), x, 0));
    return colours;
  };
  studio.must("recolor art --color #00c800 --with #0000ff --id exact");
  CHECK(row("exact") == "#0000ff#0ac800#14c800#1ec800");
  studio.must("recolor art --color #00c800 --with #00000000 --tolerance 10 --blend 19 --id keyed");
  CHECK(row("keyed") == "#00000000#00000000#14c80080#1ec800");
  CHECK(studio.clip("keyed").alpha);
  CHECK_THAT(studio.must("recolor art --color #fff --with #000 --id same").err,
             has_text("no pixel"));
  CHECK(studio.sceneimport("recolor art --color #fff --with #000 --id art --force").status == 2);
  CHECK(studio.sceneimport("recolor art --color #fff --with #000 --id exact").status == 1);
  CHECK(studio.snapshot("clips/art") == original);
}

TEST_CASE("a recoloured copy keeps time and sound and follows its original") {
  const Studio studio;
  studio.ffmpeg(quadrants(4) + " -f lavfi -i sine=d=1 -c:v ffv1 v.mkv");
  studio.must("v.mkv --from 1f --dedupe");
  studio.must("recolor v --color #f00 --with #000 --id a_copy");
  CHECK(corners(studio.frame("a_copy", 2)) == "KGBW");
  CHECK(studio.clip("a_copy").source->from == 100ms);
  CHECK(read_text(studio / "clips/a_copy/audio.flac") == read_text(studio / "clips/v/audio.flac"));
  studio.ffmpeg(quadrants(4) + ",hflip -c:v ffv1 v.mkv");
  studio.must("update");
  CHECK(corners(studio.frame("a_copy")) == "GKWB");
}

TEST_CASE("list shows costs and uses and what it skipped") {
  const Studio studio;
  bake_stills(studio, {"used", "spare"});
  studio.write("clips/broken/clip.json", "{");
  studio.write("scenes/intro.json", R"({"tracks": [{"clip": "used"}]})");
  CHECK_THAT(studio.must("list").out,
             has_text("scenes/intro.json") && has_text("unused") && has_text("skipped broken"));
  const Json listed = studio.report("list");
  const Json& used = listed.find("clips")->array()->at(1);
  CHECK(field(used, "ramBytes") == 16);
  CHECK(*used.find("usedBy") == Json(Json::Array{"scenes/intro.json"}));
}

TEST_CASE("gc sweeps only baked clips that nothing names and restore undoes it") {
  const Studio studio;
  bake_stills(studio, {"sprite", "still", "sound", "actor", "backdrop", "face", "voice", "effect",
                       "stepped", "triggered", "argument", "tested", "kept", "lent", "spare"});
  studio.write("flipbook.json", R"({"keep": ["kept"]})");
  studio.write("scenes/spare.json",
               R"({"id": "spare", "duration": 100, "onEnd": ["SHOW:a|clip=argument"], "tracks": [
      {"id": "spare", "clip": "sprite"}, {"image": "./clips\\still\\000000.png"},
      {"kind": "cue", "cues": [{"t": 0, "token": "SOUND:clips/sound/audio.flac|0.5"}]}]})");
  studio.write("cutscenes/gate.json",
               R"({"id": "spare", "actors": {"guard": {"clips": {"idle": "actor"}}},
      "backdrop": "clips/backdrop/000000.png", "steps": [
      {"type": "say", "portrait": "clips/face/000000.png", "voice": "clips/voice/audio.flac"},
      {"type": "timeline", "tracks": [{"actions": [
          {"type": "token", "token": "PLAYFX:clips/effect/audio.flac"}]}]},
      {"type": "showPoster", "id": "stepped"}]})");
  studio.write("triggers.json", R"([{"cutscene": "gate", "on": "event", "x-art": "triggered"}])");
  studio.write("tests/look.json", R"({"target": "clip:tested"})");
  studio.write("clips/by_hand/clip.json", R"({"frames": ["../lent/000000.png"]})");
  studio.write("clips/broken/clip.json", "{");
  const Snapshot before = studio.snapshot();

  CHECK(*studio.report("gc --dry-run").find("swept") == Json(Json::Array{"spare"}));
  CHECK(studio.snapshot() == before);
  studio.must("gc");
  CHECK(fs::exists(studio / ".trash/spare/000000.png"));
  CHECK_FALSE(fs::exists(studio / "clips/spare"));
  studio.must("gc --restore");
  CHECK(studio.snapshot() == before);
}

TEST_CASE("gc keeps the clips of groups, masks, nested scenes and markup") {
  const Studio studio;
  bake_stills(studio, {"grouped", "masking", "nested", "icon", "translated", "spare"});
  studio.write("scenes/a.json", R"({"tracks": [{"kind": "group", "mask": {"clip": "masking"},
      "tracks": [{"id": "spare", "clip": "grouped"}, {"kind": "scene", "scene": "card"}]}]})");
  studio.write("scenes/card.json", R"({"tracks": [{"clip": "nested"}, {"kind": "text",
      "markup": true, "lid": "go", "text": "Press [img=clips/icon/000000.png]"}]})");
  studio.write("strings/de.json", R"({"go": "[img=clips/translated/000000.png]", "no": "spare"})");
  CHECK(*studio.report("gc --dry-run").find("swept") == Json(Json::Array{"spare"}));
}

TEST_CASE("gc refuses while a file is unreadable and never overwrites") {
  const Studio studio;
  bake_stills(studio, {"spare"});
  for (const char* file : {"scenes/a.json", "cutscenes/a.json", "tests/a.json", "triggers.json"}) {
    for (const char* content : {"{ oops", R"({"version": 2})"}) {
      studio.write(file, content);
      const Outcome outcome = studio.sceneimport("gc");
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, has_text(file));
    }
    fs::remove(studio / file);
  }
  studio.must("gc");
  studio.must("art/spare --scale 2");
  CHECK_THAT(studio.must("gc --restore").err, has_text("left in the trash"));
  studio.must("gc");
  studio.must("gc --restore");
  CHECK(studio.clip("spare").width == 4);
  CHECK(fs::exists(studio / ".trash/.older/spare.1/clip.json"));
}

}  // namespace flipbook::test
