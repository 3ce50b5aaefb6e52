// Markup, placeholders and timed lines, in scenes and in dialogue.
#include "player/text/layout.hpp"
#include "player/timeline/evaluate.hpp"
#include "tests/player/cutscene/reading.hpp"

namespace flipbook::test {
namespace {

// A file comes one round trip after it is first asked for.
struct FarFiles final : FileSource {
  explicit FarFiles(std::shared_ptr<MemoryFiles> all) : files(std::move(all)) {}

  Result<std::uint64_t> size(const std::string& path) const override { return files->size(path); }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    return files->read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return files->list(folder);
  }
  bool has_arrived(const std::string& path, FilePart /*part*/) const override {
    return path.empty() || asked_in.try_emplace(path, trip).first->second < trip;
  }

  std::shared_ptr<MemoryFiles> files;
  mutable std::map<std::string, int> asked_in;
  int trip = 0;
};

}  // namespace

TEST_CASE_METHOD(Reading, "a placeholder takes the nearest value, and else a flag as it is now") {
  scene("card", R"("duration": 5000, "tracks": [
    {"kind": "text", "markup": true, "text": "[b]{name}[/b] {rank} {gold}"},
    {"kind": "text", "text": "[b]{name} {gold} {{name}}"}])");
  scene("row", R"("tracks": [{"kind": "scene", "scene": "card", "values": {"name": "[i]{rank}"}},
    {"kind": "scene", "scene": "card"}])");
  show(R"({"kind": "scene", "scene": "row", "values": {"name": "Bo", "rank": 3.0}},
    {"kind": "cue", "cues": [{"t": 100, "token": "SETFLAG:gold|7"}]})");
  engine.set_flag("rank", "outranked");
  CHECK(words() ==
        "([i]{rank}) 3 {gold}|[b][i]{rank} {gold} {{name}}|(Bo) 3 {gold}|[b]Bo {gold} {{name}}");
  run(100ms);
  CHECK(words() == "([i]{rank}) 3 7|[b][i]{rank} {gold} {{name}}|(Bo) 3 7|[b]Bo {gold} {{name}}");
}

TEST_CASE_METHOD(Reading, "a flag shows as people write it") {
  const auto [value, shown] = GENERATE(table<FlagValue, std::string>({{3.0, "3"},
                                                                      {-2.5, "-2.5"},
                                                                      {0.1 + 0.2, "0.3"},
                                                                      {-1e-9, "0"},
                                                                      {1.05, "1.05"},
                                                                      {2e15, "2000000000000000"},
                                                                      {false, "false"}}));
  show(R"({"kind": "text", "markup": true, "text": "{n}"})");
  engine.set_flag("n", value);
  CHECK(words() == shown);
}

TEST_CASE_METHOD(Reading, "a value is translated, and keeps to its place in the other direction") {
  files->put("strings/he.json", R"({"who": "דן"})");
  scene("card", R"("duration": 5000, "tracks": [{"kind": "text", "text": "{name}: 12 pts"},
    {"kind": "text", "text": "{name}"}])");
  show(R"({"kind": "scene", "scene": "card", "values": {"name": {"text": "Dan", "lid": "who"}}})");
  CHECK(words() == "Dan: 12 pts|Dan");
  speak("he");
  const std::vector<TextItem> shown = items();
  REQUIRE(shown.size() == 2);
  CHECK(shown[1].text == "דן");
  CHECK(shown[1].language == "he");
  const auto lay_out = [&](std::string_view text) {
    return lay_out_text(text, shown[0].language, *shown[0].style, FontSet(), {1920, 1080});
  };
  const TextLayout layout = lay_out(shown[0].text);
  CHECK(layout.missing.empty());
  CHECK(layout.size.x == Approx(lay_out("דן").size.x + lay_out(": 12 pts").size.x).margin(0.5));
  // Left to itself, the number would join the name, and come first.
  CHECK(layout.lines.at(0).glyphs.at(0).byte < shown[0].text.find(':'));
}

