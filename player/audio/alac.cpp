// Apple Lossless. A block is a row of elements of one or two channels, each of which is the errors
// of an adaptive predictor, in an adaptive Golomb code.
#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

struct AlacSettings {
  int bits, adaptation, first_mean, longest_suffix;

  explicit AlacSettings(std::string_view cookie)
      : bits(byte(cookie, 5)),
        adaptation(byte(cookie, 6)),
        first_mean(byte(cookie, 7)),
        longest_suffix(std::clamp(byte(cookie, 8), 1, 31)) {}

  static int byte(std::string_view cookie, int at) { return static_cast<std::uint8_t>(cookie[at]); }
};

std::int64_t take_golomb(BitReader& bits, int suffix_bits, int escape_bits) {
  constexpr int escape = 9;
  const std::int64_t prefix = bits.count_until(0, escape);
  if (prefix == escape) return bits.take(escape_bits);
  const std::int64_t high = bits.take(suffix_bits - 1);
  return (prefix << suffix_bits) - prefix + (high == 0 ? 0 : 2 * high + bits.take(1) - 1);
}

int sign_of(std::int64_t number) {
  return number > 0 ? 1 : number < 0 ? -1 : 0;
}

class AlacChannel {
 public:
  explicit AlacChannel(BitReader& bits)
      : predicts_twice_(bits.take(4) != 0),
        weight_shift_(bits.take_few(4)),
        adaptation_quarters_(bits.take_few(3)),
        weights_(bits.take(5)) {
    for (int& weight : weights_) weight = bits.take_signed(16);
  }

  // `samples` are zeros so far.
  void take_samples(BitReader& bits, const AlacSettings& settings, int width,
                    std::span<std::int32_t> samples) {
    constexpr std::size_t only_sums = 31;
    take_errors(bits, settings, width, samples);
    if (predicts_twice_) add_up(samples, width);
    if (weights_.size() == only_sums) {
      add_up(samples, width);
    } else if (!weights_.empty()) {
      add_up(samples.first(std::min(samples.size(), weights_.size() + 1)), width);
      predict(samples, width);
    }
  }

 private:
  void take_errors(BitReader& bits, const AlacSettings& settings, int width,
                   std::span<std::int32_t> errors) const {
    const std::uint32_t adaptation = settings.adaptation * adaptation_quarters_ / 4;
    std::uint32_t mean = settings.first_mean;  // times 512
    bool after_zeros = false;
    for (std::int64_t i = 0; i < std::ssize(errors) && bits.left() >= 0; ++i) {
      const int suffix = std::min(31 - std::countl_zero((mean >> 9) + 3), settings.longest_suffix);
      const auto code = static_cast<std::uint32_t>(take_golomb(bits, suffix, width) + after_zeros);
      errors[i] = static_cast<std::int32_t>((code >> 1) ^ (0 - (code & 1)));
      mean = code > 0xffff ? 0xffff : mean + adaptation * code - (adaptation * mean >> 9);
      after_zeros = false;
      if (mean >= 128 || i + 1 == std::ssize(errors)) continue;
      const int run_suffix = std::countl_zero(mean) - 24 + static_cast<int>((mean + 16) >> 6);
      const std::int64_t zeros = take_golomb(bits, run_suffix, 16);
      i += zeros;
      after_zeros = zeros < 0xffff;
      mean = 0;
    }
  }

  static void add_up(std::span<std::int32_t> samples, int width) {
    for (std::size_t i = 1; i < samples.size(); ++i)
      samples[i] = sign_extended(std::int64_t{samples[i - 1]} + samples[i], width);
  }

