// How many refreshes each frame of a clip gets when the game's steps wobble.
#include <set>

#include "tests/player/api/game.hpp"

using namespace flipbook;
using namespace flipbook::test;

namespace {

constexpr Time second = 1s;
constexpr Time half_ms = second / 2000;

struct Display {
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  std::mt19937 dice{1};
  bool offline = false;
  std::vector<std::pair<Time, int>> shown;  // the scene's time, and the frame
  std::vector<Time> token_times;

  // Plays a clip of 120 frames at a refresh of `period`, each up to half a millisecond early or
  // late. Gives the refreshes of each frame but the last.
  std::vector<int> counts(const std::string& fields, Time period, bool alternates = false) {
    put_numbered_clip([&](auto& path, auto text) { pack->memory.put(path, text); }, "c", 120,
                      clip_size, fields);
    pack->scene(
        "s", R"("tracks": [{"clip": "c"}, {"kind": "cue", "cues": [{"t": 1000, "token": "A"}]}])");
    Player game({.files = pack, .audio = Audio::off, .offline = offline});
    game.play("s");
    wait_until_loaded(game);
    std::vector<int> refreshes(120);
    for (Time error{}; game.busy();) {
      shown.emplace_back(game.state().time, frames_shown(game).at(0));
      ++refreshes[shown.back().second];
      const Time next = alternates ? (error < Time::zero() ? half_ms : -half_ms)
                                   : Time(dice() % (2 * half_ms.count())) - half_ms;
      game.update(period + next - std::exchange(error, next));
      for (const Event& token : events_of(game, EventKind::token))
        token_times.push_back(game.state().time - token.late);
    }
    refreshes.pop_back();
    return refreshes;
  }
};

}  // namespace

TEST_CASE_METHOD(Display, "each frame gets the same number of refreshes when the rates allow it") {
  const auto [fps, period, times] = GENERATE(table<std::string, Time, int>({
      {"30", second / 60, 2},
      {"60", second / 60, 1},
      {R"("30000/1001")", second * 1001 / 60'000, 2},
      {"24", second / 120, 5},
      {"24", second / 144, 6},
  }));
  CHECK(counts(R"("fps": )" + fps, period, GENERATE(false, true)) == std::vector(119, times));
  CHECK(token_times == std::vector{second});
}

TEST_CASE_METHOD(Display, "24 fps at 60 Hz is a steady 3 and 2") {
  const std::vector<int> refreshes = counts(R"("fps": 24)", second / 60, GENERATE(false, true));
  for (std::size_t i = 0; i < refreshes.size(); ++i) REQUIRE(refreshes[i] == (i % 2 == 0 ? 3 : 2));
}

TEST_CASE_METHOD(Display,
                 "a display that runs fast costs one refresh at a time and keeps in step") {
  // 119 frames at 30 fps last 241.97 refreshes at 61 Hz.
  const std::vector<int> refreshes = counts(R"("fps": 30)", second / 61);
  CHECK(std::set(refreshes.begin(), refreshes.end()) == std::set{2, 3});
  CHECK(std::ranges::count(refreshes, 3) <= 4);
  for (const auto& [time, frame] : shown) {
    REQUIRE(time > frame * second / 30 - 21ms);
    REQUIRE(time < (frame + 1) * second / 30 + 21ms);
  }
}

TEST_CASE_METHOD(Display, "an offline player shows the frame of its exact time") {
  offline = true;
  counts(R"("fps": 30)", second / 60);
  for (const auto& [time, frame] : shown) REQUIRE(frame == time * 30 / second);
}

TEST_CASE_METHOD(Display,
                 "a live player holds its picture through a pause and is exact after a seek") {
  pack->clip("c", 20, /*stream=*/GENERATE(false, true));
  Player game({.files = pack, .audio = Audio::off});
  const auto comes_to = [&](int frame) {
    return eventually([&] { return game.update(0s) && frames_shown(game) == std::vector{frame}; });
  };
  game.play("c");
  wait_until_loaded(game);
  for (int i = 0; i < 6; ++i) game.update(second / 60 - half_ms / 10);
  game.set_paused(true);
  game.update(second / 60);
  CHECK(comes_to(1));
  game.seek(199ms);
  CHECK(comes_to(1));
}
