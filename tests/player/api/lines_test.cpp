// The cast, the backlog, auto-advance and expressions, as a game meets them.
#include <cstring>

#include <fmt/core.h>

#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

struct Tavern {
  Tavern() {
    put("flipbook.json", R"({"width": 480, "height": 270, "cast": {
      "guard": {"name": "Guard", "lid": "guard", "color": "#c03020",
                "portraits": {"angry": "angry.png", "neutral": "calm.png", "sad": "unused.png"}},
      "cat": {"portraits": {"asleep": "calm.png", "angry": "angry.png"}},
      "ghost": {"portraits": {"neutral": "calm.png", "default": "gone.png"}}}})");
    put("strings/de.json", R"({"guard": "Wache", "who": "Wer?", "toll": "{gold} Gold, bitte",
                               "pay": "Zahlen"})");
    for (const char* path : {"angry.png", "calm.png", "own.png"})
      put(path, numbered_png(0, {8, 8}));
    put("hi.wav", steady_wav(1000, 16384));
    put("locales/de/hi.wav", steady_wav(3000, 8192));
  }

  void put(const std::string& path, std::string_view text) const { pack->memory.put(path, text); }
  Player another() const { return Player({.files = pack, .audio = Audio::off, .offline = true}); }
  void perform(const std::string& steps, const std::string& id = "x") {
    put("cutscenes/" + id + ".json", R"({"steps": [)" + steps + "]}");
    REQUIRE((player.play(id) && player.update(0s)));
  }
  void close_line() {
    if (!player.stage().value().awaits_advance) player.input(Action::advance);
    player.input(Action::advance);
  }
  void move_to_another_player() {
    const std::string snapshot = player.save().snapshot;
    player = another();
    REQUIRE(player.restore(snapshot));
  }
  std::string open_text() const {
    const auto stage = player.stage();
    return stage && stage->dialogue ? stage->dialogue->text : "";
  }
  // Whether the open line lasts for exactly so much more.
  bool closes_after(Time time) {
    const std::string text = open_text();
    player.update(time - Time(1));
    const bool stayed = open_text() == text;
    player.update(Time(1));
    return stayed && open_text() != text;
  }
  std::vector<Line> lines() {
    std::vector<Line> all;
    REQUIRE(player.backlog(all));
    return all;
  }
  std::string said() {
    std::string text;
    for (const Line& line : lines())
      text += fmt::format("{}:{}:{}>{} ", line.cutscene, line.speaker, line.text, line.chosen);
    return text;
  }

  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  Player player = another();
};

std::string role_of(const auto& line) {
  return fmt::format("{},{},{},{},{:x}", line.speaker, line.cast, line.mood, line.portrait,
                     line.color);
}

constexpr Time letter = Time(1s) / 45;
constexpr const char* voiced = R"({"type": "say", "text": "Hello", "voice": "hi.wav"},
                                  {"type": "choice", "text": "So?", "options": [{"text": "a"}]})";
constexpr const char* toll = R"(
  {"type": "say", "speaker": "guard", "markup": true, "lid": "toll", "text": "[b]{gold}[/b] gold",
   "voice": "hi.wav"},
  {"type": "token", "token": "SETFLAG:gold|0"},
  {"type": "choice", "skipBranch": 2, "options": [{"text": "Pay", "lid": "pay"}, {"text": "Go"}]},
  {"type": "say", "text": "Bye"})";

}  // namespace

TEST_CASE("a line takes its name, colour and portrait from the cast") {
  struct Case {
    const char *fields, *language, *role, *fault;
  };
  for (const auto& [fields, language, role, fault] : std::initializer_list<Case>{
           {R"("speaker": "guard", "mood": "angry")", "", "Guard,guard,angry,angry.png,c03020ff",
            ""},
           {R"("speaker": "guard")", "de", "Wache,guard,,calm.png,c03020ff", ""},
           {R"("speaker": "guard", "speakerLid": "who", "mood": "angry", "portrait": "own.png")",
            "de", "Wer?,guard,angry,own.png,c03020ff", ""},
           {R"("speaker": "cat")", "de", "cat,cat,,calm.png,0", ""},
           {R"("speaker": "Guard", "mood": "angry")", "de", "Guard,,angry,,0", ""},
           {R"("speaker": "guard", "mood": "angyr")", "", "Guard,guard,angyr,calm.png,c03020ff",
            "steps[0].mood"},
           {R"("speaker": "ghost")", "", "ghost,ghost,,gone.png,0",
            "cast.ghost.portraits.default"}}) {
    for (const bool from_code : {false, true}) {
      INFO(fields << (from_code ? " from code" : ""));
      Tavern game;
      game.player.set_language(language);
      const std::string step = fmt::format(R"({{"type": "say", "text": "Hi", {}}})", fields);
      if (from_code) {
        game.player.begin_cutscene("x");
        game.player.update(0s);
        game.player.run_step(step);
      } else {
        game.perform(step);
      }
      std::string roles, faults;
      while (const auto event = game.player.poll()) {
        if (event->kind == EventKind::say) roles += role_of(*event);
        faults += event->error.place;
      }
      CHECK(roles == role);
      CHECK(role_of(game.player.stage().value().dialogue.value()) == role);
      CHECK(role_of(game.lines().at(0)) == role);
      CHECK(faults == (from_code && *fault == 's' ? "step.mood" : fault));
    }
  }
}

