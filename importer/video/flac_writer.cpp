#include "importer/video/flac_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace flipbook::core::importer {
namespace {

constexpr int block_samples = 4096;
constexpr std::uint64_t flac_header_bytes = 64;

template <class Sample>
void quantise(std::span<const double> samples, AVFrame& frame) {
  constexpr double top = std::numeric_limits<Sample>::max();
  std::ranges::transform(samples, reinterpret_cast<Sample*>(frame.data[0]), [&](double sample) {
    return static_cast<Sample>(std::rint(std::clamp(sample * (top + 1), -top - 1, top)));
  });
}

}  // namespace

FlacWriter::~FlacWriter() {
  if (muxer_ != nullptr) avio_closep(&muxer_->pb);
  avformat_free_context(muxer_);
}

int FlacWriter::open(const fs::path& file) {
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_FLAC);
  if (codec == nullptr) return AVERROR_ENCODER_NOT_FOUND;
  encoder_.reset(avcodec_alloc_context3(codec));
  encoder_->sample_rate = format_.rate;
  encoder_->time_base = {1, format_.rate};
  encoder_->sample_fmt = format_.sample_format();
  encoder_->bits_per_raw_sample = format_.bits;
  encoder_->frame_size = block_samples;
  encoder_->flags |= AV_CODEC_FLAG_BITEXACT;
  av_channel_layout_default(&encoder_->ch_layout, format_.channels);
  int status = avcodec_open2(encoder_.get(), codec, nullptr);
  if (status < 0 || file.empty()) return status;

  status = avformat_alloc_output_context2(&muxer_, nullptr, "flac", nullptr);
  if (status < 0) return status;
  muxer_->flags |= AVFMT_FLAG_BITEXACT;
  muxer_->metadata_header_padding = 0;
  AVStream* stream = avformat_new_stream(muxer_, nullptr);
  if (stream == nullptr) return AVERROR(ENOMEM);
  stream->time_base = encoder_->time_base;
  status = avcodec_parameters_from_context(stream->codecpar, encoder_.get());
  if (status >= 0)
    status = avio_open(&muxer_->pb, ("file:" + file.string()).c_str(), AVIO_FLAG_WRITE);
  return status < 0 ? status : avformat_write_header(muxer_, nullptr);
}

void FlacWriter::write(std::span<const double> samples) {
  const std::size_t full = block_samples * format_.channels;
  while (!samples.empty()) {
    const auto part = samples.first(std::min(samples.size(), full - block_.size()));
    block_.insert(block_.end(), part.begin(), part.end());
    samples = samples.subspan(part.size());
    if (block_.size() == full) encode_block();
  }
}

void FlacWriter::encode_block() {
  const FramePtr frame(av_frame_alloc());
  frame->nb_samples = static_cast<int>(block_.size() / format_.channels);
  frame->pts = count_;
  count_ += frame->nb_samples;
  frame->format = format_.sample_format();
  av_channel_layout_default(&frame->ch_layout, format_.channels);
  if (!failed()) status_ = av_frame_get_buffer(frame.get(), 0);
  if (!failed())
    (format_.bits > 16 ? quantise<std::int32_t> : quantise<std::int16_t>)(block_, *frame);
  block_.clear();
  send(frame.get());
}

void FlacWriter::send(const AVFrame* frame) {
  if (!failed()) status_ = avcodec_send_frame(encoder_.get(), frame);
  const PacketPtr packet(av_packet_alloc());
  while (!failed() && avcodec_receive_packet(encoder_.get(), packet.get()) >= 0) {
    bytes_ += packet->size;
    if (muxer_ != nullptr) status_ = av_write_frame(muxer_, packet.get());
  }
}

Result<std::uint64_t> FlacWriter::finish() {
  if (!block_.empty()) encode_block();
  send(nullptr);
  if (!failed() && muxer_ != nullptr) status_ = av_write_trailer(muxer_);
  if (!failed() && muxer_ != nullptr) status_ = avio_closep(&muxer_->pb);
  if (!failed()) return bytes_ + flac_header_bytes;
  return Error{.code = status_ == AVERROR(ENOSPC) ? ErrorCode::limit : ErrorCode::io,
               .message = "cannot write the sound: " + av_error_text(status_)};
}

}  // namespace flipbook::core::importer
