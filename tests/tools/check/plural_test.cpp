// The rules for plurals, the pseudo language and captions' strings.
#include <fmt/ranges.h>

#include "tests/tools/check/checked.hpp"
#include "tools/translation/markup_match.hpp"

namespace flipbook::test {
namespace {

struct Counted : Checked {
  void put_text(const std::string& text, const std::string& fields = R"("markup": true)") const {
    put_tracks(R"({"kind": "cue", "cues": [{"t": 0, "token": "SETFLAG:n|1"}]},
      {"kind": "text", "style": {"maxWidth": 5000}, "text": ")" +
               text + "\", " + fields + "}");
  }
};

}  // namespace

TEST_CASE("a translation may reshape its markup, but not lose or gain any") {
  const char* coins = "{n, plural, one {# coin} other {# coins}}";
  const auto [source, translation, language, found] =
      GENERATE_COPY(table<const char*, const char*, const char*, const char*>({
          {"[b]{a}[/b] {b}[pause=5]", "{b}[pause=9] [b]{a}[/b]", "de", ""},
          {"{n} coins", "{n, plural, =1 {eine} other {#}}", "de", ""},
          {coins, "{n}枚", "ja", ""},
          {coins, "{n, plural, one {une} other {#}}", "fr", ""},
          {coins, "{n, plural, zero {a} one {b} two {c} few {#} many {#} other {#}}", "ar", ""},
          {"{n, plural, one {coin} other {coins}}", "コイン", "ja", ""},
          {"[b]a[/b] [img=a.png]", "[i]a[/i]", "de",
           "it lacks [b], which the source has|it lacks [img=a.png], which the source has|"
           "it has [i], which the source has not"},
          {"{gold}", "{oro}", "es",
           "it has {oro}, which the source has not|it lacks {gold}, which the source has"},
          {"a", "[b]a", "de", "its markup is bad: [b] is never closed; end it with [/b]"},
          {coins, "{n, plural, one {a} other {b}}", "de",
           "it lacks the number of {n}, a #, which the source has"},
          {coins, "{n, plural, one {a} few {#} other {#}}", "ru",
           R"(the form "one" of {n} has no #, though it is for 1, 21, 31|)"
           R"(the plural of n lacks the form "many", which the language "ru" needs for 0, 5, 6)"},
          {coins, "{n, plural, zero {#} one {#} other {#}}", "de",
           R"(the plural of n has the form "zero", which the language "de" never uses; )"
           R"(for exactly 0, write =0)"},
      }));
  CHECK(fmt::format("{}", fmt::join(core::markup_differences(source, translation, language, true),
                                    "|")) == found);
}

TEST_CASE("a translator is told the forms of the language, and plain brackets are left alone") {
  const char* plural = "{n, plural, other {#}}";
  CHECK_THAT(core::plural_advice(plural, "cs"),
             has_text("one (1), few (2, 3, 4), many (1.5, 0.5; optional), other (0, 5, 6)."));
  CHECK(core::plural_advice("{n}", "cs") == "");
  CHECK(core::plural_advice(plural, "czech") == "");
  CHECK(core::markup_differences("[sighs] Oh", "[seufzt] Ach {", "de", false).empty());
}

TEST_CASE_METHOD(Counted, "each form of a plural is judged") {
  const std::string long_words = "the long night before the gates of the keep";
  const auto [text, words] = GENERATE_COPY(table<std::string, std::string>({
      {"{n, plural, =40 {" + long_words + "} one {a} other {b}}", "the text, with n at 40, runs "},
      {"{n, plural, one {{n, plural, one {夜} other {}}} other {a coin}}", "U+591C"},
      {"{n, plural, other {#}}", R"(lacks the form "one", which the language "en" needs for 1)"},
      {"{m, plural, one {#} other {#}}", "fills {m}, so it counts as 0"},
  }));
  put_text("{n, plural, =0 {no coins at all} one {one gold coin} other {# gold coins}}");
  finds_nothing();
  put_text(text);
  finds_only("warning: scenes/a.json: tracks[1]", words);
}

TEST_CASE_METHOD(Counted, "a translation that is stale for its plural is one finding") {
  put_text("{n}", R"("markup": true, "lid": "t")");
  put("strings/de.json", R"({"t": "{n,plural,other{#}}"})");
  put("strings/sources/de.json",
      R"({"t": {"review": true, "source": "{n}", "translation": "{n,plural,other{#}}"}})");
  finds_only("warning: strings/de.json: t: the plural of n", R"(lacks the form "one")");
}

TEST_CASE_METHOD(Counted, "a broken plural in a translation is one finding") {
  put_text("{n}", R"("markup": true, "lid": "t")");
  put("strings/de.json", R"({"t": "{n,plural,one{a}}"})");
  finds_only("warning: strings/de.json: t: ", R"(has no "other" form)");
}

TEST_CASE_METHOD(Counted, "a flag or a plural in a text without markup is a warning") {
  put_text("{braces}", R"("markup": false)");
  finds_nothing();
  put_text(GENERATE("{n}", "{m,plural,other{#}}"), R"("markup": false)");
  finds_only("warning: scenes/a.json: tracks[1].text: ", R"(add "markup": true to its track)");
}

TEST_CASE_METHOD(Counted, "the pseudo language is checked for room, when it is asked for") {
  put_text("The lake was dark at night", R"("lid": "t", "scale": 0.9)");
  if (GENERATE(false, true)) put("strings/pseudo.json", "{}");
  finds_nothing();
  options.language = "pseudo";
  finds_only("warning: scenes/a.json: tracks[1]: the text in pseudo runs ", "of the stage");
}

TEST_CASE_METHOD(Counted, "a caption's string is judged as the caption is") {
  put_clip("c", R"("fps": 10, "captions": {"en": [{"in": 0, "out": 900, "text": "Hi {n}"}]})");
  const auto [string, start, words] = GENERATE(table<std::string, std::string, std::string>({
      {"夜 {n}", "scenes/a.json: tracks[1]: ", "U+591C in the caption in de"},
      {"[b]Hallo {n}", "strings/de.json: captions.c.0: ", "[b] is never closed"},
      {"Hallo", "strings/de.json: captions.c.0: ", "it lacks {n}"},
      {"Hallo und willkommen hier, {n}", "strings/de.json: captions.c.0: ", "too quick"},
  }));
  put_tracks(R"({"id": "v", "clip": "c"},
    {"kind": "text", "captions": "v", "markup": true, "style": {"size": 20}})");
  put("strings/de.json", R"({"captions.c.0": ")" + string + R"("})");
  options.language = GENERATE("", "de");
  finds_only("warning: " + start, words);
}

}  // namespace flipbook::test
