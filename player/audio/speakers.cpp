#include "player/audio/speakers.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

constexpr float loudest_sample = 1e6;  // a float file may hold anything, NaN included

using Pan = std::array<float, 2>;

// How much of a channel goes to the side whose own speakers are `front` and `behind`.
float share_of(char speaker, char front, char behind) {
  constexpr float half_power = 0.70710678F;
  if (speaker == 'M' || speaker == front) return 1;
  return speaker == 'C' || speaker == behind ? half_power : 0;
}

Speakers speakers_among(const std::array<const char*, 8>& orders, int channels) {
  return channels <= std::ssize(orders) ? orders[channels - 1] : Speakers(channels, 'C');
}

}  // namespace

Speakers usual_speakers(int channels) {
  return speakers_among({"M", "LR", "LRC", "LRlr", "LRClr", "LRCElr", "LRCEClr", "LRCElrlr"},
                        channels);
}

Speakers ogg_speakers(int channels) {
  return speakers_among({"M", "LR", "LCR", "LRlr", "LCRlr", "LCRlrE", "LCRlrCE", "LCRlrlrE"},
                        channels);
}

StereoFold::StereoFold(std::string_view speakers) {
  Pan sum{};
  for (const char speaker : speakers) {
    const Pan& pan =
        pans_.emplace_back(Pan{share_of(speaker, 'L', 'l'), share_of(speaker, 'R', 'r')});
    sum = {sum[0] + pan[0], sum[1] + pan[1]};
  }
  // Scaled so that full-scale channels cannot clip either side.
  const float most = std::max({sum[0], sum[1], 1.0F});
  for (Pan& pan : pans_) pan = {pan[0] / most, pan[1] / most};
}

void StereoFold::apply(std::span<const float> interleaved, float* stereo) const {
  for (auto in = interleaved.begin(); in != interleaved.end(); stereo += 2) {
    stereo[0] = stereo[1] = 0;
    for (const Pan& pan : pans_) {
      const float sample = std::abs(*in) < loudest_sample ? *in : 0;
      stereo[0] += sample * pan[0];
      stereo[1] += sample * pan[1];
      ++in;
    }
  }
}

}  // namespace flipbook::core
