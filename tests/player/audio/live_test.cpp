#include <atomic>
#include <future>
#include <thread>

#include "player/audio/live_mix.hpp"
#include "tests/player/audio/signals.hpp"

namespace flipbook::test {
namespace {

constexpr std::int64_t forty_ms = 1920;

// A game whose frames and audio callbacks take turns on one thread.
struct PullingGame {
  Executor executor{1};
  AudioOutput output{executor, AudioOutput::Mode::pull};
  Time clock{};
  Samples heard;

  void listen(Time time) {
    Samples stereo(2 * frames_in(time, 48'000));
    output.pull(stereo);
    extend(heard, left_of(stereo));
  }
  void run(int frames, Time step = 16ms, Time real = 16ms, bool paused = false) {
    for (int i = 0; i < frames; ++i) {
      clock += step;
      output.sync(clock, paused);
      listen(real);
    }
  }
  std::int64_t drift() const { return position_of(heard.back()) - frames_in(clock, 48'000); }
};

}  // namespace

TEST_CASE("pulled sound keeps its attack and runs unbroken while the game keeps pace") {
  PullingGame game;
  game.listen(100ms);
  game.heard.clear();
  game.output.send(StartSound{{.voice = 1}, sound_of(counter, 200'000)});
  for (int i = 0; i < 20; ++i) {
    game.run(1, 10ms);
    game.run(1, 30ms);
    game.run(1, 8ms);
  }
  CHECK(largest_error(game.heard, counter) == 0);
}

TEST_CASE("a sound that starts in silence keeps its attack") {
  PullingGame game;
  game.run(10);
  game.heard.clear();
  game.output.send(StartSound{{1, game.clock}, sound_of(counter, 200'000)});
  game.run(5);
  CHECK(largest_error(game.heard, counter) == 0);
}

TEST_CASE("nothing is left of sounds that are all stopped as the game pauses") {
  PullingGame game;
  game.output.send(StartSound{{.voice = 1}, sound_of(counter, 200'000)});
  game.run(20);
  REQUIRE(game.heard.back() != 0);
  game.output.send(StopVoice{every_voice, game.clock});
  game.run(3, 0ms, 16ms, /*paused=*/true);
  game.heard.clear();
  game.run(10);
  CHECK(game.heard == Samples(game.heard.size()));
}

TEST_CASE("pulled sound is brought back to the clock") {
  PullingGame game;
  game.output.send(StartSound{{.voice = 1}, sound_of(counter, 400'000)});
  game.run(30);
  SECTION("after a stall that the game does not count") {
    game.listen(500ms);
  }
  SECTION("after a step that the sound card did not hear") {
    game.clock += 2s;
  }
  SECTION("when the two run at different rates") {
    game.run(200, 16ms, GENERATE(15ms, 17ms));
  }
  game.run(3);
  CHECK(std::abs(game.drift() - 768) <= forty_ms + 48);  // the last block lies ahead of the clock
  CHECK(largest_step(game.heard) < 1e-3);
}

TEST_CASE("a long frame that the game counts leaves the sound unbroken") {
  PullingGame game;
  game.output.send(StartSound{{.voice = 1}, sound_of(counter, 200'000)});
  game.run(10);
  game.listen(300ms);
  game.clock += 300ms;
  game.run(10);
  CHECK(largest_error(game.heard, counter) == 0);
}

TEST_CASE("sound waits with the game and goes on from the same place") {
  PullingGame game;
  game.output.send(StartSound{{.voice = 1}, sound_of(counter, 200'000)});
  game.run(30);
  SECTION("paused") {
    game.run(30, {}, 16ms, true);
  }
  SECTION("taking steps of no time") {
    game.run(30, {});
  }
  SECTION("making no updates") {
    for (int i = 0; i < 15; ++i) game.listen(100ms);
  }
  CHECK(game.heard.back() == 0);
  game.run(2);
  CHECK(std::abs(game.drift()) <= forty_ms);
  CHECK(largest_step(game.heard) < 1e-4);
}

TEST_CASE("a slow file holds up neither the game nor its audio thread") {
  const auto files = std::make_shared<MemoryFiles>();
  std::promise<void> release;
  std::atomic<bool> slow = false;
  files->before_read = [&, released = release.get_future().share()](const std::string&) {
    if (slow) released.wait();
  };
  PullingGame game;
  game.output.send(StartSound{{.voice = 1}, sound_of(steady(1), 2'000'000, 48'000, files)});
  slow = true;
  game.run(60);
  CHECK(game.heard[30'000] == 1);  // the opening is held
  CHECK(game.heard.back() == 0);
  release.set_value();
  for (int i = 0; i < 2000 && game.heard.back() != 1; ++i) {
    std::this_thread::sleep_for(5ms);
    game.run(1);
  }
  CHECK(game.heard.back() == 1);
  CHECK(largest_step(game.heard) < no_click);
}

TEST_CASE("sound that nobody heard comes back where the clock is") {
  Mailbox mailbox;
  LiveMix mix(mailbox, 48'000, {});
  const auto post = [&](Time clock, std::vector<MixCommand> commands = {}) {
    mailbox.post(commands, {clock, false});
  };
  const auto hear = [&] {
    Samples stereo(2 * 480);
    mix.listen({}, 480);
    mix.render(stereo);
    return position_of(stereo.back());
  };
  const auto sound = sound_of(counter, 480'000);
  post(0s, {StartSound{{.voice = 1}, sound}});
  CHECK(hear() == 479);
  post(1s, {StopVoice{1, 1s}, StartSound{{2, 1s}, sound}});
  mix.go_unheard();
  post(3s);
  mix.go_unheard();
  post(3020ms);
  CHECK(hear() == 48 * 2020 + 479);

  post(60s);
  for (int i = 0; i < 2; ++i) mix.go_unheard();
  CHECK(mix.idle());
}

TEST_CASE("offline samples are the same when another thread pulls them") {
  constexpr std::int64_t steps = 300, step_frames = 480;
  const std::vector sounds{sound_of(sine(440, 44'100), 9000, 44'100),
                           sound_of(sine(300, 48'000), 600'000)};
  const auto command = [&](AudioOutput& output, std::int64_t step) {
    output.send(StartSound{{VoiceId(step + 1), step * 10ms, step % 3 * 1s}, sounds[step % 2]});
    if (step >= 4) output.send(StopVoice{VoiceId(step - 3), step * 10ms});
    output.sync((step + 1) * 10ms, false);
    CHECK_FALSE(output.take_warning());
  };
  const auto block = [](Samples& all, std::int64_t step) {
    return std::span(all).subspan(2 * step * step_frames, 2 * step_frames);
  };

  Samples in_turn(2 * steps * step_frames);
  Executor executor{1};
  AudioOutput alone(executor, AudioOutput::Mode::offline);
  for (std::int64_t step = 0; step < steps; ++step) {
    command(alone, step);
    alone.pull(block(in_turn, step));
  }

  Samples meanwhile(in_turn.size());
  AudioOutput shared(executor, AudioOutput::Mode::offline);
  std::atomic<std::int64_t> reached = 0;
  std::thread puller([&] {
    for (std::int64_t step = 0; step < steps; ++step) {
      while (reached <= step) std::this_thread::yield();
      shared.pull(block(meanwhile, step));
    }
  });
  for (std::int64_t step = 0; step < steps; reached = ++step) command(shared, step);
  puller.join();
  CHECK(largest_error(in_turn, steady(0)) > 0.5);
  CHECK((meanwhile == in_turn));
}

}  // namespace flipbook::test
