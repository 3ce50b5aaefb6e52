#include "importer/video/sound.hpp"

#include <algorithm>

#include "importer/video/demuxer.hpp"

extern "C" {
#include <libswresample/swresample.h>
}

namespace flipbook::core::importer {
namespace {

using namespace std::chrono_literals;

// Stamps are rounded and jitter, so samples are counted; a stamp further off than this is a gap.
constexpr Time tolerated_drift = 40ms;
// Decoding starts this long before the cut, by when no codec remembers what it missed.
constexpr Time run_up = 30s;
constexpr Time sampled_length = 30s;
constexpr Time sampled_piece = 500ms;

// Decodes a stream into one format, whatever it changes to on the way.
class SoundReader {
 public:
  // Which packets to decode, by their time.
  using Choice = std::function<bool(Time)>;

  struct Piece {
    std::optional<Time> start;
    std::span<const std::uint8_t> samples;
  };

  static Result<SoundReader> open(const SoundSource& source) {
    auto demuxer = Demuxer::open(source.file);
    if (!demuxer) return demuxer.error();
    demuxer->keep_only(source.stream);
    auto decoder = open_decoder(demuxer->stream(source.stream), nullptr, 1);
    if (!decoder) return decoder.error();
    return SoundReader(source.format, std::move(*demuxer), std::move(*decoder));
  }

  bool stamps_are_exact() const {
    return decoder_->pkt_timebase.num == 1 && decoder_->pkt_timebase.den == format_.rate;
  }

  // Nothing at the end. A damaged packet is passed over.
  std::optional<Piece> next(const Choice& wanted) {
    while (avcodec_receive_frame(decoder_.get(), frame_.get()) < 0 || !convert()) {
      if (draining_) return std::nullopt;
      const AVPacket* packet = demuxer_.read();
      draining_ = packet == nullptr;
      if (draining_ || packet->pts == AV_NOPTS_VALUE || wanted(time_of(packet->pts))) {
        avcodec_send_packet(decoder_.get(), packet);
      }
    }
    Piece piece{.samples = {converted_->data[0], converted_->nb_samples * format_.sample_bytes()}};
    if (frame_->pts != AV_NOPTS_VALUE) piece.start = time_of(frame_->pts);
    return piece;
  }

 private:
  SoundReader(const SoundFormat& format, Demuxer demuxer, CodecPtr decoder)
      : format_(format), demuxer_(std::move(demuxer)), decoder_(std::move(decoder)) {}

  Time time_of(std::int64_t stamp) const { return to_time(stamp, decoder_->pkt_timebase); }

  bool convert() {
    if (frame_->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
      av_channel_layout_default(&frame_->ch_layout, frame_->ch_layout.nb_channels);
    }
    // The second try is for a stream that has changed its format: closed, it sets itself up anew.
    for (int tries = 0; tries < 2; ++tries) {
      av_frame_unref(converted_.get());
      converted_->format = format_.sample_format();
      converted_->sample_rate = format_.rate;
      av_channel_layout_default(&converted_->ch_layout, format_.channels);
      if (swr_convert_frame(mixer_.get(), converted_.get(), frame_.get()) >= 0) return true;
      mixer_.reset(swr_alloc());
    }
    return false;
  }

  SoundFormat format_;
  Demuxer demuxer_;
  CodecPtr decoder_;
  AvOwner<SwrContext, swr_free> mixer_{swr_alloc()};
  FramePtr frame_{av_frame_alloc()};
  FramePtr converted_{av_frame_alloc()};
  bool draining_ = false;
};

std::int64_t samples_in(Time time, const SoundFormat& format) {
  return av_rescale(time.count(), format.rate, flicks_per_second);
}

}  // namespace

Result<SoundFormat> choose_sound_format(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  if (const auto decoder = open_decoder(stream, nullptr, 1); !decoder) return decoder.error();
  if (codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0) {
    return Error{.message = "the stream holds no samples"};
  }
  const bool deep =
      std::max(codec.bits_per_raw_sample, av_get_exact_bits_per_sample(codec.codec_id)) > 16;
  return SoundFormat{codec.sample_rate, std::min(codec.ch_layout.nb_channels, 2), deep ? 24 : 16};
}

Status cut_sound(const SoundSource& source, Stretch stretch, const std::filesystem::path& flac,
                 const std::function<bool()>& cancelled) {
  auto reader = SoundReader::open(source);
  if (!reader) return reader.error();
  const SoundFormat& format = source.format;
  const SoundReader::Choice wanted = [&, exact = reader->stamps_are_exact()](Time time) {
    return !exact || time >= stretch.from - run_up;
  };
  const std::int64_t total = std::max<std::int64_t>(1, samples_in(stretch.length, format));
  FlacWriter writer(format, flac);
  std::optional<std::int64_t> position;  // of the next piece, in the output
  while (writer.count() < total && !writer.failed()) {
    if (cancelled()) return cancellation();
    const auto piece = reader->next(wanted);
    if (!piece) break;
    const std::int64_t stamped = samples_in(piece->start.value_or(0s) - stretch.from, format);
    if (!position ||
        (piece->start && std::abs(stamped - *position) > samples_in(tolerated_drift, format))) {
      position = stamped;
    }
    writer.write_silence(std::min(*position, total) - writer.count());
    const auto count = static_cast<std::int64_t>(piece->samples.size() / format.sample_bytes());
    const std::int64_t first = writer.count() - *position;
    const std::int64_t end = std::min(count, total - *position);
    if (first < end) {
      writer.write(piece->samples.subspan(first * format.sample_bytes(),
                                          (end - first) * format.sample_bytes()));
    }
    *position += count;
  }
  writer.write_silence(total - writer.count());
  const auto written = writer.finish();
  return written ? Status() : written.error();
}

Result<std::uint64_t> estimate_flac_bytes(const SoundSource& source, Stretch stretch) {
  auto reader = SoundReader::open(source);
  if (!reader) return reader.error();
  const std::int64_t stride = stretch.length / sampled_length + 1;
  const SoundReader::Choice wanted = [&](Time time) {
    return time >= stretch.from && (time - stretch.from) / sampled_piece % stride == 0;
  };
  FlacWriter counter(source.format, {});
  while (const auto piece = reader->next(wanted)) {
    if (piece->start >= stretch.from + stretch.length) break;
    counter.write(piece->samples);
  }
  const auto bytes = counter.finish();
  if (!bytes) return bytes.error();
  return *bytes * stride;
}

}  // namespace flipbook::core::importer
