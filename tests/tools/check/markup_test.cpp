// The rules for markup, placeholders and timed lines.
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Checked, "a fault in a translation's markup is named with its file and lid") {
  put_tracks(R"({"kind": "cue", "cues": [{"t": 0, "token": "SETFLAG:who|Al"}]},
    {"kind": "group", "tracks": [{"kind": "text", "markup": true,
      "lines": [{"in": 0, "text": "[b]Hi[/b] {who} [img=images/dot.png]", "lid": "hi"}]}]})");
  put("strings/de-AT.json", "{}");
  put("strings/de.json", R"({"hi": "[i]Hallo[/i] {who}"})");
  finds_nothing();
  options.language = "de-AT";
  const auto [string, words] = GENERATE(table<std::string, std::string>({
      {"[b]Hallo {who}", "[b] is never closed"},
      {"[img=no.png] {who}", "no.png"},
      {"[font=no.ttf]{who}[/font]", "no.ttf"},
      {"Hallo {woh}",
       R"(it has {woh}, which the text in scenes/a.json has not; did you mean "who")"},
      {"Hallo", "it lacks {who}"},
      {"Hallo[pause=5] {who}", "[pause] does nothing here"},
  }));
  put("strings/de.json", R"({"hi": ")" + string + R"("})");
  finds_only("warning: strings/de.json: hi: ", words);
}

TEST_CASE_METHOD(Checked, "a fault in authored markup is named with its place") {
  SECTION("of a text") {
    put_tracks(R"({"kind": "text", "markup": true, "text": "[u]a"})");
    finds_only("error: scenes/a.json: tracks[0].text: ", "[u] is never closed");
  }
  SECTION("of a font") {
    put_tracks(R"({"kind": "text", "markup": true, "text": "[font=no.ttf]a[/font]"})");
    finds_only("error: scenes/a.json: tracks[0].text: ", "there is no font no.ttf");
  }
  SECTION("of an option") {
    put("cutscenes/x.json", R"({"steps": [{"type": "choice", "markup": true, "skipBranch": 1,
      "text": "Well[pause=90]?", "options": [{"text": "[img=no.png]"}]}]})");
    finds_only("error: cutscenes/x.json: steps[0].options[0].text: ", "no.png");
  }
  SECTION("of a name that nothing fills") {
    put_tracks(R"({"kind": "text", "markup": true, "text": "{gold}"},
                  {"kind": "text", "text": "[u] {braces}"})");
    finds_only("warning: scenes/a.json: tracks[0].text: ", "fills {gold}");
  }
}

TEST_CASE_METHOD(Checked, "a nested text is judged with the values that it is given") {
  put("scenes/card.json", R"({"duration": 2000, "tracks": [
    {"kind": "text", "text": "{name}", "style": {"maxWidth": 5000}}]})");
  const auto give = [&](const std::string& values) {
    put_tracks(R"({"kind": "scene", "scene": "card", "values": {"name": "Al"}},
                  {"kind": "scene", "scene": "card", "values": {)" +
               values + "}}");
  };
  const std::string there = "warning: scenes/a.json: tracks[1]: ";
  give(R"("name": {"text": "Bo", "lid": "bo"})");
  finds_nothing();
  SECTION("in each language") {
    put("strings/ja.json", R"({"bo": "夜"})");
    finds_only(there, "U+591C in the text in ja at tracks[0] of scenes/card.json");
  }
  SECTION("for room") {
    give(R"("name": "Bartholomew Fitzgerald the Third")");
    finds_only(there, "off the");
  }
  SECTION("for a name that is left out") {
    give(R"("nane": "Bo")");
    finds_only(there, R"(so it shows as typed; for "nane", did you mean "name"?)");
    give("");
    finds_only(there, "no value for {name} in scenes/card.json");
  }
  SECTION("from further out") {
    put("scenes/row.json", R"({"tracks": [{"kind": "scene", "scene": "card"}]})");
    put_tracks(R"({"kind": "scene", "scene": "row", "values": {"name": "夜"}})");
    finds_only("warning: scenes/a.json: tracks[0]: ", "U+591C");
  }
}

TEST_CASE_METHOD(Checked, "tags in a text that does not read them are a warning") {
  const std::string advice = R"(add "markup": true to its )";
  SECTION("in a text") {
    put_tracks(R"({"kind": "text", "text": "[b]Hi[/b]"}, {"kind": "text", "text": "[sighs] [b]"})");
    finds_only("warning: scenes/a.json: tracks[0].text: ", advice + "track");
  }
  SECTION("in the translation of a line") {
    put_tracks(R"({"kind": "text", "lines": [{"text": "Hi", "lid": "hi"}]})");
    put("strings/de.json", R"({"hi": "[img=a.png]"})");
    finds_only("warning: strings/de.json: hi: ", advice + "track in scenes/a.json");
  }
  SECTION("in a say, but for its speaker") {
    put("cutscenes/x.json",
        R"({"steps": [{"type": "say", "speaker": "[b]Al[/b]", "text": "[i]Hi[/i]"}]})");
    finds_only("warning: cutscenes/x.json: steps[0].text: ", advice + "step");
    put("cutscenes/x.json",
        R"({"steps": [{"type": "say", "speaker": "[b]Al[/b]", "text": "Hi", "markup": true}]})");
    finds_nothing();
  }
}

TEST_CASE_METHOD(Checked, "a pause is in milliseconds, and must be over before its say closes") {
  const auto put_say = [&](const std::string& text) {
    put("cutscenes/x.json",
        R"({"steps": [{"type": "say", "markup": true, "duration": 1000, "text": ")" + text +
            R"("}]})");
  };
  put_say("a[pause=500]b");
  finds_nothing();
  put_say("a[pause=0.5]b");
  finds_only("warning: cutscenes/x.json: steps[0].text: ", "for 0.5 seconds, write 500");
  put_say("[pause=600][pause=600]b");
  finds_only("warning: cutscenes/x.json: steps[0].duration: ", "not over until 1200 ms");
}

TEST_CASE_METHOD(Checked, "a line needs time for its plain words") {
  const auto put_line = [&](const std::string& times) {
    put_tracks(R"({"kind": "text", "markup": true, "lines": [{)" + times +
               R"(, "text": "[color=#ff8800]0123456789[/color]"}]})");
  };
  put_line(R"("in": 0, "out": 400)");
  finds_nothing();
  put_line(R"("in": 0, "out": 390)");
  finds_only("warning: scenes/a.json: tracks[0].lines[0]: ", "shows for 390 ms, and needs 400");
}

}  // namespace flipbook::test
