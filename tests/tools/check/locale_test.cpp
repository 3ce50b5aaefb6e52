// Files under locales/.
#include "tests/support/made_fonts.hpp"
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE("each language's files are checked, and those that no player reads are named") {
  const std::string png = numbered_png(1, {8, 8}), wav = steady_wav(100, 100);
  const std::string scene = R"({"duration": 500, "tracks": [{"image": "only.png"}]})";
  struct Case {
    core::Named<std::string> files;
    const char *start, *words;
  };
  const Case cases[] = {
      {{{"de/images/dot.png", png}, {"pt_BR/audio/half.wav", wav}}, "", ""},
      {{{"de/scenes/a.json", scene}, {"de/only.png", png}}, "", ""},
      {{{"de/clips/c/audio.wav", wav}}, "", ""},
      {{{"de/images/dot.png", png.substr(0, 60)}}, "error: locales/de/images/dot.png", ""},
      {{{"de/clips/c/audio.wav", "noise"}}, "error: locales/de/clips/c/audio.wav", ""},
      {{{"de/scenes/a.json", scene}}, "error: locales/de/scenes/a.json: tracks[0]", "only.png"},
      {{{"de/images/dott.png", png}}, "warning: locales/de/images/dott.png", R"(mean "dot.png")"},
      {{{"de/image/dot.png", png}}, "warning: locales/de/image/dot.png", R"(mean "images")"},
      {{{"de/audio/half.ogg", wav}}, "warning: locales/de/audio/half.ogg", R"(mean "half.wav")"},
      {{{"de/clips/c/german.wav", wav}}, "warning: locales/de/clips/c/g", R"(name it "audio.wav")"},
      {{{"de/clips/c/3.png", png}}, "warning: locales/de/clips/c: ", "1 of its 10 frames"},
      {{{"de/Images/dot.png", png}}, "error: locales/de/Images/dot.png", "letter case"},
      {{{"german/images/dot.png", png}}, "warning: locales/german: ", "no language tag"},
      {{{"en/images/dot.png", png}}, "warning: locales/en/images/dot.png", "own language"},
      {{{"de/flipbook.json", "{}"}}, "warning: locales/de/flipbook.json", "every language"},
      {{{"de/strings/de.json", "{}"}}, "warning: locales/de/strings: ", "in strings/de.json"},
      {{{"de/1.wav", wav}}, "warning: cutscenes/t.json: steps[1].voice", "no locales/de/2.wav"},
      {{{"pt-BR/1.wav", wav}, {"pt/1.wav", wav}, {"pt/2.wav", wav}}, "", ""}};
  for (const auto& [files, start, words] : cases) {
    CAPTURE(files[0].first);
    Checked project;
    project.put_clip("c", R"("fps": 10, "audio": "audio.wav")");
    for (const char* path : {"clips/c/audio.wav", "1.wav", "2.wav"}) project.put(path, wav);
    project.put_tracks(R"({"image": "images/dot.png"}, {"clip": "c"},
                          {"kind": "audio", "src": "audio/half.wav"},
                          {"kind": "audio", "src": "clips/c/audio.wav"})");
    project.put("cutscenes/t.json", R"({"steps": [{"type": "say", "text": "A", "voice": "1.wav"},
                                                  {"type": "say", "text": "B", "voice": "2.wav"}]})");
    for (const auto& [path, content] : files) project.put("locales/" + path, content);
    for (const bool is_named : {false, true}) {
      const std::string& first = files[0].first;
      project.options.language = is_named ? first.substr(0, first.find('/')) : "";
      *start ? project.finds_only(start, words) : project.finds_nothing();
    }
    project.options.language = "fr";
    if (!files[0].first.starts_with("en")) project.finds_nothing();
  }
}

TEST_CASE_METHOD(Checked, "a translation is checked with the fonts of its language") {
  const auto font_of = [](const std::u32string& letter) {
    return font_file(truetype_font(letter, {{font_rectangle(0, 0, 500, 500)}}));
  };
  put("flipbook.json", R"({"width": 640, "height": 360, "fonts": ["f.ttf"]})");
  put("f.ttf", font_of(U"a"));
  put("strings/ja.json", R"({"hi": "字[font=own.ttf]語[/font]"})");
  put_tracks(R"({"kind": "text", "text": "Hi", "lid": "hi", "markup": true})");
  put("locales/ja/own.ttf", font_of(U"語"));
  finds_only("warning: ", "no font has a glyph for U+5B57");
  put("locales/ja/f.ttf", font_of(U"字"));
  finds_nothing();
}

}  // namespace flipbook::test
