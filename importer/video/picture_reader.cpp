#include "importer/video/picture_reader.hpp"

#include <algorithm>

namespace flipbook::core::importer {
namespace {

// Emptying the decoder's pipeline costs about this many pictures.
constexpr std::int64_t shortest_useful_jump = 4;
// A draining decoder gives at most one error for each picture that it holds.
constexpr int most_errors_in_draining = 64;

}  // namespace

Status PictureReader::restart() {
  return start(Demuxer::open(setup_.file, setup_.joins));
}

Status PictureReader::start(Result<Demuxer> demuxer) {
  window_ = {};
  if (!demuxer) return demuxer.error();
  demuxer_.emplace(std::move(*demuxer));
  if (setup_.stream >= std::ssize(demuxer_->streams())) return changed_while_read();
  demuxer_->keep_only(setup_.stream);
  AVStream& stream = demuxer_->stream(setup_.stream);
  if (Status opened = assign(decoder_, open_decoder(stream, setup_.codec, setup_.threads)); !opened)
    return opened;

  const AVRational rate = av_guess_frame_rate(&demuxer_->format(), &stream, nullptr);
  const AVRational interval = rate.num > 0 && rate.den > 0 ? av_inv_q(rate) : AVRational{1, 25};
  usual_duration_ = std::max<std::int64_t>(1, av_rescale_q(1, interval, stream.time_base));
  packets_read_ = 0;
  last_stamp_.reset();
  draining_ = false;
  window_.next = decode();
  if (advance()) return {};
  return Error{.message = "none of its pictures can be decoded"};
}

Status PictureReader::restart(Joins joins) {
  setup_.joins = std::move(joins);
  // It takes the headers of a chain's next link only on one thread.
  if (decoder_->codec_id == AV_CODEC_ID_THEORA) setup_.threads = 1;
  return restart();
}

bool PictureReader::advance() {
  if (!window_.next) return false;
  window_.previous = std::move(window_.current);
  window_.current = std::move(window_.next);
  window_.next = decode();
  return true;
}

// A damaged packet is passed over, as in any player.
FramePtr PictureReader::decode() {
  FramePtr frame(av_frame_alloc());
  for (int errors = 0;;) {
    const int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (status >= 0) break;
    if (status == AVERROR_EOF || (draining_ && ++errors > most_errors_in_draining)) return nullptr;
    if (draining_) continue;
    const AVPacket* packet = demuxer_->read();
    ++packets_read_;
    draining_ = packet == nullptr;
    avcodec_send_packet(decoder_.get(), packet);
  }
  frame->pts = frame->best_effort_timestamp;
  if (frame->pts == AV_NOPTS_VALUE || frame->pts < last_stamp_) {
    frame->pts = last_stamp_ ? *last_stamp_ + usual_duration_ : 0;
  }
  last_stamp_ = frame->pts;
  return frame;
}

// False when the entry point turns out not to be one, as with gradual refresh.
bool PictureReader::enter_at(const EntryPoint& entry) {
  avcodec_flush_buffers(decoder_.get());
  while (packets_read_ < entry.packet && demuxer_->read() != nullptr) ++packets_read_;
  window_ = {};
  // An open group starts with pictures that lean on the group before.
  do {
    last_stamp_.reset();
    window_.next = decode();
  } while (window_.next && window_.next->pts < entry.stamp);
  return advance() && window_.current->pts == entry.stamp &&
         window_.current->pict_type == AV_PICTURE_TYPE_I;
}

Status PictureReader::move_to(std::int64_t stamp, std::int64_t needed,
                              std::span<const EntryPoint> entries, const Observer& observer) {
  if (!window_.current || stamp < window_.current->pts) {
    if (Status restarted = restart(); !restarted) return restarted;
  }
  const auto after = std::ranges::upper_bound(entries, needed, {}, &EntryPoint::stamp);
  if (!entries_are_false_ && after != entries.begin() &&
      after[-1].packet >= packets_read_ + shortest_useful_jump && !enter_at(after[-1])) {
    entries_are_false_ = true;
    if (Status restarted = restart(); !restarted) return restarted;
  }
  while (window_.next && window_.next->pts <= stamp) {
    if (observer.cancelled()) return cancellation();
    advance();
  }
  return {};
}

}  // namespace flipbook::core::importer
