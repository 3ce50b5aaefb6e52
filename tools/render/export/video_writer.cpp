#include "tools/render/export/video_writer.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include <fmt/core.h>

#include "importer/video/av.hpp"

namespace flipbook::core::importer {
namespace {

// A palette for each frame needs one pass and no memory, and is exact for pixel art. An ordered
// dither does not crawl from frame to frame.
constexpr const char* to_palette =
    "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];"
    "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=5";
constexpr const char* to_bt709 =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=";

void lay_over_black(std::span<std::uint8_t> row) {
  for (std::size_t i = 0; i < row.size(); i += 4) {
    for (std::size_t c = i; c < i + 3; ++c)
      row[c] = static_cast<std::uint8_t>((row[c] * row[i + 3] + 127) / 255);
    row[i + 3] = 255;
  }
}

// A picture that is smaller than the frame repeats its last column and row.
void copy_picture(const Image& picture, bool keeps_alpha, AVFrame& frame) {
  const auto [width, height] = picture.size();
  for (int y = 0; y < frame.height; ++y) {
    const std::span row(frame.data[0] + std::ptrdiff_t{frame.linesize[0]} * y, 4 * frame.width);
    std::memcpy(row.data(), picture.row(std::min(y, height - 1)), 4 * width);
    for (int x = width; x < frame.width; ++x) std::memcpy(&row[4 * x], &row[4 * (x - 1)], 4);
    if (!keeps_alpha && !picture.opaque) lay_over_black(row);
  }
}

bool is_waiting(int status) {
  return status == AVERROR(EAGAIN) || status == AVERROR_EOF;
}

// Calls `open` with the options, and frees those that it leaves.
int with_options(const std::string& text, const auto& open) {
  AVDictionary* options = nullptr;
  int status = av_dict_parse_string(&options, text.c_str(), "=", ":", 0);
  if (status >= 0) status = open(&options);
  av_dict_free(&options);
  return status;
}

Status write_status(int status) {
  if (status >= 0) return {};
  return Error{.code = status == AVERROR(ENOSPC) ? ErrorCode::limit : ErrorCode::io,
               .message = "cannot write it: " + av_error_text(status)};
}

struct OutputStream {
  CodecPtr encoder;
  AVStream* stream = nullptr;
  std::int64_t position = 0;  // frames or samples sent
};

class AvVideoWriter final : public VideoWriter {
 public:
  ~AvVideoWriter() override {
    if (muxer_ != nullptr) avio_closep(&muxer_->pb);
    avformat_free_context(muxer_);
  }

  Status start(const VideoSettings& settings, const fs::path& file) {
    const VideoFormat& format = settings.format;
    const std::string url = "file:" + file.string();
    if (avformat_alloc_output_context2(&muxer_, nullptr, format.muxer.c_str(), url.c_str()) < 0) {
      return unsupported_error(fmt::format("this FFmpeg has no {} muxer", format.muxer));
    }
    muxer_->flags |= AVFMT_FLAG_BITEXACT;
    Status added = add_stream(pictures_, format.picture_encoders, [&](AVCodecContext& encoder) {
      describe_pictures(settings, encoder);
    });
    if (added && !format.sound_encoders.empty())
      added = add_stream(sound_, format.sound_encoders, describe_sound);
    if (!added) return added;

    const AVCodecContext& encoder = *pictures_.encoder;
    pictures_.stream->avg_frame_rate = encoder.framerate;
    const std::string filters =
        format.paletted ? to_palette : to_bt709 + std::string(av_get_pix_fmt_name(encoder.pix_fmt));
    int status = converter_.open({encoder.width, encoder.height}, AV_PIX_FMT_RGBA, filters, 0);
    if (status >= 0) status = avio_open(&muxer_->pb, url.c_str(), AVIO_FLAG_WRITE);
    if (status < 0) return write_status(status);
    return write_status(with_options(format.muxer_options, [&](AVDictionary** options) {
      return avformat_write_header(muxer_, options);
    }));
  }

  Status write_picture(const Image& picture) override {
    const FramePtr frame(av_frame_alloc());
    frame->format = AV_PIX_FMT_RGBA;
    frame->width = pictures_.encoder->width;
    frame->height = pictures_.encoder->height;
    frame->pts = pictures_.position++;
    if (const int status = av_frame_get_buffer(frame.get(), 0); status < 0)
      return write_status(status);
    copy_picture(picture, pictures_.encoder->pix_fmt == AV_PIX_FMT_YUVA420P, *frame);
    const int status = converter_.send(frame.get());
    return write_status(status < 0 ? status : encode_converted());
  }

  Status write_sound(std::span<const float> stereo) override {
    if (!sound_.encoder) return {};
    for (const float sample : stereo) {
      block_.push_back(std::clamp(sample, -1.0F, 1.0F));
      if (std::ssize(block_) < 2 * sound_.encoder->frame_size) continue;
      if (const int status = encode_block(); status < 0) return write_status(status);
    }
    return {};
  }

  Status finish() override {
    int status = converter_.send(nullptr);
    if (status >= 0) status = encode_converted();
    if (status >= 0) status = encode(pictures_, nullptr);
    if (status >= 0 && !block_.empty()) status = encode_block();
    if (status >= 0 && sound_.encoder) status = encode(sound_, nullptr);
    if (status >= 0) status = av_write_trailer(muxer_);
    return write_status(status < 0 ? status : avio_closep(&muxer_->pb));
  }

