// Plurals, the pseudo language and captions' translations, as they show.
#include "player/timeline/evaluate.hpp"
#include "tests/player/cutscene/reading.hpp"

namespace flipbook::test {
namespace {

struct Counting : Reading {
  void show_markup(const std::string& text) {
    show(R"({"kind": "text", "markup": true, "lid": "t", "text": ")" + text + R"("})");
  }
  void put_captions(const std::string& lists) {
    put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "d", 5, {4, 4},
                      R"("fps": 1, "captions": {)" + lists + "}");
  }
};

}  // namespace

TEST_CASE_METHOD(Counting, "a plural follows its flag as the number shows") {
  show_markup("{n, plural, =7 {lucky} =-0.5 {half} one {# coin} other {# coins}}");
  CHECK(words() == "0 coins");
  const std::pair<FlagValue, const char*> expected[]{
      {1.0, "1 coin"},    {7.0, "lucky"},         {-1.0, "-1 coin"},      {-0.5, "half"},
      {1.5, "1.5 coins"}, {0.99999999, "1 coin"}, {true, "1 coin"},       {false, "0 coins"},
      {"1", "1 coin"},    {"1.0", "1.0 coins"},   {"some", "some coins"}, {1e6, "1000000 coins"}};
  for (const auto& [value, shown] : expected) {
    engine.set_flag("n", value);
    CHECK(words() == shown);
  }
}

TEST_CASE_METHOD(Counting, "a form holds any markup, and a plural stands within any") {
  const auto [text, shown] = GENERATE(table<std::string, std::string>({
      {R"({ n ,\n plural ,\n one{a}\r\n other{b}\n }!)", "b!"},
      {"[b]x{n, plural, one {[i]a[/i]} other {#}}y[/b]z", "(x)(2y)z"},
      {"{n, plural, one {[img=a.png]} other {[u]#[/u] [img=a.png]}}", "(2) (\ufffc)"},
      {"{n, plural, other {{who}'s # {m, plural, one {#!} other {?}} #}}.", "Al's 2 1! 2."},
      {"{n, plural, one {{m, plural, other {a}}} other {{m, plural, other {b}}}}c", "bc"},
      {"# {{ {n, plural, other {### {{#}}}} }}", "# { #2 {2} }"},
      {"a{n, plural, one {b} other {}}{unset, plural, other {{unset}}}", "a0"},
  }));
  engine.set_flag("n", 2.0);
  engine.set_flag("m", 1.0);
  engine.set_flag("who", "Al");
  show_markup(text);
  CHECK(words() == shown);
  CHECK(first_error() == "");
}

TEST_CASE_METHOD(Counting, "a plural takes the rules of the language that its text is in") {
  files->put("strings/ru.json", R"({"t": "{n, plural, one {# a} few {# b} other {# c}}"})");
  engine.set_flag("n", 21.0);
  show(R"({"kind": "text", "markup": true, "lid": "t", "text": "?"},
    {"kind": "text", "markup": true, "lid": "u", "text": "{n, plural, one {# x} other {# y}}"})");
  speak("ru");
  CHECK(words() == "21 a|21 y");
  engine.set_flag("n", 5.0);
  CHECK(words() == "5 c|5 y");
}

TEST_CASE_METHOD(Counting, "without markup, a plural counts a value and no flag") {
  scene("card", R"("duration": 5000, "tracks": [{"kind": "text",
    "text": "[b]{n, plural, one {## #} other {#s}} {m, plural, other {# {n}}} {n, plural, {n}"}])");
  engine.set_flag("m", 3.0);
  show(R"({"kind": "scene", "scene": "card", "values": {"n": 1}})");
  CHECK(words() == "[b]# 1 {m, plural, other {# 1}} {n, plural, 1");
}

TEST_CASE_METHOD(Counting,
                 "a line keeps the form that it opened with, and only that one's pauses") {
  engine.set_flag("n", 1.0);
  perform(R"({"type": "choice", "markup": true,
    "text": "{n, plural, =0 {[pause=7]} one {[pause=100]#[pause=20]} other {[pause=9]}}",
    "options": [{"text": "{m, plural, =0 {no} other {#}} {m}"}]})");
  engine.set_flag("n", 2.0);
  engine.set_flag("m", 2.0);
  CHECK(event(EventKind::choice).text == "1");
  CHECK(event(EventKind::choice).options == std::vector<std::string>{"no {m}"});
  CHECK(runner().dialogue()->speech->reveal_time == 120ms + time_per_character);
  Playhouse later(files);
  REQUIRE_OK(later.engine.restore(*engine.save()));
  later.run(0ms);
  CHECK(later.runner().dialogue()->speech->plain_text == "1");
  CHECK(later.runner().dialogue()->speech->plain_options[0] == "no {m}");
}

