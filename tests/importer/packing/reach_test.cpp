// What a pack holds, what it never does, and what fails it.
#include "importer/pack/reach.hpp"

#include <flipbook/flipbook.hpp>

#include "importer/store/glob.hpp"
#include "tests/importer/packing/packing.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {
namespace {

constexpr const char* tint_shader =
    "// SECRET\nuniform float amount = 0.5;  // SECRET\n"
    "/* SECRET\n*/\nvec4 effect(vec2 uv) { return vec4(amount); }\n";

std::string some_font() {
  return font_file(truetype_font(U"a", {{font_rectangle(0, 0, 500, 500)}}));
}

}  // namespace

TEST_CASE_METHOD(Packing, "a pack holds what is reached, and no more") {
  write("flipbook.json", R"({"fonts": ["fallback.ttf"], "keep": ["kept"], "tokens": {
      "BARK": {"args": [{"name": "src", "type": "audio"}]}}})");
  write("scenes/act 1/é.json", R"({"onEnd": ["MUSIC:music.wav", "SHOW:clip=by_verb"], "tracks": [
      {"clip": "shown", "fx": "Tint"}, {"image": "art\\logo.png"},
      {"kind": "text", "text": "idle", "style": {"font": "title.ttf"}},
      {"kind": "audio", "src": "track.wav"},
      {"kind": "cue", "cues": [{"t": 0, "token": "BARK:bark.m4a"}]}]})");
  write("cutscenes/talk.json", R"({"backdrop": "art/room.png",
      "actors": {"x-wing": {"clips": {"idle": "stand_in"}}}, "steps": [{"type": "end"},
      {"type": "say", "text": "Hi", "portrait": "art/face.png", "voice": "hi.wav"},
      {"type": "timeline", "tracks": [{"actions": [{"type": "token", "token": "SOUND:ding.wav"}]}]},
      {"type": "dance", "id": "by_step", "with": {"moves": ["data/moves.txt"]}}]})");
  write("triggers.json", R"([{"cutscene": "talk", "on": "event", "name": "go"}])");
  write("strings/de.json", "{}");
  write("tests/a.json", R"({"scene": "idle"})");
  for (const char* id : {"kept", "by_verb", "by_step", "stand_in", "idle"}) clip(id);
  clip("shown", 0, R"("audio": "own.wav",)");
  for (const char* path :
       {"music.wav", "track.wav", "hi.wav", "ding.wav", "spare.wav", "clips/shown/own.wav"})
    write(path, steady_wav(20, 100));
  for (const char* path : {"art/logo.png", "art/room.png", "art/face.png", "art/spare.png"})
    write(path, grainy_png(0, {4, 4}));
  for (const char* path : {"fallback.ttf", "title.ttf", "spare.ttf"}) write(path, some_font());
  for (const char* path : {"fx/tint.frag", "fx/spare.frag"}) write(path, tint_shader);
  for (const char* path : {"bark.m4a", "data/moves.txt", "data/spare.txt"}) write(path, "any");

  CHECK(shipped() == Names{"art/face.png",    "art/logo.png",        "art/room.png",
                           "bark.m4a",        "clips/by_step",       "clips/by_verb",
                           "clips/kept",      "clips/shown",         "clips/shown/own.wav",
                           "clips/stand_in",  "cutscenes/talk.json", "data/moves.txt",
                           "ding.wav",        "fallback.ttf",        "fx/tint.frag",
                           "hi.wav",          "music.wav",           "scenes/act 1/é.json",
                           "strings/de.json", "title.ttf",           "track.wav",
                           "triggers.json"});
  CHECK_THAT(unzipped()["cutscenes/talk.json"], has_text("x-wing"));
  CHECK_THAT(packs().out, has_text("clips/idle/"));
}

