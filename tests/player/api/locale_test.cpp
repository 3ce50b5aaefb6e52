// Files under locales/, as a game meets them.
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "tests/player/api/game.hpp"
#include "tests/support/made_fonts.hpp"

namespace flipbook::test {
namespace {

using Numbers = std::vector<int>;
using Words = std::vector<std::string>;

struct Translated {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();

  void put(const std::string& path, std::string_view content) const {
    pack->memory.put(path, content);
  }
  void picture(const std::string& path, int number) const {
    put(path, numbered_png(number, clip_size));
  }
  Player speaking(const std::string& language) const {
    return Player({.files = pack, .language = language, .audio = Audio::pull, .offline = true});
  }
};

// Whose samples count the tenths of a second, from `first`, in units of 1/128.
std::string counting_wav(int first, int tenths) {
  constexpr std::size_t header = 44;
  std::string wav = steady_wav(100 * tenths, 0);
  for (std::size_t i = 0; header + 2 * i < wav.size(); ++i)
    wav[header + 2 * i + 1] = static_cast<char>(first + static_cast<int>(i / 4800));
  return wav;
}

long count_heard_after(Player& player, std::chrono::milliseconds time) {
  std::vector<float> stereo(2 * 48 * time.count());
  REQUIRE((player.update(time) && player.pull_audio(stereo)));
  return std::lround(128 * stereo.back());
}

Words tokens_fired(Player& player) {
  Words texts;
  for (const Event& event : events_of(player, EventKind::token)) texts.push_back(event.token);
  return texts;
}

}  // namespace

TEST_CASE_METHOD(Translated, "files fall back as strings do, the project's own in their turn") {
  put("flipbook.json", R"({"language": "en-GB"})");
  pack->scene("s", R"("duration": 100, "tracks": [{"image": "a.png"}, {"image": "b.png"},
                                                  {"image": "c.png"}])");
  const std::pair<const char*, int> pictures[] = {{"a.png", 1},
                                                  {"b.png", 2},
                                                  {"locales/en/c.png", 3},
                                                  {"locales/en/a.png", 4},
                                                  {"locales/pt/a.png", 5},
                                                  {"locales/pt/b.png", 6},
                                                  {"locales/pt_BR/a.png", 7},
                                                  {"locales/de/A.png", 8},
                                                  {"locales/de.old/a.png", 9}};
  for (const auto& [path, number] : pictures) picture(path, number);
  const std::pair<const char*, Numbers> cases[] = {
      {"", {1, 2, 3}},      {"en-GB", {1, 2, 3}}, {"en-US", {4, 2, 3}},       {"pt", {5, 6, 3}},
      {"pt-PT", {5, 6, 3}}, {"PT-br", {7, 6, 3}}, {"pt_BR.UTF-8", {7, 6, 3}}, {"de", {1, 2, 3}},
      {"pseudo", {1, 2, 3}}};
  for (const auto& [language, shown] : cases) {
    CAPTURE(language);
    Player player = speaking(language);
    CHECK((player.play("s") && player.update(0s)));
    CHECK(frames_shown(player) == shown);
  }
  Words languages;
  speaking("").list(Listing::languages, languages);
  CHECK(languages == Words{"en-GB", "de", "en", "pt", "pt_BR"});
}

TEST_CASE_METHOD(Translated, "a clip stands in whole and live, and the rest is not read again") {
  pack->clip("c", 10);
  picture("still.png", 50);
  for (int i = 0; i < 3; ++i) picture(fmt::format("locales/de/clips/c/x{}.png", i), 100 + i);
  put("locales/de/clips/c/clip.json", R"({"fps": 2, "frames": ["x0.png", "x1.png", "x2.png"]})");
  pack->scene("s", R"("tracks": [{"clip": "c"}, {"image": "still.png"}])");
  std::mutex mutex;
  std::map<std::string, int> reads;
  pack->memory.before_read = [&](const std::string& path) {
    const std::scoped_lock lock(mutex);
    ++reads[path];
  };
  Player player = speaking("");
  REQUIRE((player.play("s") && player.update(650ms)));
  CHECK(frames_shown(player) == Numbers{6, 50});
  const int before = reads["still.png"];
  player.set_language("de");
  player.update(0s);
  CHECK(frames_shown(player) == Numbers{101, 50});
  CHECK(player.state().duration == 1500ms);
  CHECK(reads["still.png"] == before + 1);  // for its size
  player.set_language("");
  player.update(100ms);
  CHECK(frames_shown(player) == Numbers{7, 50});
}

