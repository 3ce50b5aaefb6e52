// GSM 06.10 speech, in the standard's own fixed-point arithmetic. Pulses excite a pitch filter and
// then a model of the throat.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

class GsmDecoder {
 public:
  explicit GsmDecoder(bool microsoft) : microsoft_(microsoft) {}

  // Microsoft packs two frames in a block. Otherwise there is one, after a signature.
  bool operator()(std::string_view block, std::vector<float>& samples) {
    BitReader bits(block, microsoft_ ? std::endian::little : std::endian::big);
    if (!microsoft_) bits.skip(4);
    while (bits.left() >= frame_bits) decode_frame(bits, samples);
    return true;
  }

 private:
  static constexpr int frame_bits = 260, part_samples = 40, longest_lag = 120;
  using Eight = std::array<int, 8>;

  static int sum(int a, int b) { return clamped_to_16_bits(a + b); }
  static int product(int a, int b) { return clamped_to_16_bits((a * b + 0x4000) >> 15); }

  void decode_frame(BitReader& bits, std::vector<float>& samples) {
    const Eight before = std::exchange(log_areas_, take_log_areas(bits));
    Eight reflections{};
    for (int n = 0; n < 4 * part_samples; ++n) {
      if (n % part_samples == 0) take_excitation(bits);
      if (n == 0 || n == 13 || n == 27 || n == 40) reflections = reflections_at(n, before);
      int sample = excitation_[longest_lag + n % part_samples];
      for (int i = 7; i >= 0; --i) {
        sample = sum(sample, -product(reflections[i], lattice_[i]));
        lattice_[i + 1] = sum(lattice_[i], product(reflections[i], sample));
      }
      lattice_[0] = sample;
      emphasis_ = sum(sample, product(emphasis_, 28180));
      samples.push_back(level_of(sum(emphasis_, emphasis_) & ~7));
    }
  }

  static Eight take_log_areas(BitReader& bits) {
    constexpr Eight widths{6, 6, 5, 5, 4, 4, 3, 3};
    constexpr Eight offsets{0, 0, 2048, -2560, 94, -1792, -341, -1144};
    constexpr Eight scales{13107, 13107, 13107, 13107, 19223, 17476, 31454, 29708};
    Eight areas{};
    for (int i = 0; i < 8; ++i) {
      const int code = bits.take_few(widths[i]) - (1 << (widths[i] - 1));
      const int half = product(scales[i], sum(1024 * code, -2 * offsets[i]));
      areas[i] = sum(half, half);
    }
    return areas;
  }

  // The throat moves from the last frame's shape to this one's in three steps.
  Eight reflections_at(int n, const Eight& before) const {
    Eight reflections{};
    for (int i = 0; i < 8; ++i) {
      const int from = before[i], to = log_areas_[i];
      int area = to;
      if (n == 13) area = (from >> 1) + (to >> 1);
      if (n == 0 || n == 27) area = (from >> 2) + (to >> 2) + ((n == 0 ? from : to) >> 1);
      int size = std::abs(area);
      size = size < 11059 ? 2 * size : size < 20070 ? size + 11059 : sum(size >> 2, 26112);
      reflections[i] = area < 0 ? -size : size;
    }
    return reflections;
  }

  void take_excitation(BitReader& bits) {
    constexpr std::array gains{3277, 11469, 21299, 32767};
    if (const int lag = bits.take_few(7); lag >= part_samples && lag <= longest_lag) lag_ = lag;
    const int gain = gains[bits.take(2)];
    const int first_pulse = bits.take_few(2);

    // The pulses' scale, as a float with three bits of mantissa.
    int mantissa = bits.take_few(6);
    int exponent = std::max(0, (mantissa >> 3) - 1);
    for (mantissa -= 8 * exponent; mantissa < 8; --exponent) mantissa = 2 * mantissa + 1;
    const int shift = 6 - exponent;

    std::shift_left(excitation_.begin(), excitation_.end(), part_samples);
    int* part = &excitation_[longest_lag];
    for (int n = 0; n < part_samples; ++n) part[n] = product(gain, part[n - lag_]);
    for (int n = first_pulse; n < first_pulse + 3 * 13; n += 3) {
      const int pulse = product(2048 * mantissa + 2047, 4096 * (2 * bits.take_few(3) - 7));
      part[n] = sum(part[n], sum(pulse, (1 << shift) >> 1) >> shift);
    }
  }

  bool microsoft_;
  Eight log_areas_{};
  std::array<int, 9> lattice_{};
  std::array<int, longest_lag + part_samples> excitation_{};
  int lag_ = part_samples;
  int emphasis_ = 0;
};

}  // namespace

BlockDecoder gsm_decoder(const SampleLayout& layout) {
  return GsmDecoder(layout.coding == Coding::microsoft_gsm);
}

}  // namespace flipbook::core
