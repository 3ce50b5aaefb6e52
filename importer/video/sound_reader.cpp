#include "importer/video/sound_reader.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
}

namespace flipbook::core::importer {
namespace {

using namespace std::chrono_literals;

// Stamps are rounded and jitter, so samples are counted; a stamp further off than this is a gap.
constexpr Time tolerated_drift = 40ms;
constexpr Time stamp_rounding = 2ms;
constexpr Time longest_packet = 2s;
constexpr Time interleaving = 2s;  // how far the streams of a file may be ahead of each other
constexpr std::chrono::years farthest_sound{10};

bool is_same_kind(const AVFrame& a, const AVFrame& b) {
  return a.format == b.format && a.sample_rate == b.sample_rate &&
         av_channel_layout_compare(&a.ch_layout, &b.ch_layout) == 0;
}

// Whether its decoder would take zeros for silence, although no encoder writes it so. The others
// refuse them, or, like PCM, mean them.
bool overlooks_zeros(const AVCodecContext& codec) {
  if (codec.codec_id == AV_CODEC_ID_VORBIS) {  // which is padded with them up to a least bit rate
    constexpr std::size_t least_rate_field = 24;
    const std::string_view headers = header_of(codec);
    const std::size_t at = headers.find("\1vorbis");
    return at != std::string_view::npos && at + least_rate_field + 4 <= headers.size() &&
           static_cast<std::int32_t>(AV_RL32(&headers[at + least_rate_field])) <= 0;
  }
  return codec.codec_id == AV_CODEC_ID_OPUS || codec.codec_id == AV_CODEC_ID_MP3 ||
         codec.codec_id == AV_CODEC_ID_MP2 || codec.codec_id == AV_CODEC_ID_MP1;
}

// About how much sound has been overwritten with zeros, if any. A parser puts all such packets at
// the start of the next whole one.
std::optional<Time> find_wiped(const AVPacket& packet, const AVCodecContext& codec) {
  constexpr int fewest_zeros = 8;
  constexpr Time longest_padding = 10ms;
  const std::span bytes(packet.data, packet.size);
  const auto zeros = std::ranges::find_if(bytes, std::identity()) - bytes.begin();
  if (zeros < fewest_zeros || !overlooks_zeros(codec)) return std::nullopt;
  const Time length(codec.bit_rate > 0 ? av_rescale(8 * zeros, flicks_per_second, codec.bit_rate)
                                       : 0);
  if (zeros < packet.size && length <= longest_padding) return std::nullopt;
  return std::min<Time>(length, farthest_sound);
}

}  // namespace

void SoundReader::add_to(std::span<double> block, std::int64_t first) {
  const int channels = setup_.format.channels;
  const std::int64_t end = first + std::ssize(block) / channels;
  while (true) {
    const std::int64_t from = std::max({first, covered_, start_}) * channels;
    for (std::int64_t i = from; i < std::min(end, piece_end()) * channels; ++i) {
      const double sample = piece_[i - start_ * channels];
      block[i - first * channels] += sample;
      peak_ = std::max(peak_, std::abs(sample));
    }
    if (piece_end() >= end || ended_) return;
    covered_ = std::max(covered_, piece_end());
    next_piece();
  }
}

Time SoundReader::time_of(std::int64_t stamp) const {
  const Time time = to_time(stamp, decoder_->pkt_timebase);
  return std::clamp<Time>(Time(av_sat_sub64(time.count(), setup_.zero.count())), -farthest_sound,
                          farthest_sound);
}

void SoundReader::next_piece() {
  start_ = piece_end();
  piece_.clear();
  ended_ = !decode();
  if (ended_) {
    // A piece of a packet is only where the recording stops.
    if (losing_ && placed_ && losses_.back().length <= tolerated_drift) losses_.pop_back();
    convert(nullptr);
    return;
  }
  const bool adapted = adapt();
  // What the resampler has kept back of earlier frames comes out ahead of this one.
  const std::int64_t carried =
      piece_end() - start_ + (adapted ? swr_get_delay(converter_.get(), setup_.format.rate) : 0);
  if (adapted && convert(frame_.get())) {
    place(carried);
  } else {
    lose_packet();
  }
}

// False at the end.
bool SoundReader::decode() {
  while (!setup_.cancelled()) {
    const int status = avcodec_receive_frame(decoder_.get(), frame_.get());
    if (status >= 0) return true;
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) lose_packet();
    if (draining_) break;
    feed();
  }
  return false;
}

