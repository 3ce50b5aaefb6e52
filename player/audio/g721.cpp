// ITU-T G.721, which is G.726 at 32 kbit/s, in the standard's own fixed-point arithmetic.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

// The predictor multiplies in a floating point of its own.
struct G721Float {
  bool negative = false;
  int exponent = 0;
  int mantissa = 32;

  static G721Float of(bool negative, int size) {
    const auto exponent = static_cast<int>(std::bit_width(static_cast<unsigned>(size)));
    return {negative, exponent, size == 0 ? 32 : (size << 6) >> exponent};
  }

  int times(int weight) const {
    const G721Float other = of(weight < 0, std::abs(weight >> 2) & 0x1fff);
    // The standard rounds here. libsndfile, which writes such WAVs, does not, and the two diverge.
    const std::int64_t digits = mantissa * other.mantissa >> 4;
    const auto size = static_cast<int>(digits << (exponent + other.exponent) >> 19 & 0x7fff);
    return negative == other.negative ? size : -size;
  }
};

class G721Decoder {
 public:
  bool operator()(std::string_view block, std::vector<float>& samples) {
    for (BitReader bits(block, std::endian::little); bits.left() > 0;)
      samples.push_back(level_of(clamped_to_16_bits(std::int64_t{4} * next(bits.take_few(4)))));
    return true;
  }

 private:
  int next(int code) {
    constexpr std::array log_sizes{-2048, 4, 135, 213, 273, 323, 373, 425};
    const bool falls = code >= 8;
    const int rank = falls ? 15 - code : code;
    const int scale = mixed_scale();
    const int log_size = log_sizes[rank] + (scale >> 2);
    const int size = log_size < 0 ? 0 : (128 + (log_size & 127)) << (log_size >> 7) >> 7;
    const int change = falls ? -size : size;

    int from_changes = 0;
    for (int i = 0; i < 6; ++i) from_changes += changes_[i].times(zeros_[i]);
    const int from_samples = samples_[0].times(poles_[0]) + samples_[1].times(poles_[1]);
    const int sample =
        sign_extended((sign_extended(from_changes + from_samples, 16) >> 1) + change, 16);

    const bool tone_ends = has_tone_ && size > tone_limit();
    adapt_poles((sign_extended(from_changes, 16) >> 1) + change);
    for (int i = 0; i < 6; ++i) {
      const int pull = size == 0 ? 0 : falls == changes_[i].negative ? 128 : -128;
      zeros_[i] = sign_extended(zeros_[i] + pull - (zeros_[i] >> 8), 16);
    }
    if (tone_ends) {
      poles_ = {};
      zeros_ = {};
    }
    has_tone_ = poles_[1] < -11776;
    adapt_scale(rank, scale);
    if (tone_ends) haste_ = 256;

    std::shift_right(changes_.begin(), changes_.end(), 1);
    changes_[0] = G721Float::of(falls, size);
    samples_ = {G721Float::of(sample < 0, std::abs(sample) & 0x7fff), samples_[0]};
    return sample;
  }

  int mixed_scale() const {
    const int slow = slow_scale_ >> 6;
    return slow + (fast_scale_ - slow) * std::min(haste_ >> 2, 64) / 64;
  }

  int tone_limit() const {
    const int exponent = slow_scale_ >> 15;
    const int limit = exponent > 9 ? 31 << 10 : (32 + (slow_scale_ >> 10 & 31)) << exponent;
    return (limit + (limit >> 1)) >> 1;
  }

  // `rest` is the part of the sample that the poles did not predict.
  void adapt_poles(int rest) {
    const int sign = rest < 0 ? -1 : 1;
    const int like_last = rest == 0 ? 0 : sign * signs_[0];
    const int like_before = rest == 0 ? 0 : sign * signs_[1];
    signs_ = {sign, signs_[0]};
    const int from_first = std::clamp(-like_last * poles_[0], -8191, 8191) >> 5;
    poles_[1] =
        std::clamp(poles_[1] - (poles_[1] >> 7) + from_first + 128 * like_before, -12288, 12288);
    const int limit = 15360 - poles_[1];
    poles_[0] = std::clamp(poles_[0] - (poles_[0] >> 8) + 192 * like_last, -limit, limit);
  }

  void adapt_scale(int rank, int scale) {
    constexpr std::array growth{-12, 18, 41, 64, 112, 198, 355, 1122};
    constexpr std::array activity{0, 0, 0, 1, 1, 1, 3, 7};
    fast_scale_ = std::clamp(scale + ((32 * growth[rank] - scale) >> 5), 544, 5120);
    slow_scale_ += fast_scale_ + (-slow_scale_ >> 6);
    short_activity_ += (512 * activity[rank] - short_activity_) >> 5;
    long_activity_ += (2048 * activity[rank] - long_activity_) >> 7;
    const bool is_unsteady = scale < 1536 || has_tone_ ||
                             std::abs(4 * short_activity_ - long_activity_) >= long_activity_ >> 3;
    haste_ += ((is_unsteady ? 512 : 0) - haste_) >> 4;
  }

  std::array<int, 2> poles_{};  // the weights of `samples_`
  std::array<int, 6> zeros_{};  // and of `changes_`
  std::array<G721Float, 2> samples_;
  std::array<G721Float, 6> changes_;
  std::array<int, 2> signs_{1, 1};
  bool has_tone_ = false;
  int fast_scale_ = 544, slow_scale_ = 34816;  // logarithms
  int haste_ = 0;                              // how much the fast one counts
  int short_activity_ = 0, long_activity_ = 0;
};

}  // namespace

BlockDecoder g721_decoder() {
  return G721Decoder();
}

}  // namespace flipbook::core
