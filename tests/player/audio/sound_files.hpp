// Real files, which FFmpeg makes and decodes for comparison.
#pragma once

#include <cstring>

#include "player/platform/disk.hpp"
#include "tests/player/audio/signals.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

inline std::string run_ffmpeg(std::vector<std::string> args) {
  args.insert(args.begin(), {"ffmpeg", "-v", "error", "-y"});
  const Outcome outcome = run({args});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

inline std::shared_ptr<const Sound> load_file(const Path& file) {
  const auto sound =
      load_sound(std::make_shared<DiskSource>(file.parent_path()), file.filename().string());
  REQUIRE_OK(sound);
  return *sound;
}

// At the sound's own rate.
inline Samples play_whole(const std::shared_ptr<const Sound>& sound) {
  Mixer mixer(sound->rate);
  mixer.start({.voice = 1}, sound);
  Samples stereo(2 * sound->frames);
  mixer.mix(0, stereo);
  CHECK(mixer.take_failures().empty());
  return stereo;
}

inline Samples decoded_by_ffmpeg(const Path& file, int rate) {
  const std::string bytes = run_ffmpeg({"-i", file, "-af", "aresample=rematrix_maxval=1", "-ac",
                                        "2", "-ar", std::to_string(rate), "-f", "f32le", "-"});
  Samples stereo(bytes.size() / sizeof(float));
  std::memcpy(stereo.data(), bytes.data(), bytes.size());
  return stereo;
}

// 1 for the same waveform at any level.
inline double likeness(const Samples& a, const Samples& b) {
  double aa = 0, ab = 0, bb = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    aa += a[i] * a[i];
    ab += a[i] * b[i];
    bb += b[i] * b[i];
  }
  return ab / std::sqrt(aa * bb);
}

inline Result<std::shared_ptr<const Sound>> load_bytes(std::string_view content) {
  const auto files = std::make_shared<MemoryFiles>();
  files->put("a.mp3", content);  // the name counts for nothing
  return load_sound(files, "a.mp3");
}

inline std::shared_ptr<const Sound> sound_in(std::string_view content) {
  const auto sound = load_bytes(content);
  REQUIRE_OK(sound);
  return *sound;
}

inline std::string le32(std::int64_t number) {
  std::string bytes;
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(number >> 8 * i);
  return bytes;
}

inline std::string wav_text(const Signal& signal, std::int64_t frames, int rate = 48'000) {
  const Bytes file = wav_of(signal, frames, rate);
  return {file.begin(), file.end()};
}

inline Signal replay(const Samples& mono, std::int64_t from = 0) {
  return [&mono, from](std::int64_t n) { return mono.at(from + n); };
}

inline const std::string sweep = "aevalsrc=0.5*sin(900*t+90*t*t)|0.4*sin(1500*t+70*t*t):s=48000:d=";

}  // namespace flipbook::test