TEST_CASE_METHOD(Reading, "lines follow one another, and stack where they overlap") {
  show(R"({"kind": "text", "markup": true, "in": 100, "out": 4000, "lines": [
    {"in": 0, "text": "a"}, {"in": 3000, "text": "e"}, {"in": 500, "out": 1000, "text": "b"},
    {"in": 1000, "out": 2000, "text": "c"}, {"in": 1500, "out": 2500, "text": "[b]d[/b]"}]})");
  const std::pair<Time, const char*> expected[]{
      {99ms, ""},         {100ms, "a"},    {500ms - Time(1), "a"}, {500ms, "b"},  {1000ms, "c"},
      {1500ms, "c\n(d)"}, {2500ms, "(d)"}, {2501ms, ""},           {4000ms, "e"}, {4001ms, ""}};
  for (const auto& [time, shown] : expected) CHECK(words_at(time) == shown);
}

TEST_CASE_METHOD(Reading, "each line has the track's transitions, in a stack too") {
  show(R"({"kind": "text", "reveal": 0.5,
    "transitionIn": {"type": "fade", "duration": 400, "ease": "linear"},
    "transitionOut": {"type": "fade", "duration": 200, "ease": "linear"},
    "lines": [{"in": 0, "out": 1250, "text": "one"}, {"in": 1000, "text": "two"}]})");
  seek(1100ms);
  const std::vector<TextItem> shown = items();
  REQUIRE(shown.size() == 2);
  CHECK(shown[0].text.substr(shown[0].concealed, shown[0].revealed) == "one");
  CHECK(shown[0].look.coming.shown == 1);
  CHECK(shown[0].look.going.shown == Approx(0.75));
  CHECK(shown[1].text.substr(shown[1].concealed) == "two");
  CHECK(shown[1].look.coming.shown == Approx(0.25));
  CHECK(shown[1].reveal == 0.5);
}

TEST_CASE_METHOD(Reading, "captions take markup, and the game is told their plain words") {
  put_numbered_clip([&](auto& path, auto text) { files->put(path, text); }, "d", 5, {4, 4},
                    R"("fps": 1, "captions": {"en": [{"in": 0, "out": 900, "text": "[i]{n}[/i]!"},
                       {"in": 0, "out": 900, "text": "[door slams]"}]})");
  show(R"({"id": "v", "clip": "d"}, {"kind": "text", "captions": "v", "markup": true})");
  engine.set_flag("n", "Al");
  CHECK(words() == "(Al)!\n[door slams]");
  CHECK(captions_at(*director().shown_timeline(), {}, &director().flags) == "Al!\n[door slams]");
  CHECK(first_error() == "");
}

TEST_CASE_METHOD(Reading, "what is wrong with a translation's markup does not stop the scene") {
  const auto [string, shown, warning] = GENERATE(table<std::string, std::string, std::string>({
      {"[b]Hallo {n}", "[b]Hallo Al", "tracks[0].lid: the text in de shows as typed: [b] is never"},
      {"[img=no.png]", "[img=no.png]", "no.png"},
      {"[font=no.ttf]x[/font]", "(x)", "no.ttf"},
      {"[font=a.png]x[/font]", "(x)", "a.png"},
  }));
  files->put("strings/de.json", R"({"hi": ")" + string + R"("})");
  engine.set_language("de");
  engine.set_flag("n", "Al");
  show(R"({"kind": "text", "markup": true, "text": "Hello", "lid": "hi"})");
  CHECK(words() == shown);
  CHECK(first_error() == "");
  CHECK_THAT(describe(event(EventKind::warning).error), has_text(warning));
}

TEST_CASE_METHOD(Reading, "bad markup in an authored text is an error, and shows as typed") {
  show(R"({"kind": "text", "markup": true, "lines": [{"in": 0, "text": "[b]a"}]})");
  CHECK(first_error() ==
        "scenes/s.json: tracks[0].lines[0].text: [b] is never closed; end it with [/b]");
  CHECK(words() == "[b]a");
}

