// How any layout of channels folds down to mono or stereo.
#pragma once

#include <vector>

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

struct Downmix {
  std::vector<double> gains;  // a row for each output, and in it a gain for each input
  double reach = 1;           // how loud an output can get; over 1, it may have to be turned down
  bool omits = false;         // some input is not heard
};

// A downmix leaves out the LFE, and what stereo cannot place of ambisonics, unless `everything`.
Downmix plan_downmix(const AVChannelLayout& layout, int outputs, bool everything);

// Whether stereo would hold more of it than mono: not so for a lone centre, but for a lone left.
bool has_sides(const AVChannelLayout& layout);

}  // namespace flipbook::core::importer
