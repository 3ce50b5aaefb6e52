// FFmpeg's objects with owners, and the differences between its releases.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/base/error.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/time.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

namespace flipbook::core::importer {

template <class T, void (*Free)(T**)>
struct AvFree {
  void operator()(T* object) const { Free(&object); }
};
template <class T, void (*Free)(T**)>
using AvOwner = std::unique_ptr<T, AvFree<T, Free>>;

using FramePtr = AvOwner<AVFrame, av_frame_free>;
using PacketPtr = AvOwner<AVPacket, av_packet_free>;
using CodecPtr = AvOwner<AVCodecContext, avcodec_free_context>;

inline FramePtr share(const FramePtr& frame) {
  return FramePtr(frame ? av_frame_clone(frame.get()) : nullptr);
}

inline Time to_time(std::int64_t ticks, AVRational time_base) {
  return Time(av_rescale_q(ticks, time_base, {1, flicks_per_second}));
}

// Of an AVCodecParameters or an AVCodecContext: what the container holds for its decoder.
std::string_view header_of(const auto& codec) {
  return {reinterpret_cast<const char*>(codec.extradata),
          static_cast<std::size_t>(codec.extradata_size)};
}

std::string av_error_text(int code);

// `codec` may be null, for FFmpeg's own choice.
Result<CodecPtr> open_decoder(const AVStream& stream, const AVCodec* codec, int threads);

// Frames go in at one end, and come out at the other. Each call returns FFmpeg's status.
class FilterChain {
 public:
  // `filters` are as ffmpeg's -vf takes them. With 0 `threads`, there is one a core.
  int open(Size size, int pixel_format, std::string_view filters, int threads);
  int send(const AVFrame* frame) { return av_buffersrc_write_frame(source_, frame); }  // null ends
  int receive(AVFrame& frame) { return av_buffersink_get_frame(sink_, &frame); }

 private:
  AvOwner<AVFilterGraph, avfilter_graph_free> graph_{avfilter_graph_alloc()};
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
};

std::int64_t duration_of(const AVFrame& frame);  // in the stream's ticks; 0 when unknown
bool is_interlaced(const AVFrame& frame);
void set_fields(AVFrame& frame, std::optional<bool> top_first);  // nothing for a whole picture
const std::int32_t* display_matrix(const AVStream& stream);      // null when there is none

}  // namespace flipbook::core::importer
