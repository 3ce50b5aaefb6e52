// Whole numbers, floats, and the two laws of ITU-T G.711.
#include <bit>
#include <cmath>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

// Both laws have a sign, three bits of exponent and four of mantissa.
float from_a_law(std::uint64_t byte) {
  const int code = static_cast<int>(byte) ^ 0x55, exponent = code >> 4 & 7;
  const int step = (code & 15) << 4 | 8;
  const int size = exponent == 0 ? step : (step + 256) << (exponent - 1);
  return level_of(code >= 0x80 ? size : -size);
}

float from_mu_law(std::uint64_t byte) {
  constexpr int bias = 132;
  const int code = static_cast<int>(byte) ^ 0xff;
  const int size = ((((code & 15) << 3) + bias) << (code >> 4 & 7)) - bias;
  return level_of(code >= 0x80 ? -size : size);
}

float from_double(std::uint64_t word) {
  const auto number = std::bit_cast<double>(word);
  return std::abs(number) < 1e30 ? static_cast<float>(number) : 0;
}

BlockDecoder each_sample(const SampleLayout& layout, auto convert) {
  return [convert, width = layout.bits / 8, big = layout.big_endian](std::string_view bytes,
                                                                     std::vector<float>& samples) {
    for (; std::ssize(bytes) >= width; bytes.remove_prefix(width)) {
      const std::string_view sample = bytes.substr(0, width);
      samples.push_back(convert(big ? big_endian(sample) : little_endian(sample)));
    }
    return true;
  };
}

}  // namespace

BlockDecoder plain_decoder(const SampleLayout& layout) {
  switch (layout.coding) {
    case Coding::a_law:
      return each_sample(layout, from_a_law);
    case Coding::mu_law:
      return each_sample(layout, from_mu_law);
    case Coding::unsigned_byte:
      return each_sample(
          layout, [](std::uint64_t byte) { return level_of(static_cast<int>(byte) - 128, 8); });
    case Coding::floating_point:
      if (layout.bits == 64) return each_sample(layout, from_double);
      return each_sample(layout, [](std::uint64_t word) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(word));
      });
    default:
      const int bits = layout.coding == Coding::low_24_bits ? 24 : layout.bits;
      return each_sample(layout, [bits](std::uint64_t word) {
        return level_of(sign_extended(static_cast<std::int64_t>(word), bits), bits);
      });
  }
}

}  // namespace flipbook::core
