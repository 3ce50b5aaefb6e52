// `sceneplay check` and `sceneplay strings`, as a user runs them.
#include "tests/support/folder.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(ProjectFolder, "check fails on an error, and with --strict on a warning") {
  root.write("scenes/a.json", R"({"duration": 100})");
  CHECK(sceneplay(0, {"check", "--strict", "--quiet"}).empty());

  root.write(
      "scenes/a.json",
      R"({"duration": 100, "tracks": [{"kind": "cue", "cues": [{"t": 101, "token": "A"}]}]})");
  const std::string late = "101 ms is past the scene's end at 100 ms, so the cue never fires";
  CHECK(sceneplay(0, {"check", "--quiet"}) ==
        "scenes/a.json: tracks[0].cues[0].t: warning: " + late + "\n");
  CHECK(
      sceneplay(1, {"check", "--strict", "--json"}) ==
      R"({"errors":0,"warnings":1,"findings":[{"file":"scenes/a.json","place":"tracks[0].cues[0].t",)"
      R"("severity":"warning","message":")" +
          late + "\"}]}\n");

  root.write("scenes/b.json", R"({"onEnd": ["PLAYSCENE:two\nlines"]})");
  const std::string lines = sceneplay(1, {"check", "--quiet"});
  CHECK_THAT(lines, has_text("\nscenes/b.json: onEnd[0]: error: "));
  CHECK(std::ranges::count(lines, '\n') == 2);
  sceneplay(0, {"check", "a"});
  sceneplay(1, {"check", "a", "scenes/b.json"});
}

TEST_CASE_METHOD(ProjectFolder, "check does not pass a folder that holds no project") {
  root.write("empty/readme.txt", "");
  CHECK_THAT(sceneplay(1, {"check", "--project", "empty"}), has_text("there is no project here"));
  sceneplay(1, {"check", "--project", "absent"});
}

TEST_CASE_METHOD(ProjectFolder, "check compiles the project's shaders, used or not") {
  root.write("fx/glow.frag", "vec4 effect(vec2 p) {\n  return source(p);\n}\n");
  sceneplay(0, {"check", "--strict"});
  root.write("fx/glow.frag", "vec4 effect(vec2 p) {\n  return sauce(p);\n}\n");
  CHECK_THAT(sceneplay(1, {"check"}), has_text("fx/glow.frag: line 2") && has_text("sauce"));
}

TEST_CASE_METHOD(ProjectFolder, "strings adds what is new and keeps translations") {
  root.write("scenes/a.json", R"({"duration": 9, "width": 640, "height": 360, "tracks": [
      {"kind": "text", "text": "Dusk", "lid": "dusk"}, {"kind": "text", "text": "Dawn", "lid": "dawn"}]})");
  CHECK_THAT(sceneplay(2, {"strings"}), has_text("name a language"));
  sceneplay(2, {"strings", "../de"});
  CHECK_THAT(sceneplay(2, {"strings", "a"}), has_text("is a target"));

  root.write("strings/de.json", "{\n  \"dawn\": \"Morgen\"\n}\n");
  CHECK(sceneplay(0, {"strings", "de", "en", "--quiet"}) ==
        "strings/de.json: 1 added, 1 to translate\nstrings/en.json: 2 added, 0 to translate\n");
  CHECK(read_text(root / "strings/de.json") == "{\n  \"dawn\": \"Morgen\",\n  \"dusk\": \"\"\n}\n");
  CHECK_THAT(sceneplay(0, {"strings"}), has_text("de.json: 0 added, 1 to translate"));
  CHECK_THAT(sceneplay(1, {"check", "--strict"}),
             has_text(R"("dusk" is missing from strings/de.json)"));

  root.write("strings/en.json", R"({"dusk": "Evening", "dawn": "Dawn"})");
  CHECK_THAT(sceneplay(0, {"strings", "en"}),
             has_text("strings/en.json: dusk: this copy differs from the text in scenes/a.json"));
  CHECK_THAT(sceneplay(2, {"strings", "pseudo"}), has_text("--lang pseudo"));

  root.write("strings/fr.json", R"({"title": "Abend)");
  sceneplay(1, {"strings", "it", "fr"});
  std::error_code unknown;
  CHECK_FALSE(core::fs::exists(root / "strings/it.json", unknown));
}

