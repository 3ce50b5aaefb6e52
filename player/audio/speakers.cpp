#include "player/audio/speakers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

Speakers alac_speakers(int channels) {
  return speakers_among({"M", "LR", "CLR", "CLRC", "CLRlr", "CLRlrE", "CLRlrCE", "CLRLRlrE"},
                        channels);
}

Speakers masked_speakers(std::int64_t mask, int channels) {
  constexpr std::string_view by_bit = "LRCElrLRClr";  // and then those overhead
  Speakers speakers;
  for (std::size_t bit = 0; bit < by_bit.size(); ++bit) {
    if ((mask >> bit & 1) != 0) speakers += by_bit[bit];
  }
  if (mask != 0) speakers.resize(channels, 'C');
  return speakers;
}

Speakers apple_speakers(int layout, int channels) {
  static constexpr auto layouts = std::to_array<std::pair<int, std::string_view>>({
      {107, "CCCC"},     {108, "LRlr"},     {109, "LRlrC"},   {110, "LRlrCC"},   {111, "LRlrCClr"},
      {113, "LRC"},      {114, "CLR"},      {115, "LRCC"},    {116, "CLRC"},     {117, "LRClr"},
      {118, "LRlrC"},    {119, "LCRlr"},    {120, "CLRlr"},   {121, "LRCElr"},   {122, "LRlrCE"},
      {123, "LCRlrE"},   {124, "CLRlrE"},   {125, "LRCElrC"}, {126, "LRCElrLR"}, {127, "CLRLRlrE"},
      {128, "LRCElrlr"}, {129, "LRlrCELR"}, {131, "LRC"},     {132, "LRlr"},     {133, "LRE"},
      {134, "LREC"},     {135, "LRElr"},    {136, "LRCE"},    {137, "LRCEC"},    {138, "LRlrE"},
      {139, "LRlrCC"},   {140, "LRlrClr"},  {141, "CLRlrC"},  {142, "CLRlrCE"},  {143, "CLRlrlr"},
      {144, "CLRlrlrC"},
  });
  for (const auto& [number, speakers] : layouts) {
    if (number == layout && std::ssize(speakers) == channels) return Speakers(speakers);
  }
  return {};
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
