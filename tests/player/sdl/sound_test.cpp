// flipbook/sdl.h and SDL's audio.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/player/sdl/sdl_game.hpp"

namespace flipbook::test {
namespace {

// Its sound is a quarter of full scale.
void make_humming_project(const TempDir& project) {
  project.write("hum.wav", steady_wav(1000, 8192));
  project.write("scenes/hum.json", R"({"duration": 3600000, "tracks": [
      {"kind": "audio", "src": "hum.wav", "loop": true}]})");
}

}  // namespace

TEST_CASE("a scene's sound reaches SDL's device, and is clipped there") {
  const auto [volume, level] = GENERATE(table<double, float>({{1, 0.25F}, {10, 1.0F}}));
  const TempDir project;
  make_humming_project(project);
  const std::string heard = (project / "heard.raw").string();
  SDL_setenv("SDL_AUDIODRIVER", "disk", 1);
  SDL_setenv("SDL_DISKAUDIOFILE", heard.c_str(), 1);
  SdlGame game("software");
  game.play(project.path().string(), "hum", FLIPBOOK_AUDIO_DEVICE);
  flipbook_set_volume(game.player, FLIPBOOK_BUS_MUSIC, volume);

  std::vector<float> samples;
  Uint64 then = SDL_GetTicks64();
  CHECK(eventually([&, level = level] {
    const Uint64 now = SDL_GetTicks64();
    game.update(static_cast<flipbook_time>(now - std::exchange(then, now)) * FLIPBOOK_MILLISECOND);
    const std::string bytes = run({{"cat", heard}}).out;  // on Windows, SDL shares it with nobody
    samples.resize(bytes.size() / sizeof(float));
    std::copy_n(bytes.data(), samples.size() * sizeof(float),
                reinterpret_cast<char*>(samples.data()));
    const auto is_steady = [&](float sample) { return std::abs(sample - level) < 1e-3; };
    return std::ranges::count_if(samples, is_steady) > 9600;
  }));
  CHECK(std::ranges::none_of(samples, [](float sample) { return std::abs(sample) > 1; }));

  flipbook_sdl_close(std::exchange(game.sdl, nullptr));
  CHECK(SDL_WasInit(SDL_INIT_AUDIO) == 0);
}

TEST_CASE("without a sound device, SDL plays on with one warning") {
  const TempDir project;
  make_humming_project(project);
  SDL_setenv("SDL_AUDIODRIVER", "none of them", 1);
  SdlGame game("software");
  game.play(project.path().string(), "hum", FLIPBOOK_AUDIO_DEVICE);
  CHECK(eventually([&] {
    game.update(FLIPBOOK_MILLISECOND);
    return flipbook_get_state(game.player)->time > 0;
  }));
  REQUIRE(game.warnings.size() == 1);
  CHECK_THAT(game.warnings[0], has_text("without sound"));
}

}  // namespace flipbook::test
