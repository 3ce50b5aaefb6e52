#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "player/audio/decoder.hpp"
#include "player/audio/resampler.hpp"

namespace flipbook::core {

// Links that play in turn, each converted from its own rate.
class ChainCodec : public SoundCodec {
 public:
  std::optional<std::int64_t> measure() final { return length_; }
  std::optional<std::int64_t> read(std::int64_t first, float* into, std::int64_t frames) final;

 protected:
  void add_link(int its_rate, std::int64_t frames);  // once `rate` is set
  // Where a frame of a link comes in the whole.
  std::int64_t place_of(std::size_t link, std::int64_t frame) const;

  // Stereo frames of a link, at its own rate. False where it is damaged.
  virtual bool read_link(std::size_t link, Resampler::Range range, float* stereo) = 0;

 private:
  struct Link {
    std::int64_t start;
    int rate;
    std::int64_t frames;  // at that rate
  };

  const Resampler& resampler_from(int its_rate);

  std::vector<Link> links_;
  std::int64_t length_ = 0;
  std::map<int, Resampler> resamplers_;
  std::vector<float> input_;
};

}  // namespace flipbook::core
