// The story plays on without a portrait, a sound or its strings.
#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

struct Shipped {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  std::vector<Event> errors;

  Shipped() {
    pack->memory.put("face.png", numbered_png(1, {64, 64}));
    for (const char* sound : {"voice.wav", "door.wav"})
      pack->memory.put(sound, steady_wav(100, 1000));
    pack->memory.put("strings/de.json", R"({"hi": "Hallo"})");
    pack->memory.put("cutscenes/x.json", R"({"steps": [
      {"type": "say", "text": "Hello", "lid": "hi", "portrait": "face.png", "voice": "voice.wav"},
      {"type": "token", "token": "SOUND:door.wav"},
      {"type": "choice", "portrait": "face.png", "voice": "voice.wav", "options": [{"text": "Go"}]},
      {"type": "token", "token": "SETFLAG:done"}]})");
    pack->scene("s", R"("duration": 1000, "tracks": [
      {"kind": "audio", "src": "voice.wav"}, {"kind": "text", "text": "Hello", "lid": "hi"},
      {"kind": "cue", "cues": [{"t": 100, "token": "SOUND:door.wav"}, {"t": 500, "token": "SETFLAG:done"}]}])");
  }

  Player player(const std::string& language = "de") const {
    return Player({.files = pack, .language = language, .audio = Audio::pull, .offline = true});
  }

  // Missing, not what it should be, or cut short.
  void spoil(const std::string& file) const {
    const int how = GENERATE(0, 1, 2);
    if (how == 0) pack->memory.remove(file);
    if (how == 1) pack->memory.put(file, R"({"hi": 1, "ho": 2})");
    if (how == 2) pack->memory.put(file, numbered_png(1, {64, 64}).substr(0, 60));
  }

  // Hears all that has happened, and gives how it ended.
  EndReason hear(Player& game) {
    EndReason reason = EndReason::none;
    while (const auto event = game.poll()) {
      if (event->kind == EventKind::error) errors.push_back(*event);
      if (event->kind == EventKind::end) reason = event->reason;
      CHECK_FALSE(event->skipped);
    }
    return reason;
  }

  std::string first_line(const std::string& language) {
    Player game = player(language);
    game.play("x");
    game.update(0s);
    hear(game);
    return game.stage()->dialogue->text;
  }
};

std::vector<float> left_edges(Player& game) {
  const Picture* picture = game.compose(1920, 1080);
  std::vector<float> edges;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count))
    edges.push_back(layer->corners[0].x);
  return edges;
}

}  // namespace

TEST_CASE_METHOD(Shipped,
                 "a cutscene plays normally after one error for a file that it can do without") {
  const std::string file = GENERATE("face.png", "voice.wav", "door.wav", "strings/de.json");
  spoil(file);
  Player game = player();
  game.play("x");
  game.update(1s);
  CHECK(game.stage()->dialogue->text == (file == "strings/de.json" ? "Hello" : "Hallo"));
  game.input(Action::advance);
  hear(game);

  Player later = player();
  REQUIRE(later.restore(game.save().snapshot));
  REQUIRE(later.choose(1));
  CHECK(hear(later) == EndReason::finished);
  CHECK(later.flag("done"));
  REQUIRE(errors.size() == 1);
  CHECK_THAT(errors[0].error.text, has_text(file));
}

TEST_CASE_METHOD(Shipped,
                 "a scene plays normally after one error for a file that it can do without") {
  const std::string file = GENERATE("voice.wav", "door.wav", "strings/de.json");
  spoil(file);
  Player game = player();
  game.play("s");
  game.update(400ms);
  CHECK(game.state().time == 400ms);
  CHECK_FALSE(game.flag("done"));
  game.update(1s);
  CHECK(hear(game) == EndReason::finished);
  REQUIRE(errors.size() == 1);
  CHECK_THAT(errors[0].error.text, has_text(file));
}

TEST_CASE_METHOD(Shipped, "the box keeps no room for a portrait that cannot be shown") {
  spoil("face.png");
  Player game = player(), plain = player();
  game.play("x");
  plain.play_json("cutscene:plain", R"({"steps": [{"type": "say", "text": "Hallo"}]})");
  for (Player* each : {&game, &plain}) each->update(1s);
  CHECK(left_edges(game) == left_edges(plain));
}

TEST_CASE_METHOD(Shipped, "a step from code plays without its portrait") {
  spoil("face.png");
  Player game = player();
  game.begin_cutscene("code");
  game.update(0s);
  REQUIRE(game.run_step(R"({"type": "say", "text": "Hi", "portrait": "face.png"})"));
  hear(game);
  CHECK(game.stage()->dialogue->text == "Hi");
  CHECK(errors.size() == 1);
}

TEST_CASE_METHOD(Shipped, "a sound that has gone since the game was saved is one error") {
  Player game = player(), later = player();
  game.fire("MUSIC:door.wav");
  game.play("x");
  game.update(0s);
  hear(game);
  pack->memory.remove(GENERATE("voice.wav", "face.png"));
  REQUIRE(later.restore(game.save().snapshot));
  hear(later);
  CHECK(later.stage()->dialogue);
  CHECK(errors.size() == 1);
}

TEST_CASE_METHOD(Shipped, "in the project's own language the authored text wins over its copy") {
  pack->memory.put("strings/en.json", R"({"hi": "Helo", "only": "Only here"})");
  pack->memory.put("strings/en-AU.json", R"({"hi": "G'day"})");
  for (const char* language : {"", "en", "en_US.UTF-8", "C"})
    CHECK(first_line(language) == "Hello");
  CHECK(first_line("en_AU.UTF-8") == "G'day");
  CHECK(first_line("de_AT@euro") == "Hallo");
  pack->memory.put("cutscenes/x.json", R"({"steps": [{"type": "say", "lid": "only"}]})");
  CHECK(first_line("") == "Only here");
  CHECK(errors.empty());
}

TEST_CASE_METHOD(Shipped, "no strings file is needed where there is nothing to translate") {
  pack->memory.put("flipbook.json", R"({"language": "en-US"})");
  CHECK(first_line("en-GB") == "Hello");
  pack->memory.put("cutscenes/x.json", R"({"steps": [{"type": "say", "text": "Hm."}]})");
  CHECK(first_line("fr") == "Hm.");
  CHECK(errors.empty());
}
