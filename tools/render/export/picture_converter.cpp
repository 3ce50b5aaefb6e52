#include "tools/render/export/picture_converter.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace flipbook::core::importer {
namespace {

// A palette for each frame needs one pass and no memory, and is exact for pixel art. An ordered
// dither does not crawl from frame to frame.
constexpr const char* to_palette =
    "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];"
    "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=5";
constexpr const char* to_bt709 =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=";

AVFilterInOut* loose_end(const char* name, AVFilterContext* filter) {
  AVFilterInOut* end = avfilter_inout_alloc();
  if (end != nullptr) *end = {av_strdup(name), filter, 0, nullptr};
  return end;
}

void lay_over_black(std::span<std::uint8_t> row) {
  for (std::size_t i = 0; i < row.size(); i += 4) {
    for (std::size_t c = i; c < i + 3; ++c)
      row[c] = static_cast<std::uint8_t>((row[c] * row[i + 3] + 127) / 255);
    row[i + 3] = 255;
  }
}

}  // namespace

int PictureConverter::open(Size size, AVPixelFormat format) {
  size_ = size;
  keeps_alpha_ = format == AV_PIX_FMT_YUVA420P;
  graph_.reset(avfilter_graph_alloc());
  const std::string input = fmt::format(
      "video_size={}x{}:pix_fmt=rgba:time_base=1/1:pixel_aspect=1/1", size.width, size.height);
  int status = avfilter_graph_create_filter(&source_, avfilter_get_by_name("buffer"), "in",
                                            input.c_str(), nullptr, graph_.get());
  if (status >= 0) {
    status = avfilter_graph_create_filter(&sink_, avfilter_get_by_name("buffersink"), "out",
                                          nullptr, nullptr, graph_.get());
  }
  if (status < 0) return status;
  const std::string filters =
      format == AV_PIX_FMT_PAL8 ? to_palette : to_bt709 + std::string(av_get_pix_fmt_name(format));
  AVFilterInOut* outputs = loose_end("in", source_);
  AVFilterInOut* inputs = loose_end("out", sink_);
  status = avfilter_graph_parse_ptr(graph_.get(), filters.c_str(), &inputs, &outputs, nullptr);
  avfilter_inout_free(&inputs);
  avfilter_inout_free(&outputs);
  return status < 0 ? status : avfilter_graph_config(graph_.get(), nullptr);
}

int PictureConverter::send(const Image& picture, std::int64_t index) {
  const FramePtr frame(av_frame_alloc());
  frame->format = AV_PIX_FMT_RGBA;
  frame->width = size_.width;
  frame->height = size_.height;
  frame->pts = index;
  if (const int status = av_frame_get_buffer(frame.get(), 0); status < 0) return status;
  const auto [width, height] = picture.size();
  for (int y = 0; y < size_.height; ++y) {
    const std::span row(frame->data[0] + std::ptrdiff_t{frame->linesize[0]} * y, 4 * size_.width);
    std::memcpy(row.data(), picture.row(std::min(y, height - 1)), 4 * width);
    for (int x = width; x < size_.width; ++x) std::memcpy(&row[4 * x], &row[4 * (x - 1)], 4);
    if (!keeps_alpha_ && !picture.opaque) lay_over_black(row);
  }
  return av_buffersrc_add_frame(source_, frame.get());
}

int PictureConverter::send_end() {
  return av_buffersrc_add_frame(source_, nullptr);
}

int PictureConverter::receive(AVFrame& frame) {
  return av_buffersink_get_frame(sink_, &frame);
}

}  // namespace flipbook::core::importer
