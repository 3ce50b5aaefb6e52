#include "tests/player/audio/signals.hpp"

namespace flipbook::test {

TEST_CASE("a trimmed sound starts and ends on the sample and is otherwise untouched") {
  Mixer mixer;
  mixer.start({1, 250ms, {}, {.trim_start = 100ms, .length = 50ms}}, sound_of(counter, 48'000));
  const auto expected = [](std::int64_t n) {
    return n >= 12'000 && n < 14'400 ? counter(n - 12'000 + 4800) : 0;
  };
  CHECK(largest_error(mix_left(mixer, 0, 20'000), expected) == 0);
}

TEST_CASE("fades are straight lines and the level is the volume times the bus") {
  Mixer mixer;
  mixer.set_volume(Bus::voice, 0.5);
  mixer.start({1, {}, {}, {.volume = 0.8, .fade_in = 100ms, .fade_out = 200ms, .bus = Bus::voice}},
              sound_of(steady(1), 24'000));
  const auto expected = [](std::int64_t frame) {
    const auto n = static_cast<double>(frame);
    return 0.4 * std::clamp(std::min(n / 4800, (24'000 - n) / 9600), 0.0, 1.0);
  };
  CHECK(largest_error(mix_left(mixer, 0, 30'000), expected) < 1e-7);
}

TEST_CASE("two fades make a level crossfade") {
  Mixer mixer;
  const auto sound = sound_of(steady(1), 9600);
  mixer.start({1, {}, {}, {.fade_out = 100ms}}, sound);
  mixer.start({2, 100ms, {}, {.fade_in = 100ms}}, sound);
  CHECK(largest_error(mix_left(mixer, 0, 14'400), steady(1)) < 1e-6);
}

TEST_CASE("a loop repeats its trimmed stretch exactly") {
  Mixer mixer;
  mixer.start({1, {}, {}, {.trim_start = 10ms, .length = 7ms, .loop = true}},
              sound_of(counter, 4800));
  CHECK(largest_error(mix_left(mixer, 0, 9000),
                      [](std::int64_t n) { return counter(480 + n % 336); }) == 0);
}

TEST_CASE("a trim past the end of the file plays nothing") {
  Mixer mixer;
  mixer.start({1, {}, {}, {.trim_start = 1s, .loop = GENERATE(false, true)}},
              sound_of(steady(1), 4800));
  CHECK(largest_error(mix_left(mixer, 0, 1000), steady(0)) == 0);
}

TEST_CASE("resampling keeps pitch and phase and level") {
  const int rate = GENERATE(8000, 11'025, 22'050, 44'100, 44'056, 96'000, 192'000);
  const double hertz = 0.35 * std::min(rate, 48'000);
  CAPTURE(rate);
  Mixer mixer;
  mixer.start({.voice = 1}, sound_of(sine(hertz, rate), rate / 4, rate));
  CHECK(largest_error(mix_left(mixer, 0, 6000), sine(hertz, 48'000), 500) < 1e-4);  // -80 dB
}

TEST_CASE("resampling removes what the output rate cannot hold") {
  Mixer mixer;
  mixer.start({.voice = 1}, sound_of(sine(25'000, 96'000), 24'000, 96'000));
  CHECK(largest_error(mix_left(mixer, 0, 6000), steady(0), 500) < 1e-4);
}

TEST_CASE("a resampled loop has no seam") {
  Mixer mixer;
  mixer.start({1, {}, {}, {.loop = true}}, sound_of(sine(1000, 44'100), 441, 44'100));
  CHECK(largest_error(mix_left(mixer, 0, 6000), sine(1000, 48'000), 100) < 1e-4);
}

TEST_CASE("the mix is the same however it is cut into blocks") {
  const std::vector sounds{sound_of(sine(440, 44'100), 9000, 44'100),
                           sound_of(sine(300, 48'000), 600'000)};
  std::mt19937 random(GENERATE(1, 2, 3, 4, 5));
  const auto up_to = [&](Time most) { return Time(random() % most.count()); };
  Mixer whole;
  Mixer cut;
  for (VoiceId id = 1; id <= 12; ++id) {
    const Sound& sound = *sounds[id % 2];
    const StartVoice start{id,
                           up_to(1500ms),
                           id % 5 == 0 ? up_to(50ms) : Time{},
                           {"", up_to(sound.length()), up_to(900ms), 0.7, up_to(99ms), up_to(99ms),
                            id % 3 == 0, static_cast<Bus>(random() % 3)}};
    const StopVoice stop{id, up_to(3s), up_to(100ms)};
    for (Mixer* mixer : {&whole, &cut}) {
      mixer->start(start, sounds[id % 2]);
      mixer->stop(stop);
    }
  }
  Samples pieces;
  while (pieces.size() < 96'000) {
    extend(pieces, mix_left(cut, std::ssize(pieces), 1 + static_cast<int>(random() % 900)));
  }
  CHECK(largest_error(pieces, steady(0)) > 0.3);
  CHECK((pieces == mix_left(whole, 0, std::ssize(pieces))));
}

TEST_CASE("a stop fades from its own time") {
  Mixer mixer;
  mixer.start({.voice = 1}, sound_of(steady(1), 48'000));
  const int fade_ms = GENERATE(0, 100);
  mixer.stop({1, 100ms, from_ms(fade_ms)});
  const double length = 48 * std::max(fade_ms, 5);
  CHECK(largest_error(mix_left(mixer, 0, 12'000), [&](std::int64_t n) {
          return std::clamp(1 - static_cast<double>(n - 4800) / length, 0.0, 1.0);
        }) < 1e-7);
}

TEST_CASE("a voice that is stopped before it starts is never heard") {
  Mixer mixer;
  mixer.start({1, 100ms}, sound_of(steady(1), 48'000));
  mixer.stop({1, GENERATE(50ms, 100ms), 1s});
  CHECK(mixer.empty());
  CHECK(largest_error(mix_left(mixer, 0, 12'000), steady(0)) == 0);
}

TEST_CASE("nothing that happens to a playing sound clicks") {
  Mixer mixer;
  mixer.start({.voice = 1}, sound_of(steady(1), 96'000));
  Samples heard = mix_left(mixer, 0, 4800);
  std::int64_t next = 4800;
  float last = 1;
  SECTION("a late stop") {
    mixer.stop({1, 50ms, 20ms});
    last = 0;
  }
  SECTION("a second stop during a fade") {
    mixer.stop({1, 100ms, 100s});
    mixer.stop({1, 105ms, 10ms});
    last = 0;
  }
  SECTION("a change of volume") {
    mixer.set_volume(Bus::music, 0.25);
    last = 0.25;
  }
  SECTION("a pause") {
    Samples pause(2000, 9);
    mixer.rest(pause);
    CHECK(pause.back() == 0);
    extend(heard, left_of(pause));
  }
  SECTION("a jump past its end") {
    next = 100'000;
    last = 0;
  }
  SECTION("a late start of another") {
    mixer.start({.voice = 2}, sound_of(steady(-1), 96'000));
    last = 0;
  }
  extend(heard, mix_left(mixer, next, 4800));
  CHECK(largest_step(heard) < no_click);
  CHECK(heard.back() == last);
}

TEST_CASE("a seek resumes inside the sound and its fade") {
  Mixer mixer;
  mixer.start({1, 10ms, 500ms, {.fade_in = 1s}}, sound_of(steady(1), 96'000));
  const Samples heard = mix_left(mixer, 0, 4800);
  CHECK(largest_step(heard) < no_click);
  CHECK(largest_error(
            heard, [](std::int64_t n) { return static_cast<double>(n - 480 + 24'000) / 48'000; },
            480 + 240) < 1e-7);
}

TEST_CASE("a late sound starts partway in unless it is short and only just late") {
  const auto [frames, late, position] = GENERATE(
      table<int, int, int>({{96'000, 2400, 2400}, {24'000, 2400, 0}, {24'000, 9600, 9600}}));
  Mixer mixer;
  mix_left(mixer, 0, late);
  mixer.start({.voice = 1}, sound_of(counter, frames));
  CHECK(position_of(mix_left(mixer, late, 1000)[500]) == position + 500);
}

TEST_CASE("a loop that is left just after its seam was mixed is crossfaded to its outro") {
  Mixer mixer;
  const auto step = [](std::int64_t n) { return n < 9600 ? 0.0 : 0.5; };
  auto [start, sound] = looped_track(sound_of(step, 48'000), {0ms, 200ms});
  for (start.voice = 1; start.voice <= 2; ++start.voice) mixer.start(start, sound);
  Samples heard = mix_left(mixer, 0, 10'000);
  for (const VoiceId voice : {1, 2}) mixer.steer({voice, 190ms, 0});
  extend(heard, mix_left(mixer, 10'000, 1000));
  CHECK(largest_step(heard) < no_click);
  CHECK(heard.back() == 1);
}

TEST_CASE("a short sound that follows a scene is played whole when late, and then on time") {
  Mixer mixer;
  mix_left(mixer, 0, 2400);
  const auto [start, sound] = looped_track(sound_of(counter, 4800), {0ms, 500ms});
  mixer.start(start, sound);
  CHECK(largest_error(mix_left(mixer, 2400, 4800), counter) == 0);
  CHECK(position_of(mix_left(mixer, 7200, 17'000).back()) == 199);
  // A leap of a day lands in the right place.
  CHECK(position_of(mix_left(mixer, std::int64_t{48'000} * 86'400, 1000).back()) == 999);
}

TEST_CASE("music ducks smoothly under a voice that comes late, and stays so through a jump") {
  Mixer mixer;
  mixer.start({1, {}, {}, {.duck = 0.25}}, sound_of(steady(1), 96'000));
  Samples heard = mix_left(mixer, 0, 4800);
  mixer.start({2, 40ms, {}, {.bus = Bus::voice}}, sound_of(steady(0), 96'000));
  extend(heard, mix_left(mixer, 4800, 4800));
  CHECK(largest_step(heard) < 1e-3);
  CHECK(largest_error(mix_left(mixer, 20'000, 4800), steady(0.25)) < 1e-7);
}

TEST_CASE("a jump back finds a sound that had ended") {
  Mixer mixer;
  mixer.start({1, 100ms}, sound_of(counter, 480));
  const Samples first = mix_left(mixer, 0, 48'000);
  CHECK((mix_left(mixer, 0, 48'000) == first));
  mix_left(mixer, 48'000 * 3, 10);
  CHECK(mixer.empty());
}

TEST_CASE("sounds that are booked far ahead read nothing") {
  const auto files = std::make_shared<MemoryFiles>();
  int reads = 0;
  files->before_read = [&](const std::string&) { ++reads; };
  const auto sound = sound_of(counter, 600'000, 48'000, files);
  reads = 0;
  Mixer mixer;
  for (int i = 1; i <= 10'000; ++i) {
    mixer.start({VoiceId(i), i * 20s, {}, {.trim_start = 5s}}, sound);
  }
  mix_left(mixer, 0, 48'000);
  CHECK(reads == 0);
  CHECK(position_of(mix_left(mixer, std::int64_t{48'000} * 20 * 9000, 10)[0]) == 240'000);
}

}  // namespace flipbook::test