TEST_CASE_METHOD(Counting, "the pseudo language reaches every text, and needs no file") {
  engine.set_language("pseudo");
  engine.set_flag("who", "Al");
  engine.set_flag("n", 1.0);
  SECTION("of a scene") {
    files->put("strings/en.json", R"({"copy": "Copy"})");
    files->put("strings/pseudo.json", R"({"own": "Mine"})");
    put_captions(R"("en": [{"in": 0, "out": 900, "text": "Oh"}])");
    scene("card", R"("duration": 5000, "tracks": [{"kind": "text", "text": "{a} {b}"}])");
    show(
        R"({"kind": "text", "markup": true, "text": "[b]a[/b] {who} {n, plural, one {e} other {}}"},
      {"kind": "text", "lid": "copy"}, {"kind": "text", "lid": "own", "text": "Own"},
      {"id": "v", "clip": "d"}, {"kind": "text", "captions": "v"},
      {"kind": "scene", "scene": "card", "values": {"a": "id", "b": {"text": "Bo", "lid": "bo"}}})");
    CHECK(words() == "[(áá) Al éé]|[Çööpýý]|Mine|[ÖÖh]|[id [Böö]]");
    CHECK(items().at(0).language == "en");
    CHECK(director().shown_timeline()->hint_text == "[Hööldd töö škîîp]");
  }
  SECTION("of a cutscene") {
    perform(R"({"type": "choice", "speaker": "Bo", "text": "Go", "options": [{"text": "No"}]})");
    CHECK(runner().dialogue()->instruction->line.speaker == "[Böö]");
    CHECK(event(EventKind::choice).text == "[Göö]");
    CHECK(event(EventKind::choice).options == std::vector<std::string>{"[Ñöö]"});
  }
  CHECK(first_error() == "");
}

TEST_CASE_METHOD(Counting, "strings translate a clip's captions, cue by cue") {
  put_captions(R"("fr": [{"in": 0, "out": 900, "text": "un"}],
    "en": [{"in": 0, "out": 900, "text": "one"}, {"in": 1000, "out": 1900, "text": "two"}])");
  for (const char* language : {"he", "fr", "en-GB"})
    files->put(strings_file(language), R"({"captions.d.0": "אחת"})");
  const auto [language, first, first_language] =
      GENERATE(table<std::string, std::string, std::string>({{"he", "אחת", "he"},
                                                             {"en-GB", "אחת", "en-GB"},
                                                             {"fr", "un", "fr"},
                                                             {"it", "one", "en"}}));
  scene("inner", R"("tracks": [{"id": "v", "clip": "d"}, {"kind": "text", "captions": "v"}])");
  scene("outer", R"("tracks": [{"kind": "scene", "scene": "inner"}])");
  engine.set_language(language);
  play(GENERATE("outer", "d"));
  run(0ms);
  CHECK(words() == first);
  CHECK(items().at(0).language == first_language);
  CHECK(captions_at(*director().shown_timeline(), {}, nullptr) == first);
  CHECK(words_at(1000ms) == (language == "fr" ? "" : "two"));
  CHECK(first_error() == "");
}

}  // namespace flipbook::test
