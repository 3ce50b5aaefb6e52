#include "player/audio/ogg_index.hpp"

#include <algorithm>
#include <utility>

#include "player/audio/ogg_stream.hpp"

namespace flipbook::core {
namespace {

constexpr std::int64_t frames_between_landmarks = 8192;  // at least

// Counts the first stream of sound in one link, which may hold video and others too.
class LinkCounter {
 public:
  void take(ogg_page& page, std::int64_t offset) {
    if (!stream_) {
      stream_ = stream_opened_by(page);
      link_.offset = offset;
    }
    if (!stream_ || !stream_->take(page)) return;
    std::int64_t on_page = 0;
    std::int64_t in_packet = 0;
    int packets = 0;
    for (; auto packet = stream_->next_packet(); ++packets) {
      in_packet = stream_->count(*packet);
      on_page += in_packet;
    }
    if (on_page == 0) return;
    decoded_ += on_page;
    note_trims(page, on_page, in_packet);

    // A restart needs a whole packet, and the first may have begun on the page before.
    const std::int64_t last = link_.landmarks.empty() ? 0 : link_.landmarks.back().decoded;
    if (packets > ogg_page_continued(&page) && decoded_ > on_page &&
        decoded_ - last >= frames_between_landmarks)
      link_.landmarks.push_back({offset, decoded_});
  }

  std::optional<OggLink> finish() {
    const OggStream::Format* format = stream_ ? stream_->format() : nullptr;
    if (!format) return std::nullopt;
    link_.rate = format->rate;
    link_.warm_up = format->warm_up;
    link_.lead_in += format->lead_in;
    link_.frames = std::max<std::int64_t>(0, decoded_ - link_.lead_in - padding_);
    link_.loop = loop_in_comments(format->comments, format->rate);
    return std::move(link_);
  }

 private:
  // An encoder trims by stating fewer frames than a page holds: on the last page, or on a first
  // that gives only one packet's frames. Any other shortfall is left by a cut, and trims nothing.
  void note_trims(const ogg_page& page, std::int64_t on_page, std::int64_t in_last_packet) {
    const std::int64_t position =
        std::clamp<std::int64_t>(ogg_page_granulepos(&page), -never, never);
    const std::int64_t stated = position - std::exchange(last_position_, position);
    const std::int64_t shortfall = stated >= 0 && stated < on_page ? on_page - stated : 0;
    padding_ = ogg_page_eos(&page) != 0 ? shortfall : 0;
    if (padding_ == 0 && decoded_ == in_last_packet) link_.lead_in = shortfall;
  }

  OggLink link_;
  std::unique_ptr<OggStream> stream_;
  std::int64_t decoded_ = 0;
  std::int64_t padding_ = 0;
  std::int64_t last_position_ = 0;
};

}  // namespace

std::shared_ptr<const OggIndex> index_ogg(FileCursor& file) {
  OggIndex index;
  index.file_size = file.size();
  OggPages pages(file);
  ogg_page* page = pages.next();
  do {
    // A link opens with the first page of each of its streams. Serial numbers may come again.
    LinkCounter counter;
    for (; page && ogg_page_bos(page) != 0; page = pages.next())
      counter.take(*page, pages.offset());
    for (; page && ogg_page_bos(page) == 0; page = pages.next())
      counter.take(*page, pages.offset());
    auto link = counter.finish();
    if (!link) return nullptr;
    index.links.push_back(std::move(*link));
  } while (page);
  return std::make_shared<const OggIndex>(std::move(index));
}

}  // namespace flipbook::core
