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

// The main channels are weighed as in ITU-R BS.775. Those of no known place alternate.
Pan pan_of(AVChannel channel, int index, int count) {
  switch (static_cast<int>(channel)) {
    case AV_CHAN_FRONT_LEFT:
    case AV_CHAN_FRONT_LEFT_OF_CENTER:
    case AV_CHAN_STEREO_LEFT:
      return {1, 0, true};
    case AV_CHAN_FRONT_RIGHT:
    case AV_CHAN_FRONT_RIGHT_OF_CENTER:
    case AV_CHAN_STEREO_RIGHT:
      return {0, 1, true};
    case AV_CHAN_FRONT_CENTER:
      return {half_power, half_power, true};
    case AV_CHAN_BACK_LEFT:
    case AV_CHAN_SIDE_LEFT:
      return {half_power, 0, true};
    case AV_CHAN_BACK_RIGHT:
    case AV_CHAN_SIDE_RIGHT:
      return {0, half_power, true};
    case AV_CHAN_BACK_CENTER:
    case AV_CHAN_AMBISONIC_BASE:  // W, which hears all around
      return {0.5, 0.5, true};
    case AV_CHAN_AMBISONIC_BASE + 1:  // Y, which is left less right
      return {0.5, -0.5, true};
    case AV_CHAN_LOW_FREQUENCY:
    case AV_CHAN_LOW_FREQUENCY_2:
      return {};
    case AV_CHAN_WIDE_LEFT:
    case AV_CHAN_SURROUND_DIRECT_LEFT:
    case AV_CHAN_TOP_FRONT_LEFT:
    case AV_CHAN_TOP_SIDE_LEFT:
    case AV_CHAN_TOP_BACK_LEFT:
    case AV_CHAN_BOTTOM_FRONT_LEFT:
      return {half_power, 0};
    case AV_CHAN_WIDE_RIGHT:
    case AV_CHAN_SURROUND_DIRECT_RIGHT:
    case AV_CHAN_TOP_FRONT_RIGHT:
    case AV_CHAN_TOP_SIDE_RIGHT:
    case AV_CHAN_TOP_BACK_RIGHT:
    case AV_CHAN_BOTTOM_FRONT_RIGHT:
      return {0, half_power};
    case AV_CHAN_TOP_CENTER:
    case AV_CHAN_TOP_FRONT_CENTER:
    case AV_CHAN_TOP_BACK_CENTER:
    case AV_CHAN_BOTTOM_FRONT_CENTER:
      return {0.5, 0.5};
    default:
      if (channel > AV_CHAN_AMBISONIC_BASE && channel <= AV_CHAN_AMBISONIC_END) return {};
      if (index % 2 == 1) return {0, 1};
      return index + 1 < count ? Pan{1, 0} : Pan{half_power, half_power};
  }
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