  void predict(std::span<std::int32_t> samples, int width) {
    const std::int64_t order = std::ssize(weights_);
    for (std::int64_t i = order + 1; i < std::ssize(samples); ++i) {
      const std::int64_t base = samples[i - order - 1];
      std::int64_t error = samples[i], sum = (1 << weight_shift_) >> 1;
      for (std::int64_t j = 0; j < order; ++j) sum += (samples[i - 1 - j] - base) * weights_[j];
      samples[i] = sign_extended(base + (sign_extended(sum, 32) >> weight_shift_) + error, width);

      // From the oldest on, the weights move until they account for the error.
      const int sign = sign_of(error);
      for (std::int64_t j = order - 1; j >= 0 && error * sign > 0; --j) {
        const std::int64_t fall = base - samples[i - 1 - j];
        const int pull = sign_of(fall) * sign;
        weights_[j] = sign_extended(weights_[j] - pull, 16);
        error -= (fall * pull >> weight_shift_) * (order - j);
      }
    }
  }

  bool predicts_twice_;
  int weight_shift_;
  int adaptation_quarters_;
  std::vector<int> weights_;  // of the latest sample first
};

using AlacElement = std::span<std::vector<std::int32_t>>;  // the samples of each of its channels

// The lowest `low_bits` of each sample are noise, which is stored as it is.
bool take_coded_element(BitReader& bits, const AlacSettings& settings, int low_bits,
                        AlacElement channels) {
  const int count = static_cast<int>(channels.size());
  const int width = settings.bits - low_bits + count - 1;
  if (low_bits >= settings.bits || width > 32) return false;
  const int mix_shift = std::min(bits.take_few(8), 31), mix = bits.take_signed(8);
  std::vector<AlacChannel> codes;
  codes.reserve(count);
  for (int c = 0; c < count; ++c) codes.emplace_back(bits);
  BitReader low = bits;
  bits.skip(std::ssize(channels[0]) * count * low_bits);
  for (int c = 0; c < count; ++c) codes[c].take_samples(bits, settings, width, channels[c]);

  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    std::array<std::int64_t, 2> pair{channels.front()[i], channels.back()[i]};
    if (count == 2 && mix != 0) {
      const std::int64_t right = pair[0] - (pair[1] * mix >> mix_shift);
      pair = {right + pair[1], right};
    }
    for (int c = 0; c < count; ++c)
      channels[c][i] = sign_extended(pair[c] << low_bits | low.take(low_bits), settings.bits);
  }
  return true;
}

bool take_element(BitReader& bits, const AlacSettings& settings, std::int64_t most_frames,
                  AlacElement channels) {
  bits.skip(16);
  const bool is_short = bits.take(1) == 1;
  const int low_bits = 8 * bits.take_few(2);
  const bool is_coded = bits.take(1) == 0;
  const std::int64_t frames = is_short ? bits.take(32) : most_frames;
  if (frames > most_frames) return false;
  for (auto& samples : channels) samples.assign(frames, 0);
  if (is_coded) return take_coded_element(bits, settings, low_bits, channels);
  for (std::int64_t i = 0; i < frames; ++i) {
    for (auto& samples : channels) samples[i] = bits.take_signed(settings.bits);
  }
  return true;
}

}  // namespace

BlockDecoder alac_decoder(const SampleLayout& layout) {
  return [&layout](std::string_view block, std::vector<float>& samples) {
    constexpr int single = 0, pair = 1, bass = 3;  // the kinds of element that hold sound
    const AlacSettings settings(layout.cookie);
    if (settings.bits < 8 || settings.bits > 32) return false;
    std::vector<std::vector<std::int32_t>> channels(layout.channels);
    BitReader bits(block);
    for (AlacElement rest = channels; !rest.empty();) {
      const int kind = bits.take_few(3);
      const std::size_t count = kind == pair ? 2 : kind == single || kind == bass ? 1 : 0;
      if (count == 0 || count > rest.size() ||
          !take_element(bits, settings, layout.block_frames, rest.first(count)) ||
          bits.left() < 0 || rest[0].size() != channels[0].size())
        return false;
      rest = rest.subspan(count);
    }
    for (std::size_t i = 0; i < channels[0].size(); ++i) {
      for (const auto& channel : channels) samples.push_back(level_of(channel[i], settings.bits));
    }
    return true;
  };
}

}  // namespace flipbook::core
