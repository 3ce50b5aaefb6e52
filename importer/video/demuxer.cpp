#include "importer/video/demuxer.hpp"

#include <fmt/core.h>

#include "formats/disk.hpp"

extern "C" {
#include <libavutil/base64.h>
}

namespace flipbook::core::importer {
namespace {

// A longer gap, in a format whose clock may jump, is a join.
constexpr std::chrono::seconds longest_pause{10};

// Whether it starts as an MP4 or QuickTime file does.
bool has_mp4_signature(const std::filesystem::path& file) {
  Bytes head(4);
  return DiskSource({}).read(file.string(), 4, head) && head == Bytes{'f', 't', 'y', 'p'};
}

Error unopenable(const std::filesystem::path& file, int status) {
  if (status == AVERROR(EACCES)) {
    return {.code = ErrorCode::io, .message = "cannot read it: " + av_error_text(status)};
  }
  if (has_mp4_signature(file)) {
    return {.message =
                "this MP4 has no readable index, as when a recording or a download is cut "
                "short, so no picture can be found in it"};
  }
  return {.message = "this is not a video, or is too damaged to read"};
}

}  // namespace

Result<Demuxer> Demuxer::open(const std::filesystem::path& file) {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);  // playlists inherit it
  av_dict_set(&options, "pattern_type", "none", 0);        // a % in a name is just that
  AVFormatContext* format = nullptr;
  int status = avformat_open_input(&format, ("file:" + file.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  Demuxer demuxer;
  demuxer.format_.reset(format);
  if (status >= 0) status = avformat_find_stream_info(format, nullptr);
  if (status < 0) return unopenable(file, status);
  return demuxer;
}

Result<Demuxer> Demuxer::open_text(std::string_view text, const char* format_name) {
  std::string encoded(AV_BASE64_SIZE(text.size()), '\0');
  av_base64_encode(encoded.data(), static_cast<int>(encoded.size()),
                   reinterpret_cast<const std::uint8_t*>(text.data()),
                   static_cast<int>(text.size()));
  AVFormatContext* format = nullptr;
  const int status = avformat_open_input(&format, ("data:text/plain;base64," + encoded).c_str(),
                                         av_find_input_format(format_name), nullptr);
  if (status < 0) return Error{.message = "cannot read it: " + av_error_text(status)};
  Demuxer demuxer;
  demuxer.format_.reset(format);
  return demuxer;
}

void Demuxer::keep_only(int stream) {
  only_ = stream;
  for (AVStream* other : streams()) {
    if (other->index != stream) other->discard = AVDISCARD_ALL;
  }
}

AVPacket* Demuxer::read() {
  while (true) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(format_.get(), packet_.get());
    if (status < 0) {
      broke_off_ = broke_off_ || status != AVERROR_EOF;
      return nullptr;
    }
    const bool at_end = format_->pb != nullptr && avio_feof(format_->pb) != 0;
    if (at_end && (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      broke_off_ = true;
    } else if (packet_->size > 0 && (only_ < 0 || packet_->stream_index == only_)) {
      if ((format_->iformat->flags & AVFMT_TS_DISCONT) != 0) mend_clock(*packet_);
      return packet_.get();
    }
  }
}

void Demuxer::mend_clock(AVPacket& packet) {
  const AVStream& own = stream(packet.stream_index);
  if (own.codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE) return;
  clocks_.resize(format_->nb_streams);
  Clock& clock = clocks_[packet.stream_index];
  if (packet.dts != AV_NOPTS_VALUE) {
    if (clock.last != AV_NOPTS_VALUE) {
      const std::int64_t step = packet.dts + clock.offset - clock.last;
      if (step < 0 || to_time(step, own.time_base) > longest_pause) {
        clock.offset += clock.step - step;
      } else {
        clock.step = step;
      }
    }
    clock.last = packet.dts += clock.offset;
  }
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += clock.offset;
}

}  // namespace flipbook::core::importer