TEST_CASE_METHOD(Reading, "an icon has its pixels under any policy, in the closing picture too") {
  scene("card", R"("duration": 100, "tracks": [{"kind": "text", "markup": true,
    "text": "[img=a.png]"}])");
  scene("s", R"("tracks": [{"kind": "scene", "scene": "card"}])");
  files->put("cutscenes/x.json",
             R"({"steps": [{"type": "say", "markup": true, "text": "[img=a.png]"}]})");
  const auto policy = GENERATE(FramePolicy::preload, FramePolicy::stream, FramePolicy::on_demand);
  const auto budget = GENERATE(std::uint64_t{1}, mebibyte);
  Engine player({files, {.memory_budget = budget, .frames = policy, .offline = true}, 1});
  REQUIRE(player.play({*player.find(GENERATE("s", "x"))}));
  for (const Time step : {50ms, 500ms}) {
    REQUIRE_OK(player.update(step, step));
    player.picture({192, 108});
    int icons = 0;
    for (const DrawItem& item : player.last_draw_list().items) {
      const auto* text = std::get_if<TextItem>(&item);
      if (!text || text->runs.empty()) continue;
      CHECK(text->runs[0].icon_size == Size{6, 4});
      const SpriteItem icon{.sequence = text->runs[0].icon.value_or(9), .viewer = text->viewer};
      std::uint64_t late = 0;
      icons += player.owner_of(icon).frames->frame(icon, late) ? 1 : 0;
    }
    CHECK(icons == 1);
  }
}

TEST_CASE_METHOD(Reading, "a pause holds the typewriter, until advance shows the whole line") {
  perform(R"({"type": "say", "markup": true,
              "text": "[b]é[/b][img=a.png][pause=300]cd[pause=100]"})");
  CHECK(event(EventKind::say).text == "écd");
  run(3 * time_per_character + 300ms - Time(1));
  CHECK(revealed() == "é");
  CHECK(items().at(0).revealed == std::string_view("é\ufffc").size());
  SECTION("by itself") {
    run(Time(1));
    CHECK(revealed() == "éc");
    run(time_per_character + 100ms - Time(1));
    CHECK_FALSE(runner().awaits_advance());
    run(Time(1));
  }
  SECTION("at once") {
    advance();
  }
  CHECK(revealed() == "écd");
  CHECK(runner().awaits_advance());
}

TEST_CASE_METHOD(Reading, "a line keeps the flags that it opened with") {
  files->put("strings/de.json", R"({"ask": "{who} hat {late} {more}"})");
  engine.set_flag("who", "דן");
  perform(R"({"type": "choice", "markup": true, "lid": "ask", "text": "[b]{who}[/b] has {late}",
              "options": [{"text": "[i]Ask[/i] {who}"}]})");
  engine.set_flag("who", "Bo");
  engine.set_flag("late", 1.0);
  engine.set_flag("more", 2.0);
  advance();
  CHECK(event(EventKind::choice).text == "דן has {late}");
  CHECK(event(EventKind::choice).options == std::vector<std::string>{"Ask דן"});
  const std::string drawn = "(\u2068דן\u2069) has {late}|1|(Ask) \u2068דן\u2069";
  CHECK(words().starts_with(drawn));
  SECTION("through a snapshot") {
    Playhouse later(files);
    REQUIRE_OK(later.engine.restore(*engine.save()));
    later.run(0ms);
    CHECK(later.runner().dialogue()->speech->plain_text == "דן has {late}");
  }
  SECTION("through a change of language") {
    speak("de");
    CHECK(runner().dialogue()->speech->plain_text == "דן hat {late} 2");
  }
  SECTION("into the answer") {
    REQUIRE_OK(choose(1));
    CHECK(event(EventKind::chosen).text == "Ask דן");
  }
}

TEST_CASE_METHOD(Reading, "a line has its own font, over a scene and from code") {
  const std::string line =
      R"({"type": "say", "markup": true, "text": "[font=f.ttf]x[/font][img=a.png]"})";
  SECTION("over a scene") {
    scene("s", R"("duration": 5000, "tracks": [])");
    perform(R"({"type": "playScene", "scene": "s", "parallel": true}, )" + line);
    REQUIRE(engine.shown_scene());
    engine.draw_list();
    CHECK(engine.shown_scene()->fonts->own().contains("f.ttf"));
  }
  SECTION("from code") {
    write("");
    REQUIRE(engine.play({.target = *engine.find("x"), .open_ended = true}));
    run(0ms);
    REQUIRE_OK(engine.run_step(line));
    CHECK(engine.owner_of({.viewer = script_viewer}).fonts->own().contains("f.ttf"));
  }
  CHECK(words() == "(x)(\ufffc)");
  CHECK(first_error() == "");
}

