// Preloading, streaming and the budget.
#include <atomic>
#include <thread>

#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

// Counts the reads of frames, and can hold them up like a stalled disk.
struct Disk {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  std::atomic<bool> stalled = false;
  std::atomic<int> frame_reads = 0;
  std::atomic<int> reads_by_game = 0;

  Disk() {
    pack->memory.before_read = [this, game = std::this_thread::get_id()](const std::string& path) {
      reads_by_game += std::this_thread::get_id() == game ? 1 : 0;
      if (!path.ends_with(".png")) return;
      ++frame_reads;
      eventually([&] { return !stalled; });
    };
  }

  Player player(std::uint64_t budget_frames = 0, bool offline = false) const {
    return Player({.files = pack,
                   .memory_budget = budget_frames * clip_frame_bytes,
                   .threads = 2,
                   .audio = Audio::off,
                   .offline = offline});
  }
};

void wait_for_frames(Player& player, const std::vector<int>& numbers) {
  REQUIRE(eventually([&] { return player.update(0s) && frames_shown(player) == numbers; }));
}

}  // namespace

TEST_CASE_METHOD(Disk, "a preload runs off the game's thread while the clock stands still") {
  pack->clip("c", 20);
  stalled = true;
  Player game = player();
  game.play("c");
  game.update(5s);
  CHECK(game.state().phase == Phase::loading);
  CHECK(game.state().load_progress == 0);
  stalled = false;
  REQUIRE(eventually([&] { return game.update(5s) && game.state().phase == Phase::playing; }));
  CHECK(game.state().load_progress == 1);
  CHECK(frame_reads == 20);
  for (int frame = 0; frame < 20; ++frame, game.update(100ms))
    CHECK(frames_shown(game) == std::vector{frame});
  CHECK(frame_reads == 20);
  CHECK(reads_by_game == 0);
  // Only the closing picture is kept.
  CHECK(eventually([&] { return game.state().frame_bytes == clip_frame_bytes; }));
  CHECK(frames_shown(game) == std::vector{19});
}

TEST_CASE_METHOD(Disk, "tracks and chained scenes share their frames") {
  pack->clip("c", 20);
  pack->scene(
      "a", R"("onEnd": ["PLAYSCENE:b"], "tracks": [{"clip": "c"}, {"clip": "c", "offset": 500}])");
  pack->scene("b", R"("tracks": [{"clip": "c", "offset": 1000}])");
  Player game = player(0, /*offline=*/true);
  game.play("a");
  game.update(2250ms);
  CHECK(frames_shown(game) == std::vector{12});
  game.stop();
  game.play("a");
  game.update(0ms);
  CHECK(frames_shown(game) == std::vector{0, 5});
  CHECK(frame_reads == 20);
  CHECK(game.state().peak_frame_bytes == 20 * clip_frame_bytes);
}

TEST_CASE_METHOD(Disk, "over the budget the largest clip streams and the rest stay whole") {
  pack->clip("small", 10);
  pack->clip("large", 200);
  pack->scene("a", R"("tracks": [{"clip": "small", "loop": true}, {"clip": "large"}])");
  Player game = player(80, /*offline=*/true);
  game.play("a");
  game.update(0s);
  for (int frame = 0; frame < 200; ++frame, game.update(100ms))
    REQUIRE(frames_shown(game) == std::vector{frame % 10, frame});
  CHECK(game.state().peak_frame_bytes <= 80 * clip_frame_bytes);
  CHECK(frame_reads == 210);
}

TEST_CASE_METHOD(
    Disk,
    "streamed and preloaded pictures are identical under random seeks and reversals and loops") {
  pack->clip("c", 40);
  pack->scene(
      "a",
      R"("duration": 9000, "endMode": "hold", "loopFrom": 6000, "tracks": [{"clip": "c", "loop": "pingpong", "speed": 1.3},
    {"clip": "c", "loop": true, "speed": -2, "in": 1000, "out": 7000}, {"clip": "c", "in": 6500}])");
  Player held = player(0, true), streamed = player(1, true), live = player(1);
  std::mt19937 dice(7);
  for (int turn = 0; turn < 300; ++turn) {
    const auto choice = held.busy() ? dice() % 12 : 0;
    const auto time = dice() % 9000 * 1ms;
    for (Player* game : {&held, &streamed, &live}) {
      if (choice == 0) {
        game->stop();
        game->play("a", {.rewind_speed = turn % 2 * 3.0});
        wait_until_loaded(*game);
      }
      choice == 1 ? game->seek(time) : game->update(time / (choice == 2 ? 1 : 40));
    }
    INFO("turn " << turn);
    REQUIRE(frames_shown(streamed) == frames_shown(held));
    wait_for_frames(live, frames_shown(held));
  }
  CHECK(streamed.state().late_frames == 0);
  CHECK(streamed.state().peak_frame_bytes < 20 * clip_frame_bytes);
}

