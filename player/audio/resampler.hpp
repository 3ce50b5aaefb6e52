#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace flipbook::core {

// A windowed-sinc rate converter with no state: each output frame is a function of its index, so
// blocks of any size, loops and seeks all give the same samples. Equal rates copy.
class Resampler {
 public:
  Resampler(int from_rate, int to_rate, double speed = 1);

  struct Range {
    std::int64_t first = 0;
    std::int64_t count = 0;
  };

  // The input frames that `output` is made from. They may start before 0.
  Range input_for(Range output) const;
  std::int64_t input_at(std::int64_t output) const;  // the first that is not before that frame
  // Makes stereo frames from index `first` on, out of exactly their `input_for`.
  void convert(std::span<const float> input, std::int64_t first, std::span<float> output) const;

 private:
  std::int64_t step_;  // an output frame lasts step_ / divisions_ input frames
  std::int64_t divisions_;
  std::int64_t phases_ = 1;  // rows of the table, less one
  std::int64_t taps_ = 1;
  std::vector<float> table_;  // each weight twice, for left and right
};

}  // namespace flipbook::core
