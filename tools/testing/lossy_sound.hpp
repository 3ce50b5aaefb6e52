// Tells what lossy coding accounts for, where a mix's loudness differs from its golden.
#pragma once

#include <cstddef>

#include "tools/testing/loudness.hpp"

namespace flipbook::core {

// A codec keeps a sound's level roughly, drops its highest treble, and spills some of it into the
// silences around it and the other channel.
class SoundLoss {
 public:
  SoundLoss(const RunOptions& unpacked, Time length);

  // In dB, how much further `level` is from that of a `window` than coding can take it.
  double distance_past(const Loudness& expected, std::size_t window, int side, double level) const;

 private:
  Loudness treble_;  // the dB that the mix loses with it; empty if the project does not play
};

}  // namespace flipbook::core
