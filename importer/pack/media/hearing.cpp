#include "importer/pack/media/hearing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <libdeflate.h>

#include "formats/base/limits.hpp"
#include "player/audio/decoder.hpp"

namespace flipbook::core::importer {
namespace {

// Calls `take` with the number of a piece's first frame, and the piece.
Status read_through(Decoder& decoder, const SoundFile& sound, const auto& take) {
  constexpr std::size_t frames_per_piece = 8192;
  const std::int64_t longest = FrameRate{decoder.rate(), 1}.index_at(max_scene_duration);
  const std::int64_t stated = decoder.measure().value_or(0);
  std::vector<float> stereo(2 * frames_per_piece);
  for (std::int64_t first = 0; std::max(first, stated) <= longest;) {
    if (sound.observer.cancelled()) return cancellation();
    const Result<std::int64_t> count = decoder.read(first, stereo);
    if (!count) return count.error();
    if (*count == 0) return {};
    take(first, std::span<const float>(stereo).first(2 * *count));
    first += *count;
  }
  return of_file(sound.path, limit_error("the sound is longer than the limit of 24 hours"));
}

// Collects the last frames of a loop and its first.
class Seam {
 public:
  explicit Seam(LoopPoints loop) : loop_(loop) {}

  void take(std::int64_t first, std::span<const float> stereo) {
    const auto place = [&](std::int64_t frame) {
      return stereo.begin() +
             2 * std::clamp<std::int64_t>(frame - first, 0, std::ssize(stereo) / 2);
    };
    after_.insert(after_.end(), place(loop_.begin), place(loop_.begin + reach));
    before_.insert(before_.end(), stereo.begin(), place(loop_.end));
    if (std::ssize(before_) > 2 * reach) before_.erase(before_.begin(), before_.end() - 2 * reach);
  }

  // By how much the wave bends more sharply there than anywhere near.
  float click() const {
    std::vector<float> wave = before_;
    wave.insert(wave.end(), after_.begin(), after_.end());
    float there = 0, nearby = 0;
    for (std::size_t i = 4; i < wave.size(); ++i) {
      float& sharpest = i >= before_.size() && i < before_.size() + 4 ? there : nearby;
      sharpest = std::max(sharpest, std::abs(wave[i] - 2 * wave[i - 2] + wave[i - 4]));
    }
    return std::max(0.0F, there - nearby);
  }

 private:
  static constexpr std::int64_t reach = 64;  // frames to each side

  LoopPoints loop_;
  std::vector<float> before_, after_;
};

bool fits_in_bits(float sample, int bits) {
  const float steps = sample * static_cast<float>(1 << (bits - 1));
  return sample >= -1 && sample < 1 && steps == static_cast<float>(static_cast<int>(steps));
}

}  // namespace

bool Hearing::same_timing(const Hearing& other) const {
  return rate == other.rate && frames == other.frames && loop.begin == other.loop.begin &&
         std::min(loop.end, frames) == std::min(other.loop.end, frames);
}

Result<Hearing> hear(const SoundFile& sound) {
  Result<Decoder> decoder = Decoder::open(sound.files, sound.path);
  if (!decoder) return decoder.error();
  Hearing heard{.rate = decoder->rate(), .is_mono = decoder->is_mono()};
  if (const auto stated = decoder->loop_points(never)) heard.loop = *stated;
  Seam seam(heard.loop);
  const Status read =
      read_through(*decoder, sound, [&](std::int64_t first, std::span<const float> stereo) {
        heard.frames = first + std::ssize(stereo) / 2;
        heard.checksum = libdeflate_crc32(heard.checksum, stereo.data(), stereo.size_bytes());
        seam.take(first, stereo);
        for (const float sample : stereo) {
          heard.peak = std::max(heard.peak, std::abs(sample));
          while (heard.bits < 32 && !fits_in_bits(sample, heard.bits)) heard.bits += 8;
        }
      });
  if (!read) return read.error();
  heard.click = seam.click();
  if (!decoder->loop_points(heard.frames)) heard.loop = {};
  return heard;
}

Status play_through(const SoundFile& sound, const Hearing& heard,
                    const std::function<void(std::span<const float>)>& take) {
  Result<Decoder> decoder = Decoder::open(sound.files, sound.path);
  if (!decoder) return decoder.error();
  return read_through(*decoder, sound, [&](std::int64_t first, std::span<const float> stereo) {
    take(stereo);
    sound.observer.progress(sound.path, first + std::ssize(stereo) / 2, heard.frames);
  });
}

}  // namespace flipbook::core::importer
