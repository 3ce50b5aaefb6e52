#include "importer/video/av.hpp"

#include <array>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"

namespace flipbook::core::importer {

std::string av_error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return to_lower(text.data());
}

Result<CodecPtr> open_decoder(const AVStream& stream, const AVCodec* codec, int threads) {
  const char* name = avcodec_get_name(stream.codecpar->codec_id);
  if (codec == nullptr) codec = avcodec_find_decoder(stream.codecpar->codec_id);
  if (codec == nullptr) {
    return unsupported_error(fmt::format("this FFmpeg has no decoder for its codec ({})", name));
  }
  CodecPtr context(avcodec_alloc_context3(codec));
  int status = avcodec_parameters_to_context(context.get(), stream.codecpar);
  context->pkt_timebase = stream.time_base;
  context->thread_count = threads;
  context->max_pixels = std::int64_t{max_image_side} * max_image_side;
  context->flags |= AV_CODEC_FLAG_UNALIGNED;  // or a crop from the left is rounded
  if (status >= 0) status = avcodec_open2(context.get(), codec, nullptr);
  if (status < 0) {
    return Error{.message = fmt::format("cannot decode its {}: {}", name, av_error_text(status))};
  }
  return context;
}

int FilterChain::open(Size size, int pixel_format, std::string_view filters, int threads) {
  graph_->nb_threads = threads;
  const std::string chain =
      fmt::format("buffer=video_size={}x{}:pix_fmt={}:time_base=1/1:pixel_aspect=1/1,{},buffersink",
                  size.width, size.height, pixel_format, filters);
  const int status =
      avfilter_graph_parse_ptr(graph_.get(), chain.c_str(), nullptr, nullptr, nullptr);
  if (status < 0) return status;
  source_ = graph_->filters[0];
  sink_ = graph_->filters[graph_->nb_filters - 1];
  return avfilter_graph_config(graph_.get(), nullptr);
}

#ifdef AV_FRAME_FLAG_INTERLACED  // FFmpeg 6.1 and later

std::int64_t duration_of(const AVFrame& frame) {
  return frame.duration;
}

bool is_interlaced(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
}

void set_fields(AVFrame& frame, std::optional<bool> top_first) {
  frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
  if (top_first.has_value()) frame.flags |= AV_FRAME_FLAG_INTERLACED;
  if (top_first.value_or(false)) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

const std::int32_t* display_matrix(const AVStream& stream) {
  const AVPacketSideData* found =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return found != nullptr ? reinterpret_cast<const std::int32_t*>(found->data) : nullptr;
}

#else

std::int64_t duration_of(const AVFrame& frame) {
  return frame.pkt_duration;
}

bool is_interlaced(const AVFrame& frame) {
  return frame.interlaced_frame != 0;
}

void set_fields(AVFrame& frame, std::optional<bool> top_first) {
  frame.interlaced_frame = top_first.has_value() ? 1 : 0;
  frame.top_field_first = top_first.value_or(false) ? 1 : 0;
}

const std::int32_t* display_matrix(const AVStream& stream) {
  return reinterpret_cast<const std::int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
}

#endif

}  // namespace flipbook::core::importer
