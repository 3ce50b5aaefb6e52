// What is found in fonts, and in scripts that put no spaces between words.
#include "tests/support/made_fonts.hpp"
#include "tests/support/workspace.hpp"
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {
namespace {

struct Lettered : Checked {
  void put_font(const std::string& file) const {
    put("flipbook.json", R"({"width": 640, "height": 360, "fonts": ["f.ttf"]})");
    put("f.ttf", file);
  }
  void put_noto(const std::string& name) const {
    put_font(read_text("/usr/share/fonts/truetype/noto/" + name));
  }
  void put_text(const std::string& text, const std::string& style = "") const {
    put_tracks(R"({"kind": "text", "text": ")" + text + R"(", "style": {)" + style + "}}");
  }
};

}  // namespace

TEST_CASE_METHOD(Lettered, "colour emoji are not missing glyphs") {
  put_noto("NotoColorEmoji.ttf");
  put_text("🦊 👍🏽 🇳🇴 🧑\u200d🚀 ❤\ufe0f");
  finds_nothing();
}

TEST_CASE_METHOD(Lettered, "a font in a colour format that is not drawn is named") {
  put_text("A", R"("font": "f.ttf")");
  put_font(font_file(picture_font("COLR")));
  finds_only("warning: f.ttf: ", "COLR v1, which cannot be drawn");
}

TEST_CASE_METHOD(Lettered, "a damaged glyph that a text uses is named") {
  FontTables tables = truetype_font(U"A", {{font_rectangle(0, 0, 500, 500)}});
  tables["glyf"][0] = 0x70;
  put_font(font_file(tables));
  put_text("A", R"("font": "f.ttf")");
  finds_only("warning: f.ttf: ", "U+0041 is damaged");
}

TEST_CASE_METHOD(Lettered, "Thai that wraps is asked for word marks") {
  put_noto("NotoSansThai-Regular.ttf");
  const std::string mark = GENERATE("", "\u200b");
  std::string text;
  for (int i = 0; i < 12; ++i) text.append("เดินทาง").append(mark);
  std::string place;
  SECTION("in a scene") {
    put_text("เดินทาง");
    finds_nothing();
    put_text(text);
    place = "scenes/a.json: tracks[0]: ";
  }
  SECTION("in dialogue") {
    put("cutscenes/x.json", R"({"steps": [{"type": "say", "text": ")" + text + R"("}]})");
    place = "cutscenes/x.json: steps[0].text: ";
  }
  mark.empty() ? finds_only("warning: " + place, "U+200B") : finds_nothing();
}

}  // namespace flipbook::test
