// Delta With Variable Word Width, a sampler's lossless coding. Each sample is a change in the width
// of the deltas, and then a delta.
#include <string>

#include "player/audio/bit_reader.hpp"
#include "player/audio/block_decoders.hpp"

namespace flipbook::core {
namespace {

class DwvwDecoder {
 public:
  explicit DwvwDecoder(int bits) : bits_(bits) {}

  bool operator()(std::string_view block, std::vector<float>& samples) {
    unread_ += block;
    BitReader bits(unread_);
    bits.skip(used_bits_);
    for (; take_sample(bits); used_bits_ = bits.position())
      samples.push_back(level_of(sample_, bits_));
    unread_.erase(0, used_bits_ / 8);
    used_bits_ %= 8;
    return true;
  }

 private:
  // False when it goes on in the next block.
  bool take_sample(BitReader& bits) {
    int change = bits.count_until(1, bits_ / 2);
    if (change != 0 && bits.take(1) == 1) change = -change;
    const int width = (width_ + change + bits_) % bits_;
    int delta = 0;
    if (width > 0) {
      delta = 1 << (width - 1) | bits.take_few(width - 1);
      const bool falls = bits.take(1) == 1;
      if (delta == (1 << (bits_ - 1)) - 1) delta += bits.take_few(1);
      if (falls) delta = -delta;
    }
    if (bits.left() < 0) return false;
    width_ = width;
    sample_ = sign_extended(sample_ + delta, bits_);
    return true;
  }

  int bits_;
  int width_ = 0;
  int sample_ = 0;
  std::string unread_;
  std::int64_t used_bits_ = 0;  // of those
};

}  // namespace

BlockDecoder dwvw_decoder(const SampleLayout& layout) {
  return DwvwDecoder(layout.bits);
}

}  // namespace flipbook::core