TEST_CASE_METHOD(Packing, "a pack follows groups, masks, effect lists and nested scenes") {
  write("scenes/a.json",
        R"({"x-by": 1, "loopFrom": 0, "loopTo": 50, "camera": {"zoom": 2}, "tracks": [
      {"kind": "group", "fx": ["blur", {"preset": "tint"}], "mask": {"image": "mask.png", "x-by": 1},
       "transitionIn": {"type": "wipe", "x-by": 1},
       "tracks": [{"kind": "scene", "scene": "card", "values": {"x-wing": {"lid": "who"}}}]},
      {"kind": "rect", "gradient": ["#000", "#fff"], "fx": {"preset": "vignette",
       "keyframes": [{"t": 0, "color": "#f00", "x-by": 1}]}}]})");
  write("scenes/card.json", R"({"tracks": [{"clip": "shown", "sound": true}, {"kind": "text",
      "markup": true, "lines": [{"lid": "go", "text": "[img=key.png] [font=own.ttf]a[/font]"}]}]})");
  write("scenes/other.json", "{}");
  write("strings/de.json",
        R"({"who": "Ada", "go": "[img=taste.png][img=gone.png]", "no": "Nein"})");
  clip("shown", 0, R"("audio": "own.wav",)");
  write("clips/shown/own.wav", steady_wav(20, 100));
  for (const char* path : {"mask.png", "key.png", "taste.png", "spare.png"})
    write(path, grainy_png(0, {4, 4}));
  write("own.ttf", some_font());
  write("fx/tint.frag", tint_shader);

  CHECK(shipped() == Names{"clips/shown", "clips/shown/own.wav", "fx/tint.frag", "key.png",
                           "mask.png", "own.ttf", "scenes/a.json", "scenes/card.json",
                           "scenes/other.json", "strings/de.json", "taste.png"});
  CHECK_THAT(unzipped()["scenes/a.json"],
             !has_text("x-by") && has_text(R"({"t":0,"color":"#f00"})") && has_text("x-wing") &&
                 has_text(R"("gradient":["#000","#fff"])") && has_text(R"("camera":{"zoom":2})"));
  CHECK_THAT(packs().err, has_text("gone.png"));

  const auto reach =
      core::importer::find_reach(core::importer::ProjectTree(root.path()), "scenes/a.json", {}, {});
  REQUIRE_OK(reach);
  CHECK(reach->clips.contains("clips/shown"));
  CHECK(reach->files.contains("taste.png"));
  CHECK_FALSE(reach->files.contains("scenes/other.json"));
  CHECK_THAT(*reach->files.at("strings/de.json").text,
             has_text("Ada") && has_text("taste") && !has_text("Nein"));

  write("scenes/card.json", R"({"tracks": [{"kind": "scene", "scene": "a"}]})");
  CHECK_THAT(refusal(), has_text("cycle: a > card > a"));
  fs::remove(root / "scenes/card.json");
  CHECK_THAT(refusal(), has_text("scenes/card.json") && has_text("tracks[0].tracks[0]"));
}

TEST_CASE_METHOD(Packing, "no glob ships footage, tests, trash, backups or an earlier pack") {
  write("flipbook.json", R"({"pack": {"include": ["**", "tests", ".trash/**", "*.txt~"]}})");
  clip("a", 0, R"("source": {"file": "../../raw/sheet.png", "options": {"subtitles": [
      {"file": "../../raw/a.srt"}]}},)");
  write("clips/a/stale.png", grainy_png(9));
  const Contents barred{{"raw/sheet.png", "footage"}, {"raw/a.srt", "footage"},
                        {"other.MOV", "footage"},     {"tests/", "tests"},
                        {".trash/", "trash"},         {"a.json.bak", "backup"},
                        {"a.txt~", "backup"},         {".recovery/", "backup"},
                        {".env", "hidden"},           {"clips/a/checksums.txt", "checksums"},
                        {"old.fbpack", "pack"}};
  for (const auto& [path, reason] : barred) write(path.ends_with('/') ? path + "x.txt" : path, "x");
  write("renamed.bin", std::string("\0\0\0\x18", 4) + "ftypisom");
  write("code.ts", "Good code");
  make_symlink(".", root / "loop");
  sceneimport(0, "pack -o dist/");
  sceneimport(0, "pack -o game.zip");

  CHECK(shipped() == Names{"clips/a", "code.ts"});
  Contents reasons;
  const Json said = report();
  for (const Json& item : said["leftOut"].items())
    reasons[item["path"].text()] = item["reason"].text();
  Contents expected{{"renamed.bin", "footage"},
                    {"dist/", "pack"},
                    {"game.zip", "pack"},
                    {"clips/a/stale.png", "unused"}};
  expected.insert(barred.begin(), barred.end());
  CHECK(reasons == expected);
  CHECK_THAT(packs().err, has_text(R"("tests" matches only what a pack never holds (tests))"));
}

TEST_CASE_METHOD(Packing, "no glob ships a link to what may not ship") {
  SKIP_ON_WINDOWS("Wine cannot tell a link to a file from a file");
  write("flipbook.json", R"({"pack": {"include": ["**"]}})");
  write("tests/x.txt", "x");
  write("code.ts", "Good code");
  make_symlink("tests/x.txt", root / "link.txt");
  CHECK(shipped() == Names{"code.ts"});
  const Json said = report();
  CHECK(said["leftOut"].items().front()["path"].text() == "link.txt");
  CHECK(said["leftOut"].items().front()["reason"].text() == "tests");
}

TEST_CASE_METHOD(Packing, "a clip's sound ships without its pictures, and the pack passes check") {
  clip("a", 0, R"("audio": "a.wav",)");
  write("clips/a/a.wav", steady_wav(100, 100));
  write("scenes/s.json", R"({"tracks": [{"kind": "audio", "src": "clips/a/a.wav"}]})");
  CHECK(shipped() == Names{"clips/a/a.wav", "scenes/s.json"});
  const Outcome checked = run({{program("sceneplay"), "check", "--project", pack}});
  INFO(checked.out << checked.err);
  CHECK(checked.status == 0);
}

TEST_CASE("a glob matches names, folders and any depth") {
  const auto [glob, path, matches] =
      GENERATE(table<const char*, const char*, bool>({{"*.txt", "a.txt", true},
                                                      {"*.txt", "d/a.txt", false},
                                                      {"?.txt", "é.txt", true},
                                                      {"?.txt", "ab.txt", false},
                                                      {"**/*.txt", "a.txt", true},
                                                      {"**/*.txt", "d/e/a.txt", true},
                                                      {"d", "d/e/a.txt", true},
                                                      {"d", "de/a.txt", false},
                                                      {"d/**/a*b*c", "d/e/abbcc", true},
                                                      {"d/**/e/**/a", "d/e/e/a", true},
                                                      {"d/**/e/a", "d/e/f/a", false},
                                                      {".\\d\\", "d/a", true},
                                                      {"[a].txt", "a.txt", false}}));
  CAPTURE(glob, path);
  CHECK(core::importer::Glob::parse(glob)->after(path).matches() == matches);
}