TEST_CASE_METHOD(Translated, "what sounds goes on in another language from where it was") {
  put("a.wav", counting_wav(0, 10));
  put("locales/de/a.wav", counting_wav(20, 10));
  put_numbered_clip([&](auto& path, auto text) { put(path, text); }, "c", 10, clip_size,
                    R"("fps": 10, "audio": "a.wav")");
  put("clips/c/a.wav", counting_wav(0, 10));
  put("locales/de/clips/c/a.wav", counting_wav(20, 10));
  pack->scene("track", R"("tracks": [{"kind": "audio", "src": "a.wav"}])");
  pack->scene("dubbed", R"("tracks": [{"clip": "c", "sound": true}])");
  pack->scene("cue", R"("duration": 900,
                        "tracks": [{"kind": "cue", "cues": [{"t": 0, "token": "MUSIC:a.wav"}]}])");
  put("cutscenes/line.json", R"({"steps": [{"type": "say", "text": "Hi", "voice": "a.wav"}]})");
  put("cutscenes/step.json",
      R"({"steps": [{"type": "token", "token": "SOUND:a.wav"}, {"type": "wait", "duration": 900}]})");
  for (const std::string what :
       {"track", "dubbed", "clip:c", "cue", "line", "step", "MUSIC:a.wav"}) {
    CAPTURE(what);
    Player player = speaking("");
    CHECK((what.ends_with("wav") ? bool(player.fire(what)) : bool(player.play(what))));
    CHECK(count_heard_after(player, 250ms) == 2);
    Player restored = speaking("de");
    CHECK(restored.restore(player.save().snapshot));
    if (what != "step") CHECK(count_heard_after(restored, 100ms) == 23);
    player.set_language("de");
    player.update(0s);
    CHECK(count_heard_after(player, 100ms) == 23);
    CHECK(player.save().snapshot.find("locales") == std::string::npos);
    player.set_language("fr");
    player.update(0s);
    CHECK(count_heard_after(player, 100ms) == 4);
  }
}

TEST_CASE_METHOD(Translated, "a game is told the files that stand in, and so are its errors") {
  put("hi.wav", steady_wav(50, 1));
  put("locales/de/hi.wav", "no sound");
  picture("face.png", 1);
  picture("locales/de/face.png", 2);
  put("locales/de/cutscenes/only.json",
      R"({"steps": [{"type": "say", "text": "Hallo", "voice": "hi.wav", "portrait": "face.png"}]})");
  Player player = speaking("de");
  REQUIRE((player.play("only") && player.update(0s)));
  Words told;
  while (const auto event = player.poll()) {
    if (event->kind == EventKind::error) told.push_back(event->error.file);
    if (event->kind == EventKind::say) told.push_back(event->voice);
  }
  told.push_back(player.stage().value().dialogue.value().portrait);
  CHECK(told == Words{"locales/de/hi.wav", "locales/de/hi.wav", "locales/de/face.png"});
  std::vector<std::uint8_t> bytes;
  player.read_file("hi.wav", bytes);
  CHECK(bytes.size() == 8);
}