void SoundReader::feed() {
  AVPacket* packet = demuxer_.read();
  draining_ = packet == nullptr;
  if (packet != nullptr) {
    const bool stamped = packet->pts != AV_NOPTS_VALUE;
    const Time from = stamped ? time_of(packet->pts) : packet_.from + packet_.length;
    const Time length = packet->duration > 0 ? to_time(packet->duration, decoder_->pkt_timebase)
                                             : from - packet_.from;
    packet_ = {from, std::clamp<Time>(length, 0s, longest_packet)};
    if (stamped && !setup_.wanted(packet_.from) && !setup_.wanted(packet_.from + packet_.length)) {
      skipped_ = adrift_ = true;
      return;
    }
    if (const auto wiped = find_wiped(*packet, *decoder_)) {
      packet_.length = std::max(packet_.length, *wiped);
      lose_packet();
      return;
    }
    adrift_ = adrift_ || demuxer_.crossed_join();
    // FFmpeg makes up the stamps of packets that it splits off, and at a rate that may be past.
    const bool split_off = packet->pos < 0 && demuxer_.may_be_joined();
    if (split_off && !adrift_) packet->pts = AV_NOPTS_VALUE;
  }
  if (avcodec_send_packet(decoder_.get(), packet) < 0) lose_packet();
}

// Sets the converter up for the frame, after emptying it into the piece.
bool SoundReader::adapt() {
  if (converter_ && is_same_kind(*adapted_to_, *frame_)) return true;
  convert(nullptr);
  adapted_to_ = share(frame_);
  const SoundFormat& format = setup_.format;
  const int inputs = frame_->ch_layout.nb_channels;
  downmix_ = plan_downmix(frame_->ch_layout, format.channels, setup_.everything);
  omitted_ = omitted_ || downmix_.omits;

  // It is given bare counts, because it refuses many layouts.
  AVChannelLayout in{.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = inputs};
  AVChannelLayout out{.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = format.channels};
  SwrContext* converter = nullptr;
  int status = swr_alloc_set_opts2(&converter, &out, AV_SAMPLE_FMT_DBL, format.rate, &in,
                                   static_cast<AVSampleFormat>(frame_->format), frame_->sample_rate,
                                   0, nullptr);
  converter_.reset(converter);
  if (status >= 0) {
    status = av_opt_set_sample_fmt(converter, "internal_sample_fmt", AV_SAMPLE_FMT_DBLP, 0);
  }
  if (status >= 0) status = swr_set_matrix(converter, downmix_.gains.data(), inputs);
  if (status >= 0) status = swr_init(converter);
  if (status < 0) converter_.reset();
  return status >= 0;
}

// Onto the end of the piece. Null empties the converter.
bool SoundReader::convert(const AVFrame* frame) {
  if (!converter_) return false;
  const int channels = setup_.format.channels;
  const int count = frame != nullptr ? frame->nb_samples : 0;
  const int room = std::max(0, swr_get_out_samples(converter_.get(), count));
  const std::size_t before = piece_.size();
  piece_.resize(before + std::size_t{1} * room * channels);
  auto* out = reinterpret_cast<std::uint8_t*>(piece_.data() + before);
  auto** in = frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr;
  const int made = swr_convert(converter_.get(), &out, room, in, count);
  piece_.resize(before + std::size_t{1} * std::max(0, made) * channels);
  // A burst of nonsense must not get a whole mix turned down.
  for (double& sample : std::span(piece_).subspan(before)) {
    sample = std::isnan(sample) ? 0 : std::clamp(sample, -downmix_.reach, downmix_.reach);
  }
  return made >= 0;
}

void SoundReader::place(std::int64_t carried) {
  const SoundFormat& format = setup_.format;
  if (frame_->pts != AV_NOPTS_VALUE) {
    const std::int64_t stamped = format.samples_in(time_of(frame_->pts)) - carried;
    const Time tolerance = adrift_ ? stamp_rounding : tolerated_drift;
    if (!placed_ || std::abs(stamped - start_) > format.samples_in(tolerance)) {
      if (!adrift_)
        judge_gap(to_time(start_, {1, format.rate}), to_time(stamped, {1, format.rate}));
      start_ = stamped;
    }
    adrift_ = false;
  }
  // A recording that was cut out of a longer one starts with a piece of a packet.
  const Time negligible = std::exchange(placed_, true) ? stamp_rounding : tolerated_drift;
  if (std::exchange(losing_, false)) {
    Stretch& loss = losses_.back();
    loss.length = to_time(start_ + carried, {1, format.rate}) - loss.from;
    if (loss.length <= negligible) losses_.pop_back();  // or it was not sound, but a tag or such
  }
  if (frame_->decode_error_flags != 0) losses_.push_back(packet_);  // the decoder has patched it
}

void SoundReader::judge_gap(Time from, Time to) {
  const auto scar = std::ranges::lower_bound(setup_.scars, setup_.zero + from - interleaving);
  if (to > from && scar != setup_.scars.end() && *scar <= setup_.zero + to + interleaving) {
    losses_.push_back({from, to - from});
  }
}

void SoundReader::lose_packet() {
  if (!std::exchange(losing_, true)) {
    // What is missing just before a spoilt packet was lost with it.
    const Time heard = to_time(start_, {1, setup_.format.rate});
    losses_.push_back({placed_ && packet_.from - heard > tolerated_drift ? heard : packet_.from});
  }
  losses_.back().length = packet_.from + packet_.length - losses_.back().from;
  adrift_ = true;
}

}  // namespace flipbook::core::importer