TEST_CASE_METHOD(Packing, "settings that name nothing are warned of") {
  clip("intro");
  write("flipbook.json", R"({"keep": ["intro"],
      "pack": {"include": ["dta/*"], "clips": {"itnro": "exact"}}})");
  const std::string warnings = packs().err;
  CHECK_THAT(warnings, has_text(R"(pack.include[0]: "dta/*" matches no file)"));
  CHECK_THAT(warnings, has_text(R"(there is no clip "itnro"; did you mean "intro"?)"));
  write("flipbook.json", R"({"pack": {"include": ["../*"]}})");
  CHECK_THAT(refusal(), has_text("leaves the project"));
}

TEST_CASE_METHOD(Packing, "gc leaves a clip that a glob ships") {
  write("flipbook.json", R"({"pack": {"include": ["clips/boss_*"]}})");
  for (const char* id : {"boss_1", "other"}) clip(id, 0, R"("source": {"file": "gone.mp4"},)");
  sceneimport(0, "gc");
  CHECK(fs::exists(root / ".trash/other"));
  CHECK(shipped() == Names{"clips/boss_1"});
}

TEST_CASE_METHOD(Packing, "what only the author reads is stripped") {
  write("flipbook.json",
        R"({"$schema": "/home/SECRET", "pack": {"include": ["*.json", "SECRET"]}})");
  write("scenes/a.json",
        R"({"$schema": "/home/SECRET", /* SECRET */ "tracks": [
      {"clip": "a", "comment": "SECRET", "keyframes": [{"t": 0, "x-note": "SECRET"}]},
      {"kind": "fx", "preset": "tint", "keyframes": [{"t": 0, "amount": 0.25}]}]})");
  write("cutscenes/b.json", R"({"steps": [{"type": "wait", "duration": 1, "x-by": "SECRET"},
      {"type": "dance", "x-for": "the game"}]})");
  write("triggers.json", R"([{"cutscene": "b", "on": "event", "name": "e", "x-a": "SECRET"}])");
  write("strings/de.json", R"({"x-a": "SECRET", "url": "http://a"} // SECRET)");
  write("own.json", R"({"$schema": "SECRET", "id": 9007199254740993,/*SECRET*/ "u": "a\"//b"})");
  write("fx/tint.frag", tint_shader);
  clip("a", 0, R"("x-a": "SECRET", "source": {"file": "/home/SECRET.mp4", "from": 1500},
      "fps": "30000/1001", "alpha": true, "stream": true,
      "captions": {"en": [{"in": 0, "out": 40.5, "text": "Hi", "x-a": "SECRET"}]},)");
  packs();
  CHECK(read_text(pack).find("SECRET") == std::string::npos);
  Contents files = unzipped();
  CHECK(files["own.json"] == R"({"id": 9007199254740993, "u": "a\"//b"})");
  CHECK(files["strings/de.json"] == R"({"url":"http://a"})");
  CHECK(files["fx/tint.frag"] ==
        "\nuniform float amount = 0.5;\n\n\nvec4 effect(vec2 uv) { return vec4(amount); }\n");
  CHECK_THAT(files["scenes/a.json"], has_text(R"("amount":0.25)"));
  CHECK_THAT(files["cutscenes/b.json"], has_text("the game"));
  CHECK(
      files["clips/a/clip.json"] ==
      R"({"version":1,"width":96,"height":64,"alpha":true,"fps":"30000/1001",)"
      R"("frames":["0","1","2"],"stream":true,"captions":{"en":[{"in":0,"out":40.5,"text":"Hi"}]},)"
      R"("packed":{"file":"frames.fbclip","from":1500}})");
}

