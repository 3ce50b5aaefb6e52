// Sound as a game hears it.
#include <atomic>
#include <thread>

#include "tests/player/api/game.hpp"
#include "tests/support/process.hpp"

namespace flipbook::test {
namespace {

// 12 s that rise from 0 to 0.75, and loop from 10 s to 11 s.
std::shared_ptr<Pack> pack_with_theme() {
  const Outcome made =
      run({{"ffmpeg", "-v", "error", "-f", "lavfi", "-i", "aevalsrc=t/16:s=48000:d=12", "-metadata",
            "LOOPSTART=480000", "-metadata", "LOOPLENGTH=48000", "-f", "flac", "-"}});
  REQUIRE(made.status == 0);
  auto pack = std::make_shared<Pack>();
  pack->memory.put("theme.flac", made.out);
  pack->scene("s", R"("duration": 60000,
                      "tracks": [{"kind": "audio", "src": "theme.flac", "loop": true}])");
  return pack;
}

// Where in the theme the sound is once `player` has played for `time`, in seconds.
double theme_position_after(Player& player, std::chrono::milliseconds time) {
  std::vector<float> stereo(2 * 48 * time.count());
  REQUIRE(player.update(time));
  REQUIRE(player.pull_audio(stereo));
  return 16.0 * stereo.back();
}

}  // namespace

TEST_CASE("loop points hold after a seek and after a restored snapshot") {
  const Options options{.files = pack_with_theme(), .audio = Audio::pull, .offline = true};
  Player player(options);
  SECTION("music") {
    REQUIRE(player.fire("MUSIC:theme.flac"));
    CHECK(theme_position_after(player, 13'300ms) == Approx(10.3).margin(1e-3));
  }
  SECTION("a track") {
    REQUIRE(player.play("s"));
    CHECK(theme_position_after(player, 100ms) == Approx(0.1).margin(1e-3));
    REQUIRE(player.seek(40'200ms));
    CHECK(theme_position_after(player, 100ms) == Approx(10.3).margin(1e-3));
  }
  Player later(options);
  REQUIRE(later.restore(player.save().snapshot));
  CHECK(theme_position_after(later, 100ms) == Approx(10.4).margin(1e-3));
  CHECK(theme_position_after(later, 800ms) == Approx(10.2).margin(1e-3));
}

TEST_CASE("a live title screen streams its theme round the loop and on into the outro") {
  const auto pack = pack_with_theme();
  pack->scene("music", R"("tracks": [{"kind": "audio", "src": "theme.flac"}])");
  pack->scene(
      "title",
      R"("loopFrom": 1000, "loopTo": 1500, "tracks": [{"kind": "scene", "scene": "music"}])");
  Player player({.files = pack, .threads = -1, .audio = Audio::pull});
  REQUIRE(player.play("title"));
  wait_until_loaded(player);
  for (int ms = 20; ms <= 3000; ms += 20) {
    if (ms == 2200) player.input(Action::advance);
    const int expected = ms <= 1500 ? ms : ms <= 2000 ? ms - 500 : ms - 1000;
    REQUIRE(theme_position_after(player, 20ms) == Approx(expected / 1000.0).margin(1e-3));
  }
}

TEST_CASE("a cutscene's line ducks the music that a scene has left playing") {
  const auto pack = std::make_shared<Pack>();
  pack->memory.put("half.wav", steady_wav(100, 16384));
  pack->memory.put("line.wav", steady_wav(500, 0));
  pack->memory.put("cutscenes/talk.json",
                   R"({"steps": [{"type": "say", "text": "Hello", "voice": "line.wav"}]})");
  pack->scene("s", R"("duration": 100, "keepMusic": true, "onEnd": ["PLAYCUTSCENE:talk"],
    "tracks": [{"kind": "audio", "src": "half.wav", "loop": true, "duckUnderVoice": 0.25}])");
  Player player({.files = pack, .audio = Audio::pull, .offline = true});
  REQUIRE(player.play("s"));
  REQUIRE(player.update(1s));
  std::vector<float> stereo(std::size_t{2} * 48'000);
  REQUIRE(player.pull_audio(stereo));
  const auto level = [&](std::size_t ms) { return stereo[96 * ms]; };
  CHECK(std::vector{level(100), level(130), level(600), level(720)} ==
        std::vector{0.5F, 0.125F, 0.125F, 0.5F});
}

TEST_CASE("an audio thread may pull while the game makes any other call") {
  const auto pack = pack_with_theme();
  pack->memory.put("hit.wav", steady_wav(50, 8000));
  Player player({.files = pack, .audio = Audio::pull, .offline = GENERATE(true, false)});
  std::atomic<bool> done = false, failed = false, heard = false;
  std::thread audio([&] {
    for (std::vector<float> stereo(2 * 64); !done; std::this_thread::yield()) {
      if (!player.pull_audio(stereo)) failed = true;
      if (stereo.back() > 0) heard = true;
    }
  });
  for (int round = 0; round < 200; ++round) {
    CHECK(player.fire("MUSIC:theme.flac"));
    CHECK(player.fire("SOUND:hit.wav"));
    CHECK(player.play("s"));
    CHECK(player.update(10ms));
    player.seek(round * 100ms);
    player.set_volume(Bus::effects, 1 + round % 2);
    if (round % 20 == 0) CHECK(player.restore(player.save().snapshot));
    while (player.poll()) continue;
  }
  CHECK(player.fire("MUSIC:theme.flac"));
  CHECK(eventually([&] { return player.update(10ms) && heard; }));
  done = true;
  audio.join();
  CHECK_FALSE(failed);
}

}  // namespace flipbook::test
