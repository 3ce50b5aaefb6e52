#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

namespace flipbook::core {

// The low `bits` of `number`, from 1 to 32 of them, in two's complement.
inline std::int32_t sign_extended(std::int64_t number, int bits) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(number) << (32 - bits)) >>
         (32 - bits);
}

inline int clamped_to_16_bits(std::int64_t number) {
  return static_cast<int>(std::clamp<std::int64_t>(number, INT16_MIN, INT16_MAX));
}

// Past the end there are zeros.
class BitReader {
 public:
  // `order` is that of the bits in a byte, and in a number.
  explicit BitReader(std::string_view bytes, std::endian order = std::endian::big)
      : bytes_(bytes), order_(order) {}

  // Up to 32.
  std::int64_t take(int count) {
    std::int64_t number = 0;
    for (int done = 0; done < count;) {
      const int used = static_cast<int>(position_ % 8), part = std::min(count - done, 8 - used);
      const std::int64_t byte = left() > 0 ? static_cast<std::uint8_t>(bytes_[position_ / 8]) : 0;
      const int mask = (1 << part) - 1;
      number = order_ == std::endian::big ? number << part | (byte >> (8 - used - part) & mask)
                                          : number | (byte >> used & mask) << done;
      done += part;
      position_ += part;
    }
    return number;
  }
  int take_few(int count) { return static_cast<int>(take(count)); }
  std::int32_t take_signed(int count) { return sign_extended(take(count), count); }
  // How many bits, up to `most`, come before one that is `stop`.
  int count_until(int stop, int most) {
    int count = 0;
    while (count < most && take(1) != stop) ++count;
    return count;
  }
  void skip(std::int64_t count) { position_ += count; }

  std::int64_t position() const { return position_; }
  std::int64_t left() const { return 8 * std::ssize(bytes_) - position_; }  // negative past the end

 private:
  std::string_view bytes_;
  std::endian order_;
  std::int64_t position_ = 0;
};

}  // namespace flipbook::core
