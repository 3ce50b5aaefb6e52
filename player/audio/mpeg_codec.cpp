// MP3 and MP2.
#include <algorithm>
#include <iterator>
#include <utility>

#include "player/audio/chain_codec.hpp"
#include "player/audio/mpeg_decoder.hpp"
#include "player/audio/mpeg_index.hpp"

namespace flipbook::core {
namespace {

class MpegCodec final : public ChainCodec {
 public:
  MpegCodec(FileCursor& file, std::shared_ptr<const MpegIndex> index)
      : file_(file), index_(std::move(index)), frames_(index_->landmarks.front().frames) {
    rate = index_->first.header.rate();
    doubles_mono = index_->first.header.channels() == 1;
    for (const auto& stretch : index_->stretches)
      add_link(stretch.rate, stretch.end - stretch.begin);
  }

 private:
  bool read_link(std::size_t link, Resampler::Range range, float* stereo) override {
    const std::int64_t first = index_->stretches[link].begin + range.first;
    approach(first);
    for (forget_before(first); window_end() < first + range.count; forget_before(first)) {
      if (!decode_frame()) return false;
    }
    std::copy_n(window_.begin(), 2 * range.count, stereo);
    return true;
  }

  std::int64_t window_end() const { return window_first_ + std::ssize(window_) / 2; }

  void forget_before(std::int64_t position) {
    const std::int64_t count = std::min(position, window_end()) - window_first_;
    window_.erase(window_.begin(), window_.begin() + 2 * count);
    window_first_ += count;
  }

  // Gets to where decoding on will give `position` as playing through does. A frame overlaps those
  // before it, whose own bits may lie some way back.
  void approach(std::int64_t position) {
    constexpr std::int64_t overlap = 3456, reservoir_bytes = 2048;  // with the headers among them
    const auto& landmarks = index_->landmarks;
    auto start =
        std::prev(std::ranges::upper_bound(landmarks, std::max<std::int64_t>(position - overlap, 0),
                                           {}, &MpegIndex::Landmark::decoded));
    const std::int64_t latest_offset = start->frames.position() - reservoir_bytes;
    while (start != landmarks.begin() && start->frames.position() > latest_offset) --start;
    if (position >= window_first_ && start->decoded <= window_end()) return;
    frames_ = start->frames;
    decoder_.reset();
    window_.clear();
    window_first_ = start->decoded;
  }

  // An MP3 has no checksums to tell damage by, so a frame that makes no sense is only silent.
  bool decode_frame() {
    const auto frame = frames_.next(file_);
    if (!frame) return false;
    const MpegHeader header = frame->header;
    if (!decoder_ || frame->follows_gap || !header.is_like(last_) ||
        header.is_free_format() != last_.is_free_format()) {
      auto opened = MpegDecoder::open(*frame);
      decoder_ = opened ? std::move(*opened) : nullptr;
    }
    last_ = header;
    if (!decoder_ ||
        !decoder_->decode(*frame, file_.bytes_at(frame->offset, frame->bytes), samples_))
      samples_.fill(0);
    const std::size_t channels = header.channels();
    for (std::size_t at = 0; at < channels * header.samples(); at += channels) {
      window_.push_back(samples_[at]);
      window_.push_back(samples_[at + channels - 1]);
    }
    return true;
  }

  FileCursor& file_;
  std::shared_ptr<const MpegIndex> index_;
  MpegFrames frames_;
  std::unique_ptr<MpegDecoder> decoder_;
  MpegHeader last_;
  MpegDecoder::Samples samples_{};
  std::vector<float> window_;  // the stereo frames last decoded
  std::int64_t window_first_ = 0;
};

}  // namespace

OpenedCodec open_mpeg(FileCursor& file, std::shared_ptr<const MpegIndex> index) {
  if (const auto decoder = MpegDecoder::open(index->first); !decoder)
    return of_file(file.path(), decoder.error());
  return {std::make_unique<MpegCodec>(file, std::move(index))};
}

}  // namespace flipbook::core
