// The rules that run for each language, and the strings files that serve them.
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {
namespace {

struct Titled : Checked {
  Titled() {
    put_tracks(R"({"kind": "text", "text": "Dusk", "lid": "title", "style": {"maxWidth": 5000}})");
  }
};

}  // namespace

TEST_CASE_METHOD(Titled, "a missing string is found for each language that lacks it") {
  put("strings/de.json", R"({"title": "Abend"})");
  put("strings/de-AT.json", "{}");
  put("strings/en.json", "{}");
  finds_nothing();
  put("strings/fr.json", GENERATE("{}", R"({"title": ""})"));
  finds_only("warning: scenes/a.json: tracks[0].lid: ",
             R"("title" is missing from strings/fr.json)");
  options.language = "de";
  finds_nothing();
}

TEST_CASE_METHOD(Titled, "a language that the project lacks is one error, with advice") {
  put("strings/de.json", R"({"title": "Abend"})");
  put("cutscenes/b.json", R"({"steps": [{"type": "say", "text": "Dusk", "lid": "title"}]})");
  const auto [language, advice] = GENERATE(table<std::string, std::string>({
      {"ed", R"(; did you mean "de"?)"},
      {"deu", R"(; did you mean "de"?)"},
      {"da", "; the project has de, en"},
  }));
  options.language = language;
  finds_only("error: strings/" + language + ".json: ", advice);
}

TEST_CASE_METHOD(Titled, "a copy in the project's language that differs from its text is named") {
  put("strings/en.json", R"({"title": "Dusk"})");
  put("strings/en-GB.json", R"({"title": "Twilight"})");
  finds_nothing();
  put("strings/en.json", R"({"title": "Dsuk"})");
  finds_only("warning: strings/en.json: title: ", "differs from the text in scenes/a.json");
}

TEST_CASE_METHOD(Titled, "an unused string is found") {
  put("strings/de.json",
      R"({"title": "Abend", "flipbook.skip": "Weiter", "x-note": "", "old": "Alt"})");
  finds_only("warning: strings/de.json: old: ", "unused");
}

TEST_CASE_METHOD(Titled, "a translation whose source has changed is named") {
  put("strings/de.json", R"({"title": "Abend"})");
  put("strings/sources/de.json", R"({"title": {"source": "Dusk", "translation": "Abend"}})");
  finds_nothing();
  put("strings/sources/de.json", R"({"title": {"source": "Eve", "translation": "Abend"}})");
  finds_only("warning: strings/de.json: title: ", R"(stale: "Eve" has become "Dusk" in scenes/a)");
  put("strings/sources/de.json", R"({"title": "Eve"})");
  finds_only("error: strings/sources/de.json: title: ", "a record needs");
}

TEST_CASE_METHOD(Checked, "the cast's names and clips' captions are strings too") {
  put("flipbook.json", R"({"cast": {"guard": {"lid": "guard"}}})");
  put_clip("c", R"("fps": 10, "captions": {"en": [{"in": 0, "out": 400, "text": "Oh"},
                                                  {"in": 500, "out": 900, "text": "No"}]})");
  put("strings/de.json", "{}");
  finds_only("warning: flipbook.json: cast.guard.lid: ", R"("guard" is missing)");
  put("strings/de.json", R"({"guard": "Wache", "captions.c.0": "Ach"})");
  finds_only("warning: clips/c/clip.json: captions.en[1]: ", R"("captions.c.500" is missing)");
  put("strings/de.json", R"({"guard": "Wache", "captions.c.1": "Ach"})");
  finds_only("warning: strings/de.json: captions.c.1: ", "unused");
  put("strings/de.json", R"({"guard": "Wache", "captions.c.0": "Ach", "captions.c.600": "Nein"})");
  put("strings/sources/de.json", R"({"captions.c.600": {"source": "No", "translation": "Nein"}})");
  finds_only("warning: strings/de.json: captions.c.600: ",
             "now captions.c.500; run sceneplay strings");
}

TEST_CASE_METHOD(Checked, "a lid that has two texts is found") {
  put_tracks(
      R"({"kind": "text", "text": "A", "lid": "x"}, {"kind": "text", "text": "B", "lid": "x"})");
  finds_only(
      "warning: scenes/a.json: tracks[1].lid: ",
      "has another text in scenes/a.json, and one translation will serve both; to part them, "
      "delete one lid and run sceneplay strings --assign");
}

TEST_CASE_METHOD(Titled, "a missing glyph is named") {
  SECTION("in a translation") {
    put("strings/ja.json", R"({"title": "夜"})");
    finds_only("warning: scenes/a.json: tracks[0]: ", "U+591C in the text in ja");
  }
  SECTION("in the skip hint") {
    put("strings/ja.json", R"({"title": "a", "flipbook.skip": "夜"})");
    finds_only("warning: strings/ja.json: flipbook.skip: ", "U+591C");
  }
  SECTION("in a clip's captions") {
    put_clip("c", R"("fps": 10, "captions": {"ja": [{"in": 0, "out": 900, "text": "夜"}]})");
    finds_only("warning: clips/c/clip.json: captions.ja[0]: ", "U+591C");
    put_tracks(R"({"id": "shot", "clip": "c"}, {"kind": "text", "captions": "shot"})");
    finds_only("warning: scenes/a.json: tracks[1]: ", "U+591C");
  }
}

TEST_CASE_METHOD(Titled, "a translation that runs off the stage is found") {
  put("strings/de.json", R"({"title": "Die lange Nacht vor den Toren der Sturmfeste"})");
  finds_only("warning: scenes/a.json: tracks[0]: the text in de runs ", "of the stage");
}

TEST_CASE_METHOD(Checked, "text may cross the edge, but not rest on it") {
  const auto move = [&](const std::string& keyframes) {
    put_tracks(R"({"kind": "text", "text": "Dusk", "keyframes": [)" + keyframes + "]}");
  };
  move(
      R"({"t": 500, "x": -200}, {"t": 900, "x": 320}, {"t": 1500, "x": 320}, {"t": 2000, "x": 640})");
  finds_nothing();
  move(R"({"t": 0, "x": 320}, {"t": 1000, "x": 640})");
  finds_only("warning: scenes/a.json: tracks[0]: ", "off the right of the stage from 1000 ms");
}

TEST_CASE_METHOD(Checked, "credits may be taller than the stage while they roll") {
  const std::string credits = R"({"kind": "text", "text": "a\nb\nc\nd\ne\nf\ng\nh\ni\nj")";
  put_tracks(
      credits +
      R"(, "keyframes": [{"t": 500, "y": 100, "anchor": "top"}, {"t": 1500, "y": 260, "anchor": "bottom"}]})");
  finds_nothing();
  put_tracks(credits + "}");
  finds_only("warning: scenes/a.json: tracks[0]: ", "of the stage");
}

TEST_CASE_METHOD(Checked, "a caption needs a second for 25 characters") {
  const auto caption = [&](const std::string& out) {
    put_clip("c",
             R"("fps": 10, "captions": {"de": [{"text": "Zwanzig Zeichen hier", "in": 0, "out": )" +
                 out + "}]}");
  };
  caption("799");
  finds_only("warning: clips/c/clip.json: captions.de[0]: ", "shows for 799 ms, and needs 800");
  caption("800");
  finds_nothing();
  put_tracks(R"({"id": "shot", "clip": "c", "speed": 2}, {"kind": "text", "captions": "shot"})");
  finds_only("warning: scenes/a.json: tracks[1]: at speed 2", "shows for 400 ms");
}

}  // namespace flipbook::test
