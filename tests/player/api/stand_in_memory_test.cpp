// A cutscene's stand-ins and portraits keep to the budget as a scene's clips do.
#include <atomic>

#include <fmt/core.h>

#include "tests/player/api/game.hpp"

namespace flipbook::test {
namespace {

constexpr int lines = 40;

// Each line has a portrait of its own, numbered from 1000. Six actors wear one clip, out of step.
std::shared_ptr<Pack> crowded_cutscene() {
  auto pack = std::make_shared<Pack>();
  pack->clip("idle", 100);
  pack->clip("wave", 30);
  pack->memory.put("yard.png", numbered_png(500, clip_size));
  std::string actors, steps;
  for (int i = 0; i < 6; ++i) {
    actors += fmt::format(
        R"({}"a{}": {{"at": [9, {}], "clips": {{"idle": "idle", "wave": "wave", "rest": "idle"}}}})",
        i > 0 ? "," : "", i, i);
  }
  for (int i = 0; i < lines; ++i) {
    pack->memory.put(fmt::format("face{}.png", i), numbered_png(1000 + i, clip_size));
    steps += fmt::format(R"({{"type": "say", "text": "Hi", "portrait": "face{}.png"}},
                            {{"type": "animate", "actor": "a{}", "animation": "{}"}},)",
                         i, i % 6,
                         i % 7 == 6   ? "wave"
                         : i % 12 < 6 ? "rest"
                                      : "idle");
  }
  pack->memory.put("cutscenes/x.json",
                   fmt::format(R"({{"backdrop": "yard.png", "actors": {{{}}}, "steps": [{}
                                    {{"type": "end"}}]}})",
                               actors, steps));
  return pack;
}

Player player_of(std::shared_ptr<Pack> pack, int budget_frames, int threads, bool offline) {
  return Player({.files = std::move(pack),
                 .memory_budget = budget_frames * clip_frame_bytes,
                 .threads = threads,
                 .audio = Audio::off,
                 .offline = offline,
                 .stand_ins = true});
}

std::vector<int> pictures_of(Player& player) {
  const Picture* picture = player.compose(1920, 1080);
  std::vector<int> numbers;
  for (const flipbook_layer* layer : std::span(picture->layers, picture->layer_count)) {
    if (layer->image && core::Size{layer->image->width, layer->image->height} == clip_size)
      numbers.push_back(frame_number(layer->image->pixels));
  }
  return numbers;
}

}  // namespace

TEST_CASE("stand-ins and portraits stream past the budget and look the same") {
  const auto pack = crowded_cutscene();
  Player held = player_of(pack, 1000, 2, true);
  Player streamed = player_of(pack, 40, GENERATE(-1, 2), GENERATE(true, false));
  for (Player* player : {&held, &streamed}) {
    player->play("x");
    wait_until_loaded(*player);
  }
  CHECK(pictures_of(streamed) == std::vector{500, 0, 0, 0, 0, 0, 0, 1000});
  for (int line = 0; line < lines; ++line) {
    for (Player* player : {&held, &streamed}) player->update(700ms);
    const std::vector<int> wanted = pictures_of(held);
    REQUIRE(wanted.back() == 1000 + line);
    REQUIRE(eventually([&] { return streamed.update(0s) && pictures_of(streamed) == wanted; }));
    for (Player* player : {&held, &streamed}) player->input(Action::advance);
  }
  CHECK(events_of(streamed, EventKind::error).empty());
  CHECK(held.state().peak_frame_bytes == (100 + 30 + 1 + lines) * clip_frame_bytes);
  CHECK(streamed.state().peak_frame_bytes <= 40 * clip_frame_bytes);
}

TEST_CASE("portraits that have been shown are freed while a slow file holds up loading") {
  const auto pack = crowded_cutscene();
  pack->scene("next", R"("duration": 100, "tracks": [])");
  std::atomic<bool> stalled = true;
  pack->memory.before_read = [&](const std::string& path) {
    if (path == "scenes/next.json") eventually([&] { return !stalled; });
  };
  Player player = player_of(pack, 40, 2, false);
  player.play("x");
  wait_until_loaded(player);
  player.play("next");
  for (int line = 0; line < lines - 1; ++line, player.input(Action::advance)) {
    REQUIRE(eventually([&] {
      return player.update(700ms) && std::ranges::count(pictures_of(player), 1000 + line) == 1;
    }));
  }
  stalled = false;
  CHECK(player.state().peak_frame_bytes <= 40 * clip_frame_bytes);
}

TEST_CASE("a streamed portrait is there when its line opens after a jump or from code") {
  const auto pack = crowded_cutscene();
  const auto say = [](int face) {
    return fmt::format(R"({{"type": "say", "text": "Hi", "portrait": "face{}.png"}})", face);
  };
  Player player = player_of(pack, 6, -1, false);
  SECTION("after a jump") {
    const std::string jump = GENERATE(
        R"({"type": "goto", "label": "on"})", R"({"type": "if", "flag": "x", "else": "on"})",
        R"({"type": "if", "flag": "x", "equals": false, "goto": "on", "else": "a"})",
        R"({"type": "choice", "options": [{"text": "1"}, {"text": "2", "goto": "a"},
            {"text": "3", "goto": "b"}, {"text": "4", "goto": "on"}]})");
    CAPTURE(jump);
    std::string skipped;
    for (int face = 1; face < 20; ++face) {
      skipped += say(face) + ",";
      if (face == 5 || face == 9)
        skipped += fmt::format(R"({{"type": "label", "name": "{}"}},)", face == 5 ? "a" : "b");
    }
    pack->memory.put(
        "cutscenes/x.json",
        fmt::format(R"({{"steps": [{}, {}, {} {{"type": "label", "name": "on"}}, {}]}})", say(0),
                    jump, skipped, say(20)));
    player.play("x");
    wait_until_loaded(player);
    const auto read_and_close = [&] {
      for (int turn = 0; turn < 20; ++turn) player.update(100ms);
      player.input(Action::advance);
    };
    read_and_close();
    if (jump.find("choice") != std::string::npos) {
      for (int move = 0; move < 3; ++move) player.input(Action::down);
      read_and_close();
    }
    CHECK(pictures_of(player) == std::vector{1020});
  }
  SECTION("from code") {
    player.begin_cutscene("code");
    wait_until_loaded(player);
    for (int line = 0; line < 30; ++line, player.input(Action::advance)) {
      REQUIRE(player.run_step(say(line % 20)));
      CHECK(pictures_of(player) == std::vector{1000 + line % 20});
      player.update(700ms);
    }
  }
  CHECK(player.state().peak_frame_bytes <= 6 * clip_frame_bytes);
}

TEST_CASE("a streamed portrait that is damaged is one error and the line goes without it") {
  const auto pack = crowded_cutscene();
  pack->memory.put("face5.png", numbered_png(0, clip_size).substr(0, 60));
  Player player = player_of(pack, 40, -1, true);
  player.play("x");
  for (int line = 0; line < 8; ++line, player.input(Action::advance)) {
    player.update(700ms);
    CHECK((pictures_of(player).back() == 1000 + line) == (line != 5));
  }
  const auto errors = events_of(player, EventKind::error);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].error.file == "face5.png");
}

}  // namespace flipbook::test
