// Vorbis and Opus. The links of a file play in turn, at the highest of their rates.
#include <algorithm>
#include <iterator>
#include <utility>

#include "player/audio/chain_codec.hpp"
#include "player/audio/ogg_index.hpp"
#include "player/audio/ogg_stream.hpp"

namespace flipbook::core {
namespace {

// Any frames of one link, in stereo at its own rate. Reading on is quickest.
class LinkReader {
 public:
  LinkReader(FileCursor& file, const OggLink& link) : link_(link), pages_(file) {}

  // False where it is damaged.
  bool read(Resampler::Range range, float* stereo) {
    const std::int64_t first = link_.lead_in + range.first, end = first + range.count;
    if (!approach(first)) return false;
    for (forget_before(first); window_end() < end; forget_before(first)) {
      if (!decode_page()) return false;
    }
    std::copy_n(window_.begin(), 2 * range.count, stereo);
    return true;
  }

 private:
  std::int64_t window_end() const { return window_first_ + std::ssize(window_) / 2; }

  void forget_before(std::int64_t frame) {
    const std::int64_t count = std::min(frame, window_end()) - window_first_;
    window_.erase(window_.begin(), window_.begin() + 2 * count);
    window_first_ += count;
  }

  // Gets to where decoding on will give `frame` as playing through does.
  bool approach(std::int64_t frame) {
    if ((!stream_ || frame < window_first_) && !rewind()) return false;
    const auto after = std::ranges::upper_bound(link_.landmarks, frame - link_.warm_up, {},
                                                &OggLink::Landmark::decoded);
    if (after == link_.landmarks.begin() || std::prev(after)->decoded <= window_end()) return true;
    stream_->restart();
    pages_.go_to(std::prev(after)->offset);
    if (!decode_page()) return false;
    window_.clear();
    window_first_ = std::prev(after)->decoded;
    return true;
  }

  bool rewind() {
    window_.clear();
    window_first_ = 0;
    pages_.go_to(link_.offset);
    ogg_page* page = pages_.next();
    stream_ = page ? stream_opened_by(*page) : nullptr;
    if (!stream_) return false;
    stream_->take(*page);
    while (!stream_->format() && take_page()) continue;
    if (stream_->format()) return true;
    stream_.reset();
    return false;
  }

  bool take_page() {
    while (ogg_page* page = pages_.next()) {
      if (stream_->take(*page)) return true;
    }
    return false;
  }

  bool decode_page() {
    auto packet = stream_->next_packet();
    while (!packet && take_page()) packet = stream_->next_packet();
    if (!packet) return false;
    const StereoFold fold(ogg_speakers(stream_->format()->channels));
    for (; packet; packet = stream_->next_packet()) {
      if (!stream_->decode(*packet, interleaved_)) return false;
      const std::size_t filled = window_.size();
      window_.resize(filled + 2 * (interleaved_.size() / fold.channels()));
      fold.apply(interleaved_, window_.data() + filled);
    }
    return true;
  }

  const OggLink& link_;
  OggPages pages_;
  std::unique_ptr<OggStream> stream_;
  std::vector<float> interleaved_;
  std::vector<float> window_;      // the frames last decoded
  std::int64_t window_first_ = 0;  // counting the lead-in
};

class OggCodec final : public ChainCodec {
 public:
  OggCodec(FileCursor& file, std::shared_ptr<const OggIndex> index)
      : file_(file), index_(std::move(index)) {
    for (const OggLink& link : index_->links) rate = std::max(rate, link.rate);
    for (const OggLink& link : index_->links) add_link(link.rate, link.frames);
    loop = first_loop();
  }

 private:
  Result<LoopPoints> first_loop() const {
    for (std::size_t i = 0; i < index_->links.size(); ++i) {
      const Result<LoopPoints>& stated = index_->links[i].loop;
      if (!stated) return stated;
      if (*stated == LoopPoints{}) continue;
      const auto [begin, end] = *stated;
      return LoopPoints{place_of(i, begin), end == never ? never : place_of(i, end)};
    }
    return LoopPoints{};
  }

  bool read_link(std::size_t link, Resampler::Range range, float* stereo) override {
    if (std::exchange(link_, link) != link || !reader_) reader_.emplace(file_, index_->links[link]);
    if (!reader_->read(range, stereo)) reader_.reset();
    return reader_.has_value();
  }

  FileCursor& file_;
  std::shared_ptr<const OggIndex> index_;
  std::size_t link_ = 0;  // that the reader is for
  std::optional<LinkReader> reader_;
};

}  // namespace

std::unique_ptr<SoundCodec> open_ogg(FileCursor& file, std::shared_ptr<const OggIndex> index) {
  return std::make_unique<OggCodec>(file, std::move(index));
}

}  // namespace flipbook::core