TEST_CASE_METHOD(Reading, "over a network, a translation's font and icon are asked for together") {
  const std::string words = R"("markup": true, "text": "Hi", "lid": "hi")";
  const std::string line = R"({"type": "say", )" + words + "}";
  const std::string way = GENERATE("s", "x", "code");
  files->put("strings/de.json", R"({"hi": "[font=f.ttf]x[/font][img=a.png]"})");
  scene("s", R"("duration": 100, "tracks": [{"kind": "text", )" + words + "}]");
  write(line);
  files->put("cutscenes/code.json", R"({"steps": []})");
  const auto server = std::make_shared<FarFiles>(files);
  const auto remote = std::make_shared<RemoteFiles>(server);
  Engine player({.files = remote, .load = {.language = "de"}, .threads = -1, .remote = remote});
  const Target target = way == "s" ? Target{Target::Kind::scene, scene_file(way)}
                                   : Target{Target::Kind::cutscene, cutscene_file(way)};
  REQUIRE(player.play({.target = target, .open_ended = way == "code"}));
  const auto shows_text = [&] {
    if (way == "code") std::ignore = player.run_step(line);  // refused until its files are here
    return std::ranges::any_of(player.draw_list().items, [](const DrawItem& item) {
      return std::holds_alternative<TextItem>(item) && std::get<TextItem>(item).runs.size() == 2;
    });
  };
  for (; server->trip < 20 && !shows_text(); ++server->trip) {
    for (int i = 0; i < 20; ++i) REQUIRE_OK(player.update({}, {}));
  }
  REQUIRE(server->trip < 20);
  CHECK(server->asked_in.at("f.ttf") == server->asked_in.at("a.png"));
  CHECK(player.owner_of({.viewer = way == "s" ? 0 : script_viewer}).fonts->own().contains("f.ttf"));
}

TEST_CASE_METHOD(Reading, "over a network, a call waits for its callees and their files") {
  const std::string call = R"({"type": "call", "cutscene": "y"})";
  const bool from_code = GENERATE(false, true);
  write(from_code ? "" : call);
  files->put("cutscenes/y.json", R"({"steps": [{"type": "call", "cutscene": "z"}]})");
  files->put("cutscenes/z.json",
             R"({"steps": [{"type": "say", "text": "Hi", "portrait": "a.png"}]})");
  const auto server = std::make_shared<FarFiles>(files);
  const auto remote = std::make_shared<RemoteFiles>(server);
  Engine player({.files = remote, .threads = -1, .remote = remote});
  REQUIRE(player.play({{Target::Kind::cutscene, "cutscenes/x.json"}, {}, {}, from_code}));
  std::string kinds;
  for (; server->trip < 20 && !kinds.ends_with("say "); ++server->trip) {
    if (from_code) std::ignore = player.run_step(call);
    for (int i = 0; i < 20; ++i) REQUIRE_OK(player.update({}, {}));
    while (const auto event = player.poll()) kinds += fmt::format("{} ", name_of(event->kind));
  }
  CHECK(kinds == (from_code ? "lock start ready say " : "lock start say "));
  CHECK(server->asked_in.contains("a.png"));
}

TEST_CASE_METHOD(Reading, "the dialogue box grows for large letters") {
  const auto height_for = [&](const std::string& text) {
    stop();
    perform(R"({"type": "say", "markup": true, "text": ")" + text + R"("})");
    const auto& drawn = engine.draw_list().items;
    const auto is_panel = [](const DrawItem& item) { return std::get_if<PanelItem>(&item); };
    return std::get<PanelItem>(*std::ranges::find_if(drawn, is_panel)).size.y;
  };
  const double padding = 2 * 36;
  CHECK(height_for("[size=200]A[/size]") == Approx(200 * 1.35 + padding).margin(10));
  CHECK(height_for("[size=4000]A[/size]") > height_for("A"));
}

}  // namespace flipbook::test
