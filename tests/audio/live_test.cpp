#include <atomic>
#include <cstdlib>
#include <cstring>
#include <future>
#include <thread>

#include "tests/audio/signals.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

constexpr std::int64_t forty_ms = 1920;

// A game whose frames and audio callbacks take turns on one thread.
struct PullingGame {
  AudioOutput output{AudioOutput::Mode::pull};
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

// OpenAL reads its settings once in a process, so each test of the device runs in one of its own.
void run_with_wave_driver(const std::string& name, const std::string& wave_file) {
  const TempDir dir;
  dir.write("alsoft.conf",
            "[general]\nchannels=stereo\nsample-type=float32\noutput-limiter=false\n[wave]\nfile=" +
                wave_file + "\n");
  const Outcome outcome =
      run({.args = {std::filesystem::read_symlink("/proc/self/exe"), name, "-w", "NoTests"},
           .env = {"ALSOFT_DRIVERS=wave", "ALSOFT_CONF=" + (dir / "alsoft.conf").string(),
                   "FLIPBOOK_RECORDING=" + wave_file}});
  INFO(outcome.out << outcome.err);
  CHECK(outcome.status == 0);
}

Samples read_recording(const std::string& path) {
  const std::string file = read_text(path);
  const std::size_t start = file.find("data") + 8;
  Samples stereo((file.size() - start) / 8 * 2);
  std::memcpy(stereo.data(), file.data() + start, stereo.size() * sizeof(float));
  return left_of(stereo);
}

// Where in the recording the sound would have started, had it always played as it does at `frame`.
std::int64_t offset_at(const Samples& recording, std::int64_t frame) {
  const auto found = std::ranges::find(recording, static_cast<float>(counter(frame)));
  return found == recording.end() ? -never : found - recording.begin() - frame;
}

}  // namespace

TEST_CASE("pulled sound keeps its attack and runs unbroken while the game keeps pace") {
  PullingGame game;
  game.listen(100ms);
  game.heard.clear();
  game.output.start({.voice = 1}, sound_of(counter, 200'000));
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
  game.output.start({1, game.clock}, sound_of(counter, 200'000));
  game.run(5);
  CHECK(largest_error(game.heard, counter) == 0);
}

TEST_CASE("pulled sound is brought back to the clock") {
  PullingGame game;
  game.output.start({.voice = 1}, sound_of(counter, 400'000));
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
  game.output.start({.voice = 1}, sound_of(counter, 200'000));
  game.run(10);
  game.listen(300ms);
  game.clock += 300ms;
  game.run(10);
  CHECK(largest_error(game.heard, counter) == 0);
}

TEST_CASE("sound waits with the game and goes on from the same place") {
  PullingGame game;
  game.output.start({.voice = 1}, sound_of(counter, 200'000));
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
  game.output.start({.voice = 1}, sound_of(steady(1), 2'000'000, 48'000, files));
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

TEST_CASE("with no device there is one warning") {
  run_with_wave_driver("child: no device", "");
}

TEST_CASE("child: no device", "[.]") {
  AudioOutput output(AudioOutput::Mode::device);
  int warnings = 0;
  for (int i = 0, since_first = 0; i < 5000 && since_first < 20; ++i, since_first += warnings) {
    output.start({VoiceId(i + 1)}, sound_of(steady(1), 10));
    output.sync(i * 1ms, false);
    if (const auto warning = output.take_warning()) {
      CHECK_THAT(warning->message, has_text("no audio device"));
      ++warnings;
    }
    std::this_thread::sleep_for(2ms);
  }
  CHECK(warnings == 1);
}

TEST_CASE("live playback is back in step after a stalled frame") {
  const TempDir dir;
  run_with_wave_driver("child: stalled frame", dir / "live.wav");
}

// The game stalls for 400 ms and counts none of it, so the sound must end up 400 ms later in the
// recording, which the driver writes in real time.
TEST_CASE("child: stalled frame", "[.]") {
  using Clock = std::chrono::steady_clock;
  const auto sound = sound_of(counter, 600'000);
  Clock::duration stall{};
  {
    AudioOutput output(AudioOutput::Mode::device);
    output.prepare();
    std::this_thread::sleep_for(300ms);
    output.start({.voice = 1}, sound);
    const auto start = Clock::now();
    for (Time clock{}; clock < 2500ms; std::this_thread::sleep_for(10ms)) {
      if (clock > 1s && stall == stall.zero()) {
        const auto before = Clock::now();
        std::this_thread::sleep_for(400ms);
        stall = Clock::now() - before;
      }
      clock = std::chrono::duration_cast<Time>(
          std::chrono::duration<double>(Clock::now() - start - stall));
      output.sync(clock, false);
    }
    CHECK_FALSE(output.take_warning());
  }
  const Samples recording = read_recording(std::getenv("FLIPBOOK_RECORDING"));
  // The median, because a busy machine may leave a gap anywhere.
  const auto offset_from = [&](std::int64_t first) {
    std::vector<std::int64_t> offsets(9);
    for (int i = 0; i < 9; ++i) offsets[i] = offset_at(recording, first + 4000 * i);
    std::ranges::sort(offsets);
    return offsets[4];
  };
  const std::int64_t before = offset_from(9600);
  const std::int64_t after = offset_from(80'000);
  REQUIRE(before > 0);
  CHECK(static_cast<double>(after - before) / 48'000 ==
        Approx(std::chrono::duration<double>(stall).count()).margin(0.04));
}

}  // namespace flipbook::test
