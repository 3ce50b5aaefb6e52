// Any number of channels to stereo.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core {

// A letter for each channel: M mono, L and R in front, l and r to the side or behind, C centre,
// E bass effects.
using Speakers = std::string;

// For a file that does not name its channels.
Speakers usual_speakers(int channels);
Speakers ogg_speakers(int channels);
Speakers alac_speakers(int channels);

// By WAV's bit for each speaker, or by Core Audio's number for a layout. Empty when it says
// nothing.
Speakers masked_speakers(std::int64_t mask, int channels);
Speakers apple_speakers(int layout, int channels);

class StereoFold {
 public:
  explicit StereoFold(std::string_view speakers);

  std::size_t channels() const { return pans_.size(); }
  // Writes a pair to `stereo` for each frame of `interleaved`.
  void apply(std::span<const float> interleaved, float* stereo) const;

 private:
  std::vector<std::array<float, 2>> pans_;  // how much of a channel goes left and right
};

}  // namespace flipbook::core
