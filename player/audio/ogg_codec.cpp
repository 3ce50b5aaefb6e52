// Vorbis and Opus. The links of a file play in turn, at the highest of their rates.
#include <algorithm>
#include <iterator>

#include "player/audio/decoder.hpp"
#include "player/audio/ogg_stream.hpp"
#include "player/audio/resampler.hpp"

namespace flipbook::core {
namespace {

// Any frames of one link, in stereo at its own rate. Reading on is quickest.
class LinkReader {
 public:
  LinkReader(FileCursor& file, const OggLink& link) : link_(link), pages_(file) {}

  // Overwrites `stereo`, with silence for what lies outside the link. False where it is damaged.
  bool read(Resampler::Range range, std::vector<float>& stereo) {
    stereo.assign(2 * range.count, 0);
    const std::int64_t before = std::max<std::int64_t>(0, -range.first);
    const std::int64_t first = link_.lead_in + range.first + before;
    const std::int64_t end = link_.lead_in + std::min(range.first + range.count, link_.frames);
    if (first >= end) return true;
    if (!approach(first)) return false;
    for (forget_before(first); window_end() < end; forget_before(first)) {
      if (!decode_page()) return false;
    }
    std::copy_n(window_.begin(), 2 * (end - first), stereo.begin() + 2 * before);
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

class OggCodec final : public SoundCodec {
 public:
  OggCodec(FileCursor& file, std::shared_ptr<const OggIndex> index)
      : file_(file), index_(std::move(index)) {
    for (const OggLink& link : index_->links) rate = std::max(rate, link.rate);
    for (const OggLink& link : index_->links)
      starts_.push_back(starts_.back() + converted(link.frames, link));
  }

  std::optional<std::int64_t> measure() override { return starts_.back(); }

  // Of the first link that has any.
  Result<LoopPoints> loop_points() override {
    for (std::size_t i = 0; i < index_->links.size(); ++i) {
      const OggLink& link = index_->links[i];
      if (!link.loop) return link.loop;
      if (*link.loop == LoopPoints{}) continue;
      const auto [begin, end] = *link.loop;
      return LoopPoints{starts_[i] + converted(begin, link),
                        end == never ? never : starts_[i] + converted(end, link)};
    }
    return LoopPoints{};
  }

  std::optional<std::int64_t> read(std::int64_t first, float* into, std::int64_t frames) override {
    if (first >= starts_.back()) return 0;
    const std::size_t link = std::ranges::upper_bound(starts_, first) - starts_.begin() - 1;
    if (!reader_ || link != link_) {
      link_ = link;
      reader_.emplace(file_, index_->links[link]);
      resampler_.emplace(index_->links[link].rate, rate);
    }
    const Resampler::Range wanted{first - starts_[link],
                                  std::min(frames, starts_[link + 1] - first)};
    if (!reader_->read(resampler_->input_for(wanted), input_)) {
      reader_.reset();
      return std::nullopt;
    }
    resampler_->convert(input_, wanted.first, std::span(into, 2 * wanted.count));
    return wanted.count;
  }

 private:
  std::int64_t converted(std::int64_t frames, const OggLink& link) const {
    return mul_div_floor(frames, rate, link.rate);
  }

  FileCursor& file_;
  std::shared_ptr<const OggIndex> index_;
  std::vector<std::int64_t> starts_{0};  // of each link, then the end

  std::size_t link_ = 0;  // that the next two are for
  std::optional<LinkReader> reader_;
  std::optional<Resampler> resampler_;
  std::vector<float> input_;
};

}  // namespace

std::unique_ptr<SoundCodec> open_ogg(FileCursor& file, std::shared_ptr<const OggIndex> index) {
  return std::make_unique<OggCodec>(file, std::move(index));
}

}  // namespace flipbook::core
