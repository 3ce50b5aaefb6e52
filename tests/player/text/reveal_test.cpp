// Text that appears letter by letter.
#include <algorithm>

#include "player/text/clusters.hpp"
#include "tests/player/text/specimen.hpp"

namespace flipbook::test {

using namespace core;

TEST_CASE("a letter is whole with its marks and so is a conjunct") {
  for (const char* one : {"e\u0301", "\r\n", "بَ", "क्षि", "स्त्री", "क्\u200dष", "ন্দ্র", "ក្រុ",
                          "ශ්\u200dරී", "น้ำ", "\u1112\u1161\u11ab", "👩\u200d👩\u200d👧", "🇳🇴"}) {
    CAPTURE(one);
    CHECK(letter_ends(one).size() == 1);
  }
  for (const char* two : {"fi", "لا", "क्\u200cष", "क् ", "க்க", "한글", "🇳🇴🇸🇪", "\n\r", "\xff\xff"}) {
    CAPTURE(two);
    CHECK(letter_ends(two).size() == 2);
  }
}

TEST_CASE("a share of the letters is rounded down and survives rounding errors") {
  const TextLayout layout =
      lay_out_text(utf8_of(std::u32string(100, U'é')), "en", {}, FontSet(), {9000, 1});
  for (std::size_t count = 0; count <= 100; ++count)
    CHECK(bytes_revealed(layout, static_cast<double>(count) / 100) == 2 * count);
  CHECK(bytes_revealed(layout, 0.009) == 0);
  CHECK(bytes_revealed(layout, 0.9999) == 198);
}

TEST_CASE("an opening is painted as it would be alone with its rules and outline and shadow") {
  const auto [text, opening] = GENERATE(table<std::string, std::string>({{"HHH", "HH"},
                                                                         {"HH\nHH", "HH\nH"},
                                                                         {"office", "of"},
                                                                         {"office", "off"},
                                                                         {"office", "offi"}}));
  // A ligature's letters share its rules evenly, which is only near their own widths.
  const bool ruled = text[0] == 'H';
  const TextStyle style{.align = Align::left,
                        .underline = ruled,
                        .strike = ruled,
                        .outline_width = 2,
                        .shadow = TextShadow{}};
  const Specimen part(text, style, FontSet(), {0, opening.size()});
  const Specimen alone(opening, style, FontSet());
  int differing = 0;
  for (int y = -10; y < 130; ++y) {
    for (int x = -10; x < 150; ++x) differing += part.at(x, y) != alone.at(x, y);
  }
  CHECK(differing == 0);
  CHECK(part.area() > 0);
}

TEST_CASE("right-to-left letters and their underline appear from the right") {
  const std::string text = GENERATE("שלום", "لاتب");
  double edge = 1000;
  for (const std::size_t revealed : {2, 4, 6, 8}) {
    const Specimen part(text, {.underline = true}, FontSet(), {0, revealed});
    const double width = part.layout->size.x;
    CHECK(part.above_baseline(width - 2, -5).a > 0);
    double left = 0;
    while (left < width && part.above_baseline(left, -5).a == 0) ++left;
    CHECK(left < edge);
    CHECK((left == 0) == (revealed == 8));
    edge = left;
  }
}

}  // namespace flipbook::test
