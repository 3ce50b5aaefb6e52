// Plurals in markup, and the pseudo language.
#include "formats/plural.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/markup.hpp"
#include "formats/pseudo.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

std::string nested_plurals(int depth) {
  std::string text;
  for (int i = 0; i < depth; ++i) text.insert(0, "{n, plural, other {").append("}}");
  return text;
}

std::string plural_of_exact_forms(int count) {
  std::string text = "{n, plural, other {}";
  for (int i = 1; i < count; ++i) text += fmt::format("={} {{}}", i);
  return text + '}';
}

double characters_in(std::string_view text) {
  return static_cast<double>(
      std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

TEST_CASE("a language's plural rules are found however its tag is spelt") {
  using enum core::Plural;
  const auto [number, language, form] = GENERATE(table<const char*, const char*, core::Plural>({
      {"0", "pt", one},
      {"0", "pt-BR", one},
      {"0", "pt-PT", other},
      {"0", "PT_Latn_pt", other},
      {"3", "sr-Latn-RS", few},
      {"2", "iw-IL", two},
      {"2", "sgs", two},
      {"1", "tlh", other},
      {"1", "", other},
      {"1", "e", other},
      {"1x", "en", other},
      {"1000000000000000000000001", "ru", one},
  }));
  CAPTURE(number, language);
  CHECK(core::plural_of(number, language) == form);
}

TEST_CASE("a mistake in a plural is a fault of its markup") {
  const auto [source, reason] = GENERATE(table<std::string, std::string>({
      {"{n, plural, one {a}}", R"(the plural of n has no "other" form)"},
      {"{n, plural,}", R"(has no "other" form)"},
      {"{n, plural, eins {a} other {b}}", R"(has "eins" where zero, one, two, few, many, other)"},
      {"{n, plural, offset:1 other {b}}", R"(has "offset:1 other" where)"},
      {"{n, plural, =x {a} other {b}}", R"(has "=x" where)"},
      {"{n, plural, one {a} one {b} other {c}}", R"(has "one" twice)"},
      {"{n, plural, other}", R"(has no {words} after "other")"},
      {"{n, plural, other {a}", "the plural of n is never closed"},
      {"{n, plural, other {a", "the plural of n is never closed"},
      {"{g, select, other {a}}", R"("select" cannot follow {g: only "plural" can)"},
      {"{, plural, other {a}}", "is not a placeholder"},
      {"{n, plural, other {[b]a}}[/b]", "[b] is not closed within its form"},
      {"[b]{n, plural, other {a[/b]}}", "its tag opens outside"},
      {nested_plurals(9), "limit of 8 deep"},
      {plural_of_exact_forms(33), "limit of 32 forms"},
  }));
  const core::Markup markup = core::parse_markup(source);
  CHECK_THAT(markup.fault, has_text(reason));
  CHECK(markup.text == source);
}

TEST_CASE("a plural may reach its limits, and names the files of all its forms") {
  CHECK(core::parse_markup(nested_plurals(8) + plural_of_exact_forms(32)).fault == "");
  const core::Markup markup = core::parse_markup(
      fmt::format("{{n, plural, one {{[img=a.png]{}}} other {{[font=b.ttf]#[/font]}}}}",
                  std::string(2000, 'a')));
  CHECK(markup.images == std::vector<std::string>{"a.png"});
  CHECK(markup.fonts() == std::vector<std::string>{"b.ttf"});
}

TEST_CASE("the pseudo language changes words, and leaves markup alone") {
  const auto [source, shown] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"{name}", "{name}"},
      {"Long ago, {name} had [b]a lantern[/b].", "[Lööñgg ágöö, {name} háádd áá lááñtéérñ.]"},
      {"Hello", "[Hééllöö]"},
      {"Go\n", "[Göö]\n"},
      {"[font=a.ttf]a[/font] {name}", "[áá {name}]"},
      {"{n, plural, one {# cat} other {# cats}}", "[{n, plural, one {# çáátt} other {# çáátšš}}]"},
      {"夜の湖", "[夜夜の湖]"},
      {"किसी", "[ककिसी]"},
      {"123456789", "[123456789~~~]"},
  }));
  const core::Markup markup = core::parse_markup(source, /*in_pseudo=*/true);
  CHECK(markup.text == shown);
  CHECK(markup.fonts() == core::parse_markup(source).fonts());
}

TEST_CASE("the pseudo language is a third longer in any script, and wraps where its source does") {
  const std::string text =
      GENERATE("Long ago, the lake was dark. Then came the lanterns!", "Rhythms, psst... 1234 HP",
               "Давным-давно озеро было тёмным", "منذ زمن بعيد كانت البحيرة مظلمة",
               "לפני זמן רב האגם היה חשוך", "昔々、湖は暗かった。", "นานมาแล้ว ทะเลสาบมืด");
  const std::string longer = core::pseudo_text(text);
  CAPTURE(longer);
  CHECK(characters_in(longer) >= characters_in(text) * 4 / 3);
  CHECK(characters_in(longer) <= characters_in(text) * 4 / 3 + 3);
  CHECK(std::ranges::count(longer, ' ') == std::ranges::count(text, ' '));
}

}  // namespace flipbook::test