TEST_CASE_METHOD(Packing, "a snapshot is the same from the folder and from the pack") {
  using namespace std::chrono_literals;
  clip("a");
  write("clips/a/clip.json",
        R"({"fps": 3, "frames": ["2.png", {"sprite": "0.png", "ms": 250.5}, "2.png"]})");
  write("scenes/s.json", R"({"$schema": "s", "tracks": [{"clip": "a", "x-note": 1}]})");
  write("cutscenes/c.json", R"({"$schema": "c", "steps": [{"type": "playScene", "scene": "s"}]})");
  packs();
  const std::string target = GENERATE("a", "s", "c");
  const auto player_of = [](const std::string& project) {
    return Player({.root = project, .audio = Audio::pull, .offline = true});
  };
  const auto saved_from = [&](const std::string& project) {
    Player player = player_of(project);
    REQUIRE(player.play(target));
    player.update(0s);
    player.update(400ms);
    return player.save().snapshot;
  };
  const std::string snapshot = saved_from(root.path());
  CHECK_THAT(snapshot, has_text("fingerprint"));
  CHECK(saved_from(pack) == snapshot);
  Player player = player_of(pack);
  REQUIRE(player.restore(snapshot));
  CHECK(player.state().phase != Phase::idle);
}

TEST_CASE_METHOD(Packing, "a missing or broken asset is named, and the old pack stays") {
  write("scenes/a.json", R"({"onEnd": ["PLAYCUTSCENE:b"], "tracks": [{"clip": "a", "fx": "tint"},
      {"image": "i.png"}, {"kind": "audio", "src": "s.wav"},
      {"kind": "text", "text": "a", "style": {"font": "f.ttf"}}]})");
  write("cutscenes/b.json", R"({"steps": []})");
  write("strings/de.json", "{}");
  write("triggers.json", "[]");
  write("i.png", grainy_png(0));
  write("s.wav", steady_wav(20, 1));
  write("f.ttf", some_font());
  write("fx/tint.frag", tint_shader);
  clip("a");
  packs();
  const std::string before = read_text(pack);
  const auto refused_for = [&](const std::string& path) {
    INFO(path);
    std::string error = refusal();
    CHECK_THAT(error, has_text(path));
    CHECK(files_under(out.path()) == Contents{{"game.fbpack", before}});
    return error;
  };

  for (const char* path : {"cutscenes/b.json", "strings/de.json", "triggers.json", "i.png", "s.wav",
                           "f.ttf", "fx/tint.frag", "clips/a/clip.json", "clips/a/1.png"}) {
    const std::string whole = read_text(root / path);
    write(path, "uniform int broken;");
    refused_for(path);
    write(path, whole);
  }
  for (const char* path : {"cutscenes/b.json", "i.png", "s.wav", "f.ttf", "clips/a/2.png"}) {
    fs::rename(root / path, root / "aside");
    CHECK_THAT(refused_for(path), has_text("used by scenes/a.json"));
    fs::rename(root / "aside", root / path);
  }
  std::string flipped = grainy_png(1);
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& frame : {grainy_png(1, {8, 8}), grainy_png(1).substr(0, 900), flipped}) {
    write("clips/a/1.png", frame);
    refused_for("clips/a/1.png");
  }
  write("scenes/a.json",
        R"({"tracks": [{"kind": "fx", "preset": "tint", "params": {"amount": "#fff"}}]})");
  refused_for("scenes/a.json");
  write(".trash/i.png", grainy_png(0));
  write("scenes/a.json", R"({"tracks": [{"image": ".trash/i.png"}, {"clip": "gone"}]})");
  CHECK_THAT(refused_for(".trash/i.png"), has_text("also missing or broken: clips/gone"));
}

}  // namespace flipbook::test
