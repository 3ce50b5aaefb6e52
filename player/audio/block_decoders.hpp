// One decoder for each way that a chunked file codes its samples.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "player/audio/sample_layout.hpp"

namespace flipbook::core {

// Adds the interleaved samples of the next block, or fewer when that is cut short. False when it is
// damaged. A decoder of plain samples takes any number of blocks at once.
using BlockDecoder = std::function<bool(std::string_view block, std::vector<float>& samples)>;

// `layout` must outlive the decoder.
BlockDecoder plain_decoder(const SampleLayout& layout);
BlockDecoder ima_decoder(const SampleLayout& layout);
BlockDecoder apple_ima_decoder(const SampleLayout& layout);
BlockDecoder microsoft_adpcm_decoder(const SampleLayout& layout);
BlockDecoder alac_decoder(const SampleLayout& layout);
BlockDecoder gsm_decoder(const SampleLayout& layout);
BlockDecoder g721_decoder();
BlockDecoder dwvw_decoder(const SampleLayout& layout);

// Of a signed whole number of `bits`, so that full scale is 1.
inline float level_of(std::int32_t sample, int bits = 16) {
  return static_cast<float>(sample) / static_cast<float>(std::int64_t{1} << (bits - 1));
}

}  // namespace flipbook::core
