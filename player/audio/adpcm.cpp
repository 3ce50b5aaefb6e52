// IMA's and Microsoft's ADPCM: four bits for each sample, of a step whose size adapts.
#include <algorithm>
#include <array>
#include <utility>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

class ImaChannel {
 public:
  ImaChannel(int sample, int index) : sample_(sample), index_(std::min(index, last_index)) {}

  float level() const { return level_of(sample_); }

  float next(int code) {
    constexpr std::array index_changes{-1, -1, -1, -1, 2, 4, 6, 8};
    const int step = steps[index_];
    int change = step >> 3;
    for (int bit = 0; bit < 3; ++bit) change += (code >> bit & 1) * (step >> (2 - bit));
    sample_ = clamped_to_16_bits(sample_ + (code >= 8 ? -change : change));
    index_ = std::clamp(index_ + index_changes[code & 7], 0, last_index);
    return level();
  }

 private:
  static constexpr int last_index = 88;
  static constexpr std::array<std::int16_t, last_index + 1> steps{
      7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
      25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
      88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
      307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
      1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
      3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
      12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};

  int sample_;
  int index_;
};

struct MicrosoftChannel {
  int predictor = 0, step = 0, last = 0, before_last = 0;

  float next(int code) {
    constexpr auto weights = std::to_array<std::array<int, 2>>(
        {{256, 0}, {512, -256}, {0, 0}, {192, 64}, {240, 0}, {460, -208}, {392, -232}});
    constexpr std::array growth{230, 230, 230, 230, 307, 409, 512, 614, 768};  // by size of code
    const auto [of_last, of_before] = weights[predictor < std::ssize(weights) ? predictor : 0];
    const int expected = (last * of_last + before_last * of_before) >> 8;
    before_last = std::exchange(last, clamped_to_16_bits(expected + code * step));
    step = std::clamp(growth[code < 0 ? -code : code] * step >> 8, 16, 1 << 20);
    return level_of(last);
  }
};

// Room for a whole block, which is silent where its bytes are missing.
float* add_block(const SampleLayout& layout, std::vector<float>& samples) {
  const std::size_t filled = samples.size();
  samples.resize(filled + layout.block_frames * layout.channels);
  return samples.data() + filled;
}

}  // namespace

// The channels take turns, four bytes at a time. The first four hold a whole sample.
BlockDecoder ima_decoder(const SampleLayout& layout) {
  return [&layout](std::string_view block, std::vector<float>& samples) {
    float* out = add_block(layout, samples);
    for (int channel = 0; channel < layout.channels; ++channel) {
      BitReader bits(block, std::endian::little);
      bits.skip(std::int64_t{32} * channel);
      const int first = bits.take_signed(16);
      ImaChannel state(first, bits.take_few(16) & 0xff);
      out[channel] = state.level();
      for (std::int64_t frame = 1; frame < layout.block_frames; ++frame) {
        if (frame % 8 == 1) bits.skip(std::int64_t{32} * (layout.channels - 1));
        if (bits.left() <= 0) break;
        out[frame * layout.channels + channel] = state.next(bits.take_few(4));
      }
    }
    return true;
  };
}

BlockDecoder apple_ima_decoder(const SampleLayout& layout) {
  return [&layout](std::string_view block, std::vector<float>& samples) {
    float* out = add_block(layout, samples);
    BitReader bits(block, std::endian::little);
    for (int channel = 0; channel < layout.channels; ++channel) {
      const int high = bits.take_signed(8), low = bits.take_few(8);
      ImaChannel state(256 * high + (low & 0x80), low & 0x7f);
      for (std::int64_t frame = 0; frame < layout.block_frames && bits.left() > 0; ++frame)
        out[frame * layout.channels + channel] = state.next(bits.take_few(4));
    }
    return true;
  };
}

BlockDecoder microsoft_adpcm_decoder(const SampleLayout& layout) {
  return [&layout](std::string_view block, std::vector<float>& samples) {
    std::vector<MicrosoftChannel> channels(layout.channels);
    BitReader header(block, std::endian::little);
    for (auto& channel : channels) channel.predictor = header.take_few(8);
    for (auto& channel : channels) channel.step = header.take_signed(16);
    for (auto& channel : channels) channel.last = header.take_signed(16);
    for (auto& channel : channels) channel.before_last = header.take_signed(16);
    for (const auto& channel : channels) samples.push_back(level_of(channel.before_last));
    for (const auto& channel : channels) samples.push_back(level_of(channel.last));

    BitReader codes(block);
    codes.skip(header.position());
    for (std::int64_t frame = 2; frame < layout.block_frames; ++frame) {
      for (auto& channel : channels) samples.push_back(channel.next(codes.take_signed(4)));
    }
    return true;
  };
}

}  // namespace flipbook::core