TEST_CASE_METHOD(ProjectFolder,
                 "strings takes a line to a translator and back, until it is stale") {
  const auto write_line = [&](const std::string& fields) {
    root.write("cutscenes/a.json", R"({"steps": [{"type": "say", )" + fields + "}]}");
  };
  write_line(R"("text": "Halt")");
  CHECK_THAT(sceneplay(0, {"strings", "de", "--export", "de.csv"}),
             has_text("lacks 1 text with no lid; run sceneplay strings --assign"));
  CHECK(sceneplay(0, {"strings", "--assign"}) == "cutscenes/a.json: 1 lid assigned\n");

  const std::string work = "id,source,translation\na.halt,Halt,Stopp\n";
  root.write("de.csv", work);
  CHECK_THAT(sceneplay(1, {"strings", "de", "--export", "de.csv"}), has_text("import it first"));
  CHECK(sceneplay(0, {"strings", "de", "--import", "de.csv"}) ==
        "strings/de.json: 1 imported, 1 to translate\n");

  write_line(R"("text": "Go", "lid": "a.halt")");
  const std::string stale = R"(this translation is stale: "Halt" has become "Go")";
  CHECK_THAT(sceneplay(0, {"strings"}), has_text("strings/de.json: a.halt: " + stale));
  sceneplay(0, {"strings", "de", "--export", "de.po"});
  CHECK_THAT(read_text(root / "de.po"), has_text("#, fuzzy") && has_text("#| msgid \"Halt\""));
  CHECK_THAT(sceneplay(1, {"strings", "de", "--accept", "a.hatl"}), has_text("did you mean"));
  CHECK(sceneplay(0, {"strings", "de", "--accept", "--json"}) ==
        "[{\"file\":\"strings/de.json\",\"accepted\":1,\"acceptedLids\":[\"a.halt\"],"
        "\"untranslated\":0}]\n");
  write_line(R"("text": "Go!", "lid": "a.halt")");
  CHECK_THAT(sceneplay(2, {"strings", "--accept"}), has_text("name a language"));
  CHECK_THAT(sceneplay(1, {"strings", "fr", "--accept"}), has_text("no such file"));
  CHECK_THAT(sceneplay(0, {"strings", "de", "--accept"}),
             has_text(R"(a.halt: accepted "Stopp" for "Go!")"));

  // The strings are newer than the translator's file, so it may only be out of date.
  root.write("strings/de.json", R"({"a.halt": "Los"})");
  CHECK_THAT(sceneplay(0, {"strings", "de", "--export", "de.csv"}), has_text("kept as de.old.csv"));
  CHECK(read_text(root / "de.old.csv") == work);
}

TEST_CASE_METHOD(ProjectFolder, "check and strings tell of translations that were typed in") {
  const auto write = [&](const std::string& text, const std::string& translation) {
    root.write("cutscenes/a.json",
               R"({"steps": [{"type": "say", "lid": "a", "text": ")" + text + "\"}]}");
    root.write("strings/de.json", R"({"a": ")" + translation + "\"}");
  };
  const std::string summary = "strings/de.json: 0 added, 0 to translate\n";
  write("One", "Eisn");
  CHECK_THAT(sceneplay(0, {"check", "--strict"}),
             has_text("strings/de.json has 1 translation with no recorded source; run sceneplay "
                      "strings"));
  CHECK(sceneplay(0, {"check", "--quiet"}).empty());
  CHECK_THAT(sceneplay(0, {"strings"}), has_text("recorded the source of 1 translation\n"));
  CHECK(sceneplay(0, {"check"}) == "nothing to report\n");

  write("One", "Eins");
  CHECK_THAT(sceneplay(0, {"check"}), has_text("1 translation edited") && !has_text("review"));
  write("Two", "Eins");
  CHECK_THAT(sceneplay(0, {"check", "--strict"}), has_text(R"(review "a", where the source)"));
  CHECK_THAT(sceneplay(0, {"strings"}),
             has_text(R"(de.json: a: this translation was edited, and "One" has become "Two")"));
  CHECK(sceneplay(0, {"strings"}) == summary);
  write("Three", "Drei");
  CHECK(sceneplay(0, {"strings", "--quiet"}) == summary);
}

