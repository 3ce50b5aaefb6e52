#include "importer/video/deinterlace.hpp"

#include <array>

#include <fmt/core.h>

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace flipbook::core::importer {
namespace {

constexpr int smallest_side = 16;  // bwdif needs a few lines of each plane

// The filter needs three pictures alike; at an end or a change of size, this one stands in.
void make_alike(FramePtr& neighbour, const FramePtr& current) {
  if (!neighbour || neighbour->width != current->width || neighbour->height != current->height ||
      neighbour->format != current->format) {
    neighbour = share(current);
  }
  neighbour->repeat_pict = 0;
  set_interlaced(*neighbour, false);  // so that it passes through at no cost
}

}  // namespace

Result<FramePtr> deinterlace(PictureWindow& window) {
  const AVFrame& current = *window.current;
  if (current.width < smallest_side || current.height < smallest_side) return share(window.current);
  make_alike(window.previous, window.current);
  make_alike(window.next, window.current);

  const AvOwner<AVFilterGraph, avfilter_graph_free> graph(avfilter_graph_alloc());
  graph->nb_threads = 1;
  const std::array<std::pair<const char*, std::string>, 3> chain{{
      {"buffer", fmt::format("video_size={}x{}:pix_fmt={}:time_base=1/1", current.width,
                             current.height, current.format)},
      {"bwdif", "mode=send_frame:deint=interlaced"},
      {"buffersink", ""},
  }};
  std::array<AVFilterContext*, chain.size()> filters{};
  int status = 0;
  for (std::size_t i = 0; i < chain.size() && status >= 0; ++i) {
    const auto& [name, arguments] = chain[i];
    const AVFilter* filter = avfilter_get_by_name(name);
    status = filter == nullptr
                 ? AVERROR_FILTER_NOT_FOUND
                 : avfilter_graph_create_filter(&filters[i], filter, name, arguments.c_str(),
                                                nullptr, graph.get());
    if (i > 0 && status >= 0) status = avfilter_link(filters[i - 1], 0, filters[i], 0);
  }
  if (status >= 0) status = avfilter_graph_config(graph.get(), nullptr);

  std::int64_t order = 0;
  for (AVFrame* frame : {window.previous.get(), window.current.get(), window.next.get()}) {
    frame->pts = order++;
    if (status >= 0) status = av_buffersrc_write_frame(filters.front(), frame);
  }
  FramePtr result(av_frame_alloc());
  for (int taken = 0; taken < 2 && status >= 0; ++taken) {
    av_frame_unref(result.get());
    status = av_buffersink_get_frame(filters.back(), result.get());
  }
  if (status < 0) {
    return unsupported_error(
        fmt::format("cannot deinterlace it ({}); try --deinterlace off", av_error_text(status)));
  }
  result->colorspace = current.colorspace;
  result->color_range = current.color_range;
  return result;
}

}  // namespace flipbook::core::importer
