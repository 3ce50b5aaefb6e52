#pragma once

#include <span>
#include <vector>

#include "importer/video/av.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

struct SoundFormat {
  int rate = 0;      // samples a second
  int channels = 0;  // 1 or 2
  int bits = 16;     // or 24

  // Samples are interleaved, in 16 bits or in the top of 32.
  AVSampleFormat sample_format() const { return bits > 16 ? AV_SAMPLE_FMT_S32 : AV_SAMPLE_FMT_S16; }
  std::size_t sample_bytes() const { return (bits > 16 ? 4 : 2) * channels; }
  std::int64_t samples_in(Time time) const {
    return av_rescale(time.count(), rate, flicks_per_second);
  }
};

// After a failure it ignores its input, and `finish` reports the failure.
class FlacWriter {
 public:
  // With an empty `file`, it only counts bytes.
  FlacWriter(const SoundFormat& format, const fs::path& file) : format_(format) {
    status_ = open(file);
  }
  FlacWriter(const FlacWriter&) = delete;
  FlacWriter& operator=(const FlacWriter&) = delete;
  ~FlacWriter();

  void write(std::span<const double> samples);  // interleaved, and clipped at 1
  bool failed() const { return status_ < 0; }
  Result<std::uint64_t> finish();  // the bytes written

 private:
  int open(const fs::path& file);
  void encode_block();
  void send(const AVFrame* frame);

  SoundFormat format_;
  CodecPtr encoder_;
  AVFormatContext* muxer_ = nullptr;
  std::vector<double> block_;
  std::int64_t count_ = 0;  // samples encoded, in each channel
  std::uint64_t bytes_ = 0;
  int status_ = 0;
};

}  // namespace flipbook::core::importer