TEST_CASE("the box shows a character's colour, and a snapshot keeps an unpolled line's role") {
  Tavern game;
  const auto has_red = [&] {
    const Picture* picture = game.player.compose(480, 270);
    for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
      const flipbook_image* image = layer->image;
      for (int i = 0; image && i < image->width * image->height; ++i) {
        if (std::memcmp(image->pixels + std::ptrdiff_t{4} * i, "\xc0\x30\x20\xff", 4) == 0)
          return true;
      }
    }
    return false;
  };
  game.perform(R"({"type": "say", "speaker": "guard", "mood": "angry", "text": "Halt"},
                  {"type": "say", "speaker": "Guard", "text": "Halt"})");
  CHECK(has_red());
  game.move_to_another_player();
  CHECK(role_of(events_of(game.player, EventKind::say).at(0)) ==
        "Guard,guard,angry,angry.png,c03020ff");
  game.close_line();
  CHECK_FALSE(has_red());
}

TEST_CASE("the backlog has each line that showed, once, in the language of the moment") {
  Tavern game;
  game.perform(R"({"type": "say", "speaker": "Ann", "text": "One"},
                  {"type": "say", "text": "Dropped"},
                  {"type": "choice", "text": "Too", "skipBranch": 1, "options": [{"text": "a"}]})",
               "first");
  game.player.input(Action::skip);
  game.player.set_flag("gold", 12.0);
  game.perform(toll);
  game.player.update(1s);
  game.close_line();
  CHECK(game.said() == "first:Ann:One> x:Guard:12 gold> ");
  game.player.update(1s);
  game.player.choose(1);
  const std::string all = "first:Ann:One> x:Guard:12 gold> x::>Pay x::Bye> ";
  CHECK(game.said() == all);

  game.player.replay(500ms);
  CHECK(game.said() == "first:Ann:One> x:Guard:12 gold> ");
  game.player.replay(3s);
  CHECK(game.said() == all);
  game.player.restore(game.player.save().snapshot);
  game.move_to_another_player();
  CHECK(game.said() == all);

  game.player.set_language("de");
  game.player.update(0s);
  CHECK(game.said() == "first:Ann:One> x:Wache:12 Gold, bitte> x::>Zahlen x::Bye> ");
  CHECK(game.lines().at(1).voice == "locales/de/hi.wav");
  game.player.replay(0s);
  CHECK(game.lines().size() == 2);

  game.close_line();
  game.player.clear_backlog();
  CHECK(game.said().empty());
  game.player.choose(2);
  CHECK(game.said() == "x::>Go x::Bye> ");
}

