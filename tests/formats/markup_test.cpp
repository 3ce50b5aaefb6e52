#include "formats/markup.hpp"

#include <fmt/core.h>

#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

// Each run as "words:look".
std::string runs_of(const core::Markup& markup) {
  std::string all;
  for (const core::TextRun& run : markup.runs) {
    all += fmt::format(
        "({}:{}{}{}{}{}{})",
        run.icon ? markup.images.at(*run.icon) : markup.text.substr(run.begin, run.end - run.begin),
        run.bold ? "b" : "", run.italic ? "i" : "", run.underline ? "u" : "",
        run.color ? format_color(*run.color) : "", run.size ? fmt::format("{}", *run.size) : "",
        run.font);
  }
  return all;
}

std::string times_over(std::size_t count, std::string_view piece) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += piece;
  return all;
}

}  // namespace

TEST_CASE("markup gives a plain text and its runs") {
  const auto [source, text, runs] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", ""},
      {"a [b]b [i]c[/i][/b] [u]d[/u]", "a b c d", "(b :b)(c:bi)(d:u)"},
      {"[color=#f80]a[color=#00f]b[/color]c[/color]", "abc", "(a:#ff8800)(b:#0000ff)(c:#ff8800)"},
      {"[size=64]é[font=./f\\a.ttf]x[/font][/size]", "éx", "(é:64)(x:64f/a.ttf)"},
      {"[img=a.png][img=a.png]!", "\ufffc\ufffc!", "(a.png:)(a.png:)"},
      {"[b]f[pause=5]i [[ {n}[/b][b][/b]", "fi [ {n}", "(fi [ {n}:b)"},
      {"[[b] {{n}", "[b] {n}", ""},
      {"[[b]] {{n}}", "[b] {n}", ""},
      {"a]] b}} [[c] d]]", "a]] b}} [c] d]]", ""},
      {"{{{n}}} [[[b]x[/b]]]", "{{n}} [x]", "(x:b)"},
  }));
  const core::Markup markup = core::parse_markup(source);
  CAPTURE(source);
  CHECK(markup.fault == "");
  CHECK(markup.text == text);
  CHECK(runs_of(markup) == runs);
}

TEST_CASE("markup says where its placeholders and pauses are") {
  const core::Markup markup = core::parse_markup("[b]{a}[/b][pause=300] {{no} {quest.gold}");
  REQUIRE(markup.placeholders.size() == 2);
  CHECK(markup.name(markup.placeholders[0]) == "a");
  CHECK(markup.name(markup.placeholders[1]) == "quest.gold");
  REQUIRE(markup.pauses.size() == 1);
  CHECK(markup.pauses[0].at == 3);
  CHECK(markup.pauses[0].length == std::chrono::milliseconds(300));
}

TEST_CASE("bad markup is left as typed, with the reason") {
  const auto [source, reason] = GENERATE(table<std::string, std::string>({
      {"[b]a", "[b] is never closed; end it with [/b]"},
      {"a[/i]", "[/i] closes no tag"},
      {"[b][i]a[/b][/i]", "[/b] comes before [i] is closed"},
      {"[colour=#f00]a[/colour]", R"(unknown tag [colour=#f00]; did you mean "color"?)"},
      {"[door slams]", "unknown tag [door slams]; write [[ for a plain bracket"},
      {"[b a", R"(the tag at "[b a" has no ])"},
      {"[b=1]a[/b]", "[b=1] takes no value"},
      {"[color=red]a[/color]", "in [color=red], a colour must be"},
      {"[size=0]a[/size]", "from 1 to 4096"},
      {"[pause=-1]", "from 0 to 60000"},
      {"[img]", "names no file"},
      {"[img]art/a.png[/img]", "write [img=art/a.png]"},
      {"[img=../a.png]", "leaves the project"},
      {"[font=/a.ttf]a[/font]", "is absolute"},
      {"a {b", R"("{b" is not a placeholder)"},
      {"{n, plural}", "write {{ for a plain brace"},
      {times_over(33, "[b]") + times_over(33, "[/b]"), "limit of 32 deep"},
      {times_over(100'001, "[pause=1]"), "limit of 100,000 tags"},
  }));
  const core::Markup markup = core::parse_markup(source);
  CHECK_THAT(markup.fault, has_text(reason));
  CHECK(markup.text == source);
  CHECK(markup.runs.empty());
  CHECK(markup.images.empty());
}

}  // namespace flipbook::test