TEST_CASE_METHOD(Translated, "a change of language fires each token once, wherever it now stands") {
  const auto cues = [](int early, int late) {
    return fmt::format(R"({{"duration": 1000, "tracks": [{{"kind": "cue", "cues": [
        {{"t": {0}, "token": "A"}}, {{"t": {0}, "token": "SOUND:a.wav"}},
        {{"t": {1}, "token": "B"}}]}}]}})",
                       early, late);
  };
  put("a.wav", steady_wav(10, 1));
  put("scenes/s.json", cues(100, 700));
  put("locales/de/scenes/s.json", cues(800, 200));
  const auto steps = [](const char* more, const char* text) {
    return fmt::format(R"({{"steps": [{} {{"type": "token", "token": "A"}},
        {{"type": "token", "token": "SOUND:a.wav"}}, {{"type": "wait", "duration": 600}},
        {{"type": "say", "text": "{}", "duration": 100}}, {{"type": "token", "token": "B"}}]}})",
                       more, text);
  };
  put("cutscenes/c.json", steps("", "Hi"));
  put("locales/de/cutscenes/c.json", steps(R"({"type": "wait", "duration": 550},)", "Hallo"));
  for (const char* id : {"s", "c"}) {
    CAPTURE(id);
    Player player = speaking("");
    CHECK((player.play(id) && player.update(500ms)));
    player.set_language("de");
    player.update(0s);
    CHECK(player.state().time == 500ms);
    player.update(5s);
    CHECK(tokens_fired(player) == Words{"A", "SOUND:a.wav", "B"});
  }
}

TEST_CASE_METHOD(Translated, "a cutscene that is written anew for a language goes on at its line") {
  const auto steps = [](const char* first, const char* second, const char* third) {
    return fmt::format(R"({{"steps": [{{"type": "say", "text": "{}"}},
        {{"type": "say", "text": "{}"}}, {{"type": "say", "text": "{}"}}]}})",
                       first, second, third);
  };
  put("cutscenes/c.json", steps("One", "Two", "Three"));
  put("locales/de/cutscenes/c.json", steps("Eins", "Zwei", "Drei"));
  Player player = speaking(""), restored = speaking("de");
  REQUIRE((player.play("c") && player.update(1s) && player.input(Action::advance)));
  CHECK(restored.restore(player.save().snapshot));
  player.set_language("de");
  player.update(0s);
  for (Player* each : {&player, &restored}) {
    CHECK(each->stage().value().dialogue.value().text == "Zwei");
    CHECK(events_of(*each, EventKind::warning).empty());
  }
}

TEST_CASE_METHOD(Translated, "a style's font, one in markup and a fallback follow the language") {
  const auto bar = [](int height) {
    return font_file(truetype_font(U"字", {{font_rectangle(0, 0, 900, height)}}));
  };
  put("f.ttf", bar(200));
  put("locales/de/f.ttf", bar(700));
  const auto ink = [](Player& player) {
    player.update(0s);
    const Picture* picture = player.compose(160, 80);
    long sum = 0;
    for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
      const flipbook_image* image = layer->image;
      for (int i = 0; image && i < image->width * image->height; ++i)
        sum += image->pixels[4 * i + 3];
    }
    return static_cast<double>(sum);
  };
  const std::pair<const char*, const char*> cases[] = {
      {"", R"("text": "字", "style": {"font": "f.ttf"})"},
      {"", R"("text": "[font=f.ttf]字[/font]", "markup": true)"},
      {R"("f.ttf")", R"("text": "字")"}};
  for (const auto& [fallback, track] : cases) {
    CAPTURE(track);
    put("flipbook.json", fmt::format(R"({{"width": 160, "height": 80, "fonts": [{}]}})", fallback));
    put("scenes/s.json",
        fmt::format(R"({{"duration": 100, "tracks": [{{"kind": "text", {}}}]}})", track));
    Player player = speaking("");
    player.play("s");
    const double low = ink(player);
    player.set_language("de");
    CHECK(ink(player) / low == Approx(3.5).margin(0.2));
  }
}

}  // namespace flipbook::test
