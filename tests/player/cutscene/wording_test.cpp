// The dialogue box in other writing than Latin.
#include "player/text/clusters.hpp"
#include "player/text/layout.hpp"
#include "tests/player/cutscene/playhouse.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Playhouse, "dialogue starts from the side that its language does") {
  const auto [step, shown, from_right, leftward] =
      GENERATE(table<std::string, std::string, bool, bool>({
          {R"({"type": "say", "lid": "max", "text": "Max came."})", "Max הגיע.", true, true},
          {R"({"type": "say", "lid": "ok", "text": "Fine!"})", "OK!", true, false},
          {R"({"type": "say", "lid": "new", "text": "Not yet."})", "Not yet.", false, false},
          {R"({"type": "choice", "options": [{"lid": "max", "text": "a"}, {"text": "b"}]})",
           "Max הגיע.", true, true},
      }));
  files->put("strings/he.json", R"({"max": "Max הגיע.", "ok": "OK!"})");
  engine.set_language("he");
  perform(step);
  int found = 0;
  for (const core::DrawItem& item : engine.draw_list().items) {
    const auto* words = std::get_if<core::TextItem>(&item);
    if (!words || words->text != shown) continue;
    ++found;
    CHECK(words->placement.anchor.x == (from_right ? 1 : 0));
    CHECK(lay_out_text(words->text, words->language, *words->style, core::FontSet(), {}).leftward ==
          leftward);
  }
  CHECK(found == 1);
}

TEST_CASE_METHOD(Playhouse,
                 "a font whose colours cannot be drawn is a warning, and the line shows") {
  files->put("flipbook.json", R"({"fonts": ["f.ttf"]})");
  files->put("f.ttf", font_file(picture_font("COLR")));
  perform(R"({"type": "say", "text": "😀"})");
  CHECK(first_error() == "");
  const auto warning = std::ranges::find(events, EventKind::warning, &core::Event::kind);
  REQUIRE(warning != events.end());
  CHECK_THAT(describe(warning->error), has_text("f.ttf: its colour glyphs are in COLR v1"));
  CHECK(runner().dialogue());
}

TEST_CASE("a keycap, a skin tone and a flag of tags are each revealed in one step") {
  for (const std::string_view emoji :
       {"1\ufe0f\u20e3", "👍🏽", "❤\ufe0f\u200d🔥",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"})
    CHECK(core::cluster_ends(emoji).size() == 1);
}

}  // namespace flipbook::test
