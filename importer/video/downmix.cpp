#include "importer/video/downmix.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flipbook::core::importer {
namespace {

constexpr double half_power = std::numbers::sqrt2 / 2;
constexpr int largest_usual_layout = 8;  // 7.1

struct Pan {
  double left = 0;
  double right = 0;
  // Room is kept for all such channels to be at their loudest together. Others seldom are.
  bool main = false;
};

// The main channels are weighed as in ITU-R BS.775.
constexpr std::pair<std::uint64_t, Pan> speaker_pans[] = {
    {AV_CH_FRONT_LEFT | AV_CH_FRONT_LEFT_OF_CENTER | AV_CH_STEREO_LEFT, {1, 0, true}},
    {AV_CH_FRONT_RIGHT | AV_CH_FRONT_RIGHT_OF_CENTER | AV_CH_STEREO_RIGHT, {0, 1, true}},
    {AV_CH_FRONT_CENTER, {half_power, half_power, true}},
    {AV_CH_BACK_LEFT | AV_CH_SIDE_LEFT, {half_power, 0, true}},
    {AV_CH_BACK_RIGHT | AV_CH_SIDE_RIGHT, {0, half_power, true}},
    {AV_CH_BACK_CENTER, {0.5, 0.5, true}},
    {AV_CH_LOW_FREQUENCY | AV_CH_LOW_FREQUENCY_2, {}},
    {AV_CH_WIDE_LEFT | AV_CH_SURROUND_DIRECT_LEFT | AV_CH_TOP_FRONT_LEFT | AV_CH_TOP_SIDE_LEFT |
         AV_CH_TOP_BACK_LEFT | AV_CH_BOTTOM_FRONT_LEFT,
     {half_power, 0}},
    {AV_CH_WIDE_RIGHT | AV_CH_SURROUND_DIRECT_RIGHT | AV_CH_TOP_FRONT_RIGHT | AV_CH_TOP_SIDE_RIGHT |
         AV_CH_TOP_BACK_RIGHT | AV_CH_BOTTOM_FRONT_RIGHT,
     {0, half_power}},
    {AV_CH_TOP_CENTER | AV_CH_TOP_FRONT_CENTER | AV_CH_TOP_BACK_CENTER | AV_CH_BOTTOM_FRONT_CENTER,
     {0.5, 0.5}}};

Pan pan_of(AVChannel channel, int index, int count) {
  for (const auto& [speakers, pan] : speaker_pans) {
    if (channel >= 0 && channel < 64 && (speakers >> channel & 1) != 0) return pan;
  }
  // Of ambisonics, W hears all around, and Y is left less right.
  if (channel == AV_CHAN_AMBISONIC_BASE) return {0.5, 0.5, true};
  if (channel == AV_CHAN_AMBISONIC_BASE + 1) return {0.5, -0.5, true};
  if (channel > AV_CHAN_AMBISONIC_BASE && channel <= AV_CHAN_AMBISONIC_END) return {};
  // Those of no known place alternate.
  if (index % 2 == 1) return {0, 1};
  return index + 1 < count ? Pan{1, 0} : Pan{half_power, half_power};
}

std::vector<Pan> pans_of(const AVChannelLayout& stated, bool everything) {
  const int count = stated.nb_channels;
  // Where the order is only a guess, the supposed LFE may be somebody's voice.
  const bool guessed = stated.order == AV_CHANNEL_ORDER_UNSPEC && count <= largest_usual_layout;
  AVChannelLayout usual{};
  if (guessed) av_channel_layout_default(&usual, count);
  std::vector<Pan> pans;
  for (int i = 0; i < count; ++i) {
    const AVChannel channel = av_channel_layout_channel_from_index(guessed ? &usual : &stated, i);
    Pan& pan = pans.emplace_back(pan_of(channel, i, count));
    const bool kept = everything || guessed || count == 1;
    if (kept && pan.left == 0 && pan.right == 0) pan = {half_power, half_power};
  }
  if (count == 1) pans[0].main = true;
  return pans;
}

}  // namespace

Downmix plan_downmix(const AVChannelLayout& layout, int outputs, bool everything) {
  const std::vector<Pan> pans = pans_of(layout, everything);
  Downmix downmix;
  double room = 0;
  double loudest = 0;
  for (int output = 0; output < outputs; ++output) {
    double main = 0;
    double all = 0;
    for (const Pan& pan : pans) {
      const double gain = outputs == 1 ? pan.left + pan.right : output == 0 ? pan.left : pan.right;
      downmix.gains.push_back(gain);
      all += std::abs(gain);
      if (pan.main) main += std::abs(gain);
    }
    room = std::max(room, main);
    loudest = std::max(loudest, all);
  }
  if (room == 0) room = 1;
  for (double& gain : downmix.gains) gain /= room;
  downmix.reach = std::max(1.0, loudest / room);
  downmix.omits =
      std::ranges::any_of(pans, [](const Pan& pan) { return pan.left == 0 && pan.right == 0; });
  return downmix;
}

bool has_sides(const AVChannelLayout& layout) {
  const std::vector<Pan> pans = pans_of(layout, false);
  return pans.size() != 1 || pans[0].left != pans[0].right;
}

}  // namespace flipbook::core::importer
