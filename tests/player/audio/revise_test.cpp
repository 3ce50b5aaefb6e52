// A game that queues its sound far ahead, as a web page must.
#include <algorithm>

#include "player/audio/audio_output.hpp"
#include "tests/player/audio/signals.hpp"

namespace flipbook::test {
namespace {

// It does as flipbook_revise_audio asks, on a tape that a sound card plays.
struct QueueingGame {
  static constexpr std::int64_t delay = 1440, depth = 19'200, fade = 240;

  Executor executor{Executor::no_threads};
  AudioOutput output{executor, AudioOutput::Mode::pull};
  Time clock{};
  Samples tape;
  std::int64_t now = 0, end = 0;  // on the tape
  int revisions = 0;

  void feed() {
    if (output.revise(std::max<std::int64_t>(end - now, 0), delay)) {
      ++revisions;
      end = now + delay;
      for (std::int64_t i = end; i < std::ssize(tape); ++i)
        tape[i] *= std::max(1 - static_cast<float>(i - end) / fade, 0.0F);
    }
    Samples stereo(2 * std::max<std::int64_t>(now + depth - end, 0));
    output.pull(stereo);
    tape.resize(now + depth);
    for (const float sample : left_of(stereo)) tape[end++] += sample;
  }
  void run(int frames, Time step = 16ms, Time real = 16ms, bool paused = false) {
    for (int i = 0; i < frames; ++i) {
      now += frames_in(real, 48'000);
      clock += step;
      output.sync(clock, paused);
      feed();
    }
  }
  void start(VoiceId voice, std::shared_ptr<const Sound> sound, Time played = {}) {
    output.send(StartSound{{voice, clock, played}, std::move(sound)});
    run(1, {}, {});
  }
  Samples heard(std::int64_t from) const { return {tape.begin() + from, tape.begin() + now}; }
  std::int64_t drift() const { return position_of(tape[now]) - frames_in(clock, 48'000); }
};

}  // namespace

TEST_CASE("queued sound keeps its attack and outlasts stalls and slow frames") {
  QueueingGame game;
  game.start(1, sound_of(counter, 400'000));
  game.run(20);
  game.run(1, 250ms, 250ms);
  game.run(20, 100ms, 100ms);
  game.run(20);
  CHECK(largest_error(game.heard(game.delay), counter) == 0);
  CHECK(game.revisions == 1);
}

TEST_CASE("a streamed loop is left on its seam, though the queue has gone round again") {
  QueueingGame game;
  game.output.send(looped_track(sound_of(counter, 800'000), {1s, 1500ms}));
  game.run(1, {}, {});
  game.run(120);  // 80 ms before the second seam
  CHECK(game.revisions == 1);
  game.output.send(SteerVoice{1, game.clock, 1});
  game.run(40);
  const auto expected = [](std::int64_t n) { return counter(n < 72'000 ? n : n - 24'000); };
  CHECK(largest_error(game.heard(game.delay), expected) < 1e-8);
}

TEST_CASE("a new sound is heard whole after the delay, over a stream that goes on unbroken") {
  QueueingGame game;
  const Signal music = sine(440, 48'000);
  game.start(1, sound_of(music, 800'000));
  std::vector<std::int64_t> blips;
  for (VoiceId voice = 2; voice < 22; ++voice) {
    game.run(9);
    blips.push_back(game.now);
    game.start(voice, sound_of(steady(0.25), 1000));
  }
  game.run(9);
  const Signal both = [&](std::int64_t frame) {
    const auto sounds = [&](std::int64_t at) { return frame >= at && frame < at + 1000; };
    return music(frame) + (std::ranges::any_of(blips, sounds) ? 0.25 : 0);
  };
  CHECK(largest_error(game.heard(game.delay), both) < 1e-6);
}

TEST_CASE("a sound that takes over from another keeps its attack") {
  QueueingGame game;
  game.start(1, sound_of(steady(0.5), 400'000));
  game.run(20);
  const std::int64_t change = game.now + game.delay;
  game.output.send(StopVoice{1, game.clock});
  game.start(2, sound_of(counter, 400'000));
  game.run(20);
  CHECK(largest_error(game.heard(change), counter, game.fade) == 0);
}

TEST_CASE("a line that begins in a slow frame keeps its attack, over music too") {
  QueueingGame game;
  if (GENERATE(false, true)) game.start(1, sound_of(steady(0), 400'000));
  game.run(5, 100ms, 100ms);
  const StartVoice line{.voice = 2, .at = game.clock, .sound = {.bus = Bus::voice}};
  game.output.send(StartSound{line, sound_of(counter, 100'000)});
  game.run(1, 100ms, 100ms);
  const std::int64_t soonest = game.now + game.delay;
  game.run(10, 100ms, 100ms);
  CHECK(largest_error(game.heard(soonest), counter) == 0);
}

TEST_CASE("queued sound waits with the game and goes on in step") {
  QueueingGame game;
  game.start(1, sound_of(counter, 400'000));
  game.run(30);
  SECTION("paused") {
    game.run(4, {}, 16ms, true);
  }
  SECTION("taking steps of no time") {
    game.run(10, {});
  }
  CHECK(game.tape[game.now] == 0);
  game.run(5);
  CHECK(std::abs(game.drift()) <= 1920 + game.delay);
  CHECK(largest_step(game.tape) < 1e-4);
}

TEST_CASE("queued sound is at the clock after a seek, a lost stall or a time unheard") {
  QueueingGame game;
  const auto sound = sound_of(counter, 800'000);
  game.start(1, sound);
  game.run(30);
  SECTION("a seek") {
    game.output.send(StopVoice{1, game.clock});
    game.start(2, sound, game.clock);
  }
  SECTION("a stall that the game does not count") {
    game.run(1, 16ms, 250ms);
  }
  SECTION("a stall that empties the queue") {
    game.run(1, 12s, 12s);
  }
  SECTION("no way to play") {
    for (int i = 0; i < 30; ++i) {
      game.output.send(StartSound{{VoiceId(2 + i), game.clock}, sound_of(steady(0.5), 1000)});
      game.output.sync(game.clock += 100ms, false);
      game.output.revise(0, 0);
    }
    game.now += 144'000;
  }
  game.run(6);
  CHECK(game.drift() <= 0);
  CHECK(game.drift() >= -game.delay);
}

}  // namespace flipbook::test