TEST_CASE("the backlog keeps to its limits, also from an edited snapshot") {
  Tavern game;
  game.perform(R"({"type": "label", "name": "top"},
                  {"type": "say", "markup": true, "text": "{n}"},
                  {"type": "goto", "label": "top"})");
  for (int n = 1; n <= 300; ++n) {
    game.player.set_flag("n", 1.0 * n);
    game.close_line();
  }
  CHECK(game.lines().size() == 250);
  CHECK(game.lines().front().text == "51");
  game.player.set_flag("n", std::string(30'000, 'n'));
  for (int n = 0; n < 3; ++n) game.close_line();
  CHECK(game.lines().size() == 2);

  const auto restore = [&](const std::string& lines) {
    return game.player.restore(
        R"({"flipbook": "snapshot", "version": 1, "saidInCutscene": 999, "backlog": [)" + lines +
        "]}");
  };
  std::string many = R"({"text": "[b"})";
  for (int n = 0; n < 400; ++n) many += R"(, {"text": "[b", "markup": true})";
  CHECK(restore(many));
  CHECK(game.lines().size() == 250);
  CHECK(restore(R"({"voice": "../secret.wav"})").error.place == "backlog[0]");
}

TEST_CASE("auto-advance closes a line at one exact time, whatever the steps") {
  struct Case {
    const char* fields;
    Time closes;
  };
  for (const auto& [fields, closes] : std::initializer_list<Case>{
           {R"("text": "Hello")", 5 * letter + 5 * 30ms + 200ms},
           {R"("text": "你好")", 2 * letter + 2 * 90ms + 200ms},
           {R"("text": "Hello", "voice": "hi.wav")", 1200ms},
           {R"("text": "Hello", "voice": "gone.wav")", 5 * letter + 5 * 30ms + 200ms},
           {R"("text": "A[pause=2000]", "markup": true, "voice": "hi.wav")", letter + 2200ms},
           {R"("text": "Hello", "duration": 2500)", 2500ms}}) {
    for (const Time step : {Time(7ms), Time(3s)}) {
      INFO(fields << " by " << step.count());
      Tavern game;
      game.player.set_auto_advance(true, 200ms);
      game.perform(fmt::format(R"({{"type": "say", {}}}, {{"type": "say", "text": "b"}})", fields));
      for (Time time{}; time < 3s; time += step) game.player.update(step);
      CHECK(events_of(game.player, EventKind::say).at(1).time == closes);
    }
  }
}

TEST_CASE("auto-advance leaves all but a say to the player, and a loop of lines takes time") {
  for (const char* step : {R"({"type": "choice", "options": [{"text": "a"}]})",
                           R"({"type": "dialog", "id": "a"})", R"({"type": "waitForInput"})",
                           R"({"type": "label", "name": "a"}, {"type": "say", "text": ""},
           {"type": "goto", "label": "a"})"}) {
    Tavern game;
    game.player.set_auto_advance(true, 0s);
    game.perform(step);
    game.player.update(0s, 5s);
    game.player.update(5s);
    CHECK(game.player.state().locked);
  }
  CHECK(Tavern().player.set_auto_advance(true, -1s).error.code == ErrorCode::usage);
}

TEST_CASE("auto-advance follows the voice's own clock") {
  Tavern game;
  Player& player = game.player;
  player.set_auto_advance(true, 200ms);
  game.perform(voiced);
  player.update(400ms);
  Time left = 800ms;
  SECTION("through a pause") {
    player.set_paused(true);
    player.update(5s);
    player.set_paused(false);
  }
  SECTION("in slow motion, which the delay does not take part in") {
    player.update(0s, 5s);
    player.update(650ms, 1300ms);
    left = 100ms;
  }
  SECTION("after fast-forward, which does not hurry it") {
    player.set_fast_forward(4);
    player.update(100ms);
    player.set_fast_forward(1);
    game.move_to_another_player();
    player.set_auto_advance(true, 200ms);
    left = 700ms;
  }
  SECTION("across a snapshot in the delay") {
    player.update(750ms);
    player.restore(player.save().snapshot);
    left = 50ms;
  }
  SECTION("into a language with a longer voice") {
    player.update(700ms);
    player.set_language("de");
    player.update(0s);
    left = 2100ms;
  }
  SECTION("and gives the whole delay when it is switched on late") {
    player.set_auto_advance(false);
    player.update(60s);
    player.set_auto_advance(true, 300ms);
    left = 300ms;
  }
  SECTION("in a replay, where a line closes as it did") {
    player.update(2s);
    player.set_auto_advance(false);
    player.replay(1200ms);
    CHECK(game.open_text() == "So?");
    player.replay(0s);
    player.set_auto_advance(true, 100ms);
    player.replay(1150ms);
    CHECK(game.open_text() == "So?");
    player.replay(1050ms);
    left = 50ms;
  }
  CHECK(game.closes_after(left));
}

TEST_CASE("a game reads what set makes, and evaluates expressions of its own") {
  Tavern game;
  game.player.set_flag("gold", 12.0);
  game.perform(R"({"type": "set", "flag": "gold", "to": "gold - 9.5"},
                  {"type": "set", "flag": "name", "to": "'a|' + 'b'"},
                  {"type": "set", "flag": "gold", "to": "gold / 0"})");
  std::string heard;
  while (const auto event = game.player.poll()) {
    if (event->verb == "SETFLAG") heard += event->args.at(0) + '=' + event->args.at(1) + ' ';
    heard += event->error.place;
  }
  CHECK(heard == "gold=2.5 name=a|b steps[2].to");

  const auto gives = [&](const char* expression, const FlagValue& value, bool holds) {
    const Evaluated result = game.player.evaluate(expression);
    return result && result.value == value && result.holds == holds;
  };
  CHECK(gives("gold * 2", 5.0, true));
  CHECK(gives("played('x') - 1", 0.0, false));
  CHECK(gives("name", std::string("a|b"), true));
  CHECK(gives("gold > 2 and not banned", true, true));
  for (const char* wrong : {"gold > > 1", "gold / 0"})
    CHECK(game.player.evaluate(wrong).error.message.starts_with("column "));
}
