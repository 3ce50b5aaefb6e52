// Sounds to test with, and ways to measure a mix.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "player/audio/audio_output.hpp"
#include "player/audio/mixer.hpp"
#include "player/timeline/sound_course.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace core;
using namespace std::chrono_literals;

using Samples = std::vector<float>;  // stereo, interleaved
using Signal = std::function<double(std::int64_t frame)>;

inline Signal steady(double level) {
  return [level](std::int64_t) { return level; };
}

inline Signal sine(double hertz, int rate) {
  return [=](std::int64_t n) {
    return std::sin(2 * std::numbers::pi * hertz * static_cast<double>(n) / rate);
  };
}

// Each sample tells its own position, exactly, for the first 87 s.
inline constexpr double counter_unit = 1.0 / (1 << 22);
inline double counter(std::int64_t frame) {
  return static_cast<double>(frame + 1) * counter_unit;
}
inline std::int64_t position_of(float sample) {
  return std::llround(sample / counter_unit) - 1;
}

// A mono WAV of 32-bit floats.
inline Bytes wav_of(const Signal& signal, std::int64_t frames, int rate = 48'000) {
  Bytes file;
  const auto put = [&file](const auto& value) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&value);
    file.insert(file.end(), bytes, bytes + sizeof value);
  };
  const auto size = static_cast<std::uint32_t>(4 * frames);
  const auto hertz = static_cast<std::uint32_t>(rate);
  constexpr std::uint32_t riff = 0x46464952, wave = 0x45564157, fmt = 0x20746d66, data = 0x61746164;
  put(std::array<std::uint32_t, 11>{riff, 36 + size, wave, fmt, 16, 3 | 1 << 16, hertz, 4 * hertz,
                                    4 | 32 << 16, data, size});
  Samples samples(frames);
  for (std::int64_t n = 0; n < frames; ++n) samples[n] = static_cast<float>(signal(n));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
  file.insert(file.end(), bytes, bytes + size);
  return file;
}

inline std::shared_ptr<const Sound> sound_of(
    const Signal& signal, std::int64_t frames, int rate = 48'000,
    const std::shared_ptr<MemoryFiles>& files = std::make_shared<MemoryFiles>()) {
  files->put("a.wav", wav_of(signal, frames, rate));
  const auto sound = load_sound(files, "a.wav");
  REQUIRE_OK(sound);
  return *sound;
}

// Voice 1, as an audio track from `at` on, in a scene that loops until it is steered out.
inline StartSound looped_track(std::shared_ptr<const Sound> sound, Lap loop, Time at = {}) {
  const auto scene = std::make_shared<Timeline>(Timeline{.duration = 1min, .loop = loop});
  scene->sounds = {
      {.kind = TimedSound::Kind::track,
       .command = std::make_shared<core::Command>(core::Command{.action = PlaySceneAudio()}),
       .length = sound->length()}};
  StartVoice voice =
      voice_for({scene, scene->sounds.data(), {.laps = endless_laps}, at}).value_or(StartVoice());
  voice.voice = 1;
  return {voice, std::move(sound)};
}

inline Samples left_of(const Samples& stereo) {
  Samples left(stereo.size() / 2);
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = stereo[2 * i];
  return left;
}

inline Samples mix_left(Mixer& mixer, std::int64_t first, std::int64_t frames) {
  Samples stereo(2 * frames);
  mixer.mix(first, stereo);
  return left_of(stereo);
}

inline void extend(Samples& all, const Samples& more) {
  all.insert(all.end(), more.begin(), more.end());
}

inline double largest_step(const Samples& mono) {
  float largest = 0;
  for (std::size_t i = 1; i < mono.size(); ++i) {
    largest = std::max(largest, std::abs(mono[i] - mono[i - 1]));
  }
  return largest;
}

inline double largest_error(const Samples& mono, const Signal& expected, std::int64_t from = 0) {
  double largest = 0;
  for (std::int64_t n = from; n < std::ssize(mono); ++n) {
    largest = std::max(largest, std::abs(mono[n] - expected(n)));
  }
  return largest;
}

// Of a full-scale step spread over 5 ms.
inline constexpr double no_click = 1.001 / 240;

}  // namespace flipbook::test