TEST_CASE_METHOD(Disk, "a stream looks ahead across a seam and backwards and into the next scene") {
  pack->clip("c", 100, /*stream=*/true);
  pack->clip("next", 100, /*stream=*/true);
  pack->scene("loop", R"("duration": 60000, "tracks": [{"clip": "c", "loop": true}])");
  pack->scene("chain",
              R"("duration": 100, "onEnd": ["PLAYSCENE:then"], "tracks": [{"clip": "c"}])");
  pack->scene("then", R"("tracks": [{"clip": "next", "offset": 5000}])");
  const auto [scene, how, reads, coming] =
      GENERATE(table<std::string, PlayOptions, int, std::vector<int>>({
          {"loop", {.from = 9800ms}, 64, {99, 0, 1}},
          {"loop", {.rewind_speed = 1, .from = 10150ms}, 64, {0, 99, 98}},
          {"chain", {}, 2 + 4, {50, 51, 52}},
      }));
  Player game = player();
  game.play(scene, how);
  wait_until_loaded(game);
  REQUIRE(eventually([&, total = reads] { return game.update(0s) && frame_reads == total; }));
  std::this_thread::sleep_for(100ms);  // for the last of them to be decoded
  stalled = true;
  for (const int frame : coming) {
    game.update(100ms);
    wait_for_frames(game, {frame});
  }
  stalled = false;
}

TEST_CASE_METHOD(Disk, "a slow source makes frames late but never blocks or loses a cue") {
  pack->clip("c", 100, /*stream=*/true);
  pack->scene(
      "a",
      R"("tracks": [{"clip": "c"}, {"kind": "cue", "cues": [{"t": 2000, "token": "A"}, {"t": 8000, "token": "B"}]}])");
  Player game = player(4);
  game.play("a");
  wait_until_loaded(game);
  reads_by_game = 0;
  stalled = true;
  int before = 0;
  for (int frame = 1; frame < 90; ++frame) {
    game.update(100ms);
    const int shown = frames_shown(game).at(0);
    CHECK((shown >= before && shown <= std::min(frame, 3)));
    before = shown;
  }
  CHECK(game.state().late_frames >= 86);
  CHECK(events_of(game, EventKind::token).size() == 2);
  stalled = false;
  wait_for_frames(game, {89});
  CHECK(reads_by_game == 0);
}

TEST_CASE_METHOD(Disk,
                 "a frame that goes bad while streaming is one error and the scene ends properly") {
  pack->clip("c", 20, /*stream=*/true);
  pack->scene("a", R"("duration": 5000, "tracks": [{"clip": "c", "loop": true}])");
  Player game = player(4, /*offline=*/true);
  game.play("a");
  game.update(0s);
  pack->memory.put("clips/c/000010.png", "not a picture");
  for (int frame = 0; frame < 50; ++frame, game.update(100ms)) {
    REQUIRE(frames_shown(game) == std::vector{frame % 20 == 10 ? 9 : frame % 20});
  }
  std::string story;
  while (const auto event = game.poll()) {
    if (event->kind == EventKind::error) story += event->error.file + " ";
    if (event->reason == EndReason::finished) story += "finished";
  }
  CHECK(story == "clips/c/000010.png finished");
}

TEST_CASE_METHOD(Disk, "a damaged or wrongly sized frame fails a preload by name") {
  pack->clip("c", 9);
  pack->memory.put("clips/c/000004.png",
                   GENERATE(numbered_png(4, {3, 3}), numbered_png(4, clip_size).substr(0, 60)));
  Player game = player();
  game.play("c");
  wait_until_loaded(game);
  CHECK_FALSE(game.busy());
  CHECK(events_of(game, EventKind::error).at(0).error.file == "clips/c/000004.png");
}

TEST_CASE_METHOD(Disk, "a skip during loading ends the scene without decoding all of it") {
  pack->clip("c", 50);
  stalled = true;
  Player game = player();
  game.play("c");
  game.input(Action::skip);
  wait_until_loaded(game);
  CHECK(events_of(game, EventKind::end).at(0).reason == EndReason::skipped);
  stalled = false;
  wait_for_frames(game, {49});
  CHECK(frame_reads <= 3);
}

TEST_CASE_METHOD(Disk, "cancelling or destroying at any moment is clean") {
  pack->clip("held", 60);
  pack->clip("streamed", 60, /*stream=*/true);
  pack->memory.put("a.wav", steady_wav(50, 100));
  pack->scene(
      "a",
      R"("onEnd": ["PLAYSCENE:a"], "tracks": [{"clip": "held"}, {"clip": "streamed"}, {"kind": "audio", "src": "a.wav"}])");
  std::mt19937 dice(3);
  for (int round = 0; round < 150; ++round) {
    Player game({.files = pack, .threads = 3, .audio = Audio::pull});
    game.play("a");
    for (auto calls = dice() % 8; calls > 0; --calls) {
      std::this_thread::sleep_for(dice() % 1500 * 1us);
      const auto choice = dice() % 8;
      if (choice == 0) game.input(Action::skip);
      if (choice == 1) game.reload({"clips"});
      if (choice == 2) game.seek(dice() % 6000 * 1ms);
      if (choice == 3 && game.stop()) game.play("a");
      game.update(dice() % 3000 * 1ms);
      frames_shown(game);
    }
    if (round % 2 == 0) continue;
    game.stop();
    REQUIRE(eventually([&] { return game.update(0s) && game.state().frame_bytes == 0; }));
    CHECK(events_of(game, EventKind::error).empty());
  }
}