TEST_CASE_METHOD(ProjectFolder, "an import takes a named encoding, and fails if it takes no row") {
  root.write("cutscenes/a.json", R"({"steps": [{"type": "say", "lid": "a", "text": "Gold"}]})");
  root.write("pl.csv", "id,translation\nb,Srebro\n");
  CHECK_THAT(sceneplay(1, {"strings", "pl", "--import", "pl.csv"}),
             has_text(R"(row 2: the id "b" is unknown)") && has_text("nothing was changed") &&
                 !has_text("pl.json"));
  std::error_code unknown;
  CHECK_FALSE(core::fs::exists(root / "strings", unknown));

  root.write("pl.csv", "id,translation\na,Z\xB3oto\nb,Srebro\n");
  sceneplay(2, {"strings", "pl", "--import", "pl.csv", "--encoding", "klingon"});
  sceneplay(2, {"strings", "pl", "--encoding", "windows-1250"});
  for (const char* count : {"1 imported, 1 left out", "0 imported, 1 left out"}) {
    CHECK_THAT(sceneplay(0, {"strings", "pl", "--import", "pl.csv", "--encoding", "windows-1250"}),
               has_text(count));
  }
  CHECK_THAT(read_text(root / "strings/pl.json"), has_text("Złoto"));
}

TEST_CASE_METHOD(ProjectFolder, "an import says what it wrote, and what it replaced") {
  root.write("cutscenes/a.json", R"({"steps": [{"type": "say", "lid": "a", "text": "Gold"}]})");
  const auto take = [&](const std::string& translation) {
    root.write("x.csv", "id,translation\na," + translation);
    return sceneplay(0, {"strings", "de", "--import", "x.csv"});
  };
  CHECK_THAT(take(""), has_text("x.csv: 0 imported, 2 to translate") && !has_text("de.json"));
  CHECK(take("Geld") == "strings/de.json: 1 imported, 1 to translate\n");
  CHECK(take("Golt") == "strings/de.json: 1 imported, 1 replaced, 1 to translate\n");

  CHECK_THAT(sceneplay(0, {"strings", "german"}), has_text(R"("german" is no language code)"));
  CHECK_THAT(sceneplay(0, {"strings", "german", "fil-PH"}), !has_text("language code"));
}

TEST_CASE_METHOD(ProjectFolder, "a caption's translation follows it through a new bake") {
  root.write("scenes/a.json", R"({"duration": 9})");
  const auto bake = [&](const std::string& captions) {
    root.write("clips/c1/clip.json",
               R"({"fps": 1, "frames": ["0.png"], "captions": {"en": [)" + captions + "]}}");
  };
  bake(R"({"in": 200, "out": 300, "text": "Oh"}, {"in": 400, "out": 500, "text": "Oh"},
          {"in": 600, "out": 700, "text": "No"})");
  root.write("strings/de.json",
             "{\n  \"captions.c1.200\": \"Ach\",\n  \"captions.c1.400\": \"Oje\"\n}");
  sceneplay(0, {"strings", "de", "--export", "de.csv"});
  bake(R"({"in": 100, "out": 200, "text": "Oh"}, {"in": 300, "out": 400, "text": "Oh"},
          {"in": 500, "out": 600, "text": "No"})");
  CHECK_THAT(sceneplay(0, {"strings"}),
             has_text("moved captions.c1.200 to captions.c1.100") && !has_text("nothing uses"));
  root.write("x.csv", "id,source,translation\ncaptions.c1.600,No,Nein\ncaptions.c2.600,No,Nie\n");
  CHECK_THAT(sceneplay(0, {"strings", "de", "--import", "x.csv"}),
             has_text("1 imported, 1 left out"));
  CHECK(read_text(root / "strings/de.json") ==
        "{\n  \"captions.c1.100\": \"Ach\",\n  \"captions.c1.300\": \"Oje\",\n"
        "  \"captions.c1.500\": \"Nein\"\n}");
}

TEST_CASE_METHOD(ProjectFolder, "a PO template has every text, and no language or translation") {
  root.write("cutscenes/a.json", R"({"steps": [{"type": "say", "lid": "a", "text": "Gold"}]})");
  root.write("strings/de.json", R"({"a": "Geld"})");
  root.write("clips/c/clip.json", R"({"fps": 1, "frames": ["0.png"], "captions": {
    "en": [{"in": 0, "out": 4, "text": "Oh"}], "de": [{"in": 0, "out": 4, "text": "Ach"}]}})");
  std::error_code unknown;  // where links cannot be made, there is no circle to fear
  core::fs::create_directory_symlink("..", root / "cutscenes/circle", unknown);
  CHECK(sceneplay(0, {"strings", "--export", "x.pot"}) == "x.pot: 3 exported, 3 to translate\n");
  const std::string text = read_text(root / "x.pot");
  CHECK_THAT(text, has_text("\"Language: \\n\"") && has_text("msgid \"Gold\"\nmsgstr \"\"\n") &&
                       has_text("msgid \"Oh\"\nmsgstr \"\"\n"));
  sceneplay(0, {"strings", "de", "--export", "x.pot"});
  CHECK(read_text(root / "x.pot") == text);
}

}  // namespace flipbook::test