 private:
  static void describe_pictures(const VideoSettings& settings, AVCodecContext& encoder) {
    const int odd = settings.format.even_sides ? 1 : 0;
    encoder.width = settings.size.width + (settings.size.width & odd);
    encoder.height = settings.size.height + (settings.size.height & odd);
    encoder.sample_aspect_ratio = {1, 1};
    av_reduce(&encoder.framerate.num, &encoder.framerate.den, settings.rate.num, settings.rate.den,
              1'000'000);
    encoder.time_base = av_inv_q(encoder.framerate);
    encoder.thread_count = 0;  // one a core
    encoder.pix_fmt = settings.format.paletted ? AV_PIX_FMT_PAL8
                      : settings.alpha         ? AV_PIX_FMT_YUVA420P
                                               : AV_PIX_FMT_YUV420P;
    if (settings.format.paletted) return;
    encoder.colorspace = AVCOL_SPC_BT709;
    encoder.color_primaries = AVCOL_PRI_BT709;
    encoder.color_trc = AVCOL_TRC_BT709;
    encoder.color_range = AVCOL_RANGE_MPEG;
    encoder.chroma_sample_location = AVCHROMA_LOC_CENTER;  // where the scale filter puts it
  }

  static void describe_sound(AVCodecContext& encoder) {
    encoder.sample_rate = export_sample_rate;
    encoder.time_base = {1, export_sample_rate};
    encoder.sample_fmt =
        encoder.codec_id == AV_CODEC_ID_OPUS ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    av_channel_layout_default(&encoder.ch_layout, 2);
  }

  Status add_stream(OutputStream& out, const std::vector<EncoderChoice>& choices,
                    const std::function<void(AVCodecContext&)>& describe_stream) {
    std::string names;
    for (const EncoderChoice& choice : choices) {
      names += (names.empty() ? "" : " or ") + choice.name;
      const AVCodec* codec = avcodec_find_encoder_by_name(choice.name.c_str());
      if (codec == nullptr) continue;
      out.encoder.reset(avcodec_alloc_context3(codec));
      out.stream = avformat_new_stream(muxer_, nullptr);
      if (!out.encoder || out.stream == nullptr) return write_status(AVERROR(ENOMEM));
      describe_stream(*out.encoder);
      if ((muxer_->oformat->flags & AVFMT_GLOBALHEADER) != 0)
        out.encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
      out.stream->time_base = out.encoder->time_base;
      int status = with_options(choice.options, [&](AVDictionary** options) {
        return avcodec_open2(out.encoder.get(), codec, options);
      });
      if (status >= 0)
        status = avcodec_parameters_from_context(out.stream->codecpar, out.encoder.get());
      if (status >= 0) return {};
      return unsupported_error(fmt::format("the {} encoder refuses this size or rate: {}",
                                           choice.name, av_error_text(status)));
    }
    return unsupported_error(fmt::format("this FFmpeg was built without the {} encoder", names));
  }

  int encode_converted() {
    for (const FramePtr frame(av_frame_alloc());; av_frame_unref(frame.get())) {
      int status = converter_.receive(*frame);
      if (is_waiting(status)) return 0;
      if (status >= 0) status = encode(pictures_, frame.get());
      if (status < 0) return status;
    }
  }

  int encode_block() {
    const FramePtr frame(av_frame_alloc());
    frame->nb_samples = static_cast<int>(block_.size() / 2);
    frame->format = sound_.encoder->sample_fmt;
    frame->pts = std::exchange(sound_.position, sound_.position + frame->nb_samples);
    av_channel_layout_default(&frame->ch_layout, 2);
    if (const int status = av_frame_get_buffer(frame.get(), 0); status < 0) return status;
    const bool planar = frame->format == AV_SAMPLE_FMT_FLTP;
    for (std::size_t i = 0; i < block_.size(); ++i)
      reinterpret_cast<float*>(frame->data[planar ? i % 2 : 0])[planar ? i / 2 : i] = block_[i];
    block_.clear();
    return encode(sound_, frame.get());
  }

  // A null frame drains the encoder.
  int encode(OutputStream& out, const AVFrame* frame) {
    int status = avcodec_send_frame(out.encoder.get(), frame);
    for (const PacketPtr packet(av_packet_alloc()); status >= 0;) {
      status = avcodec_receive_packet(out.encoder.get(), packet.get());
      if (status < 0) return is_waiting(status) ? 0 : status;
      if (&out == &pictures_) packet->duration = 1;  // or the last frame would last no time
#if LIBAVFORMAT_VERSION_MAJOR < 60
      // WebM counts Opus's padding in its times. This muxer doesn't, and would delay the pictures.
      if (out.encoder->codec_id == AV_CODEC_ID_OPUS)
        packet->dts = packet->pts += out.encoder->initial_padding;
#endif
      packet->stream_index = out.stream->index;
      av_packet_rescale_ts(packet.get(), out.encoder->time_base, out.stream->time_base);
      status = av_interleaved_write_frame(muxer_, packet.get());
    }
    return status;
  }

  AVFormatContext* muxer_ = nullptr;
  OutputStream pictures_;
  OutputStream sound_;
  FilterChain converter_;
  std::vector<float> block_;  // interleaved, until it fills one of the encoder's frames
};

}  // namespace

Result<std::unique_ptr<VideoWriter>> VideoWriter::open(const VideoSettings& settings,
                                                       const fs::path& file) {
  av_log_set_level(AV_LOG_QUIET);
  auto writer = std::make_unique<AvVideoWriter>();
  if (const Status started = writer->start(settings, file); !started) return started.error();
  return std::unique_ptr<VideoWriter>(std::move(writer));
}

}  // namespace flipbook::core::importer
