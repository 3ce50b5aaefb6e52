#include "importer/video/deinterlace.hpp"

#include <fmt/core.h>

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
  set_fields(*neighbour, std::nullopt);  // so that it passes through at no cost
}

}  // namespace

Result<FramePtr> deinterlace(PictureWindow& window) {
  const AVFrame& current = *window.current;
  if (current.width < smallest_side || current.height < smallest_side) return share(window.current);
  make_alike(window.previous, window.current);
  make_alike(window.next, window.current);

  FilterChain chain;
  int status = chain.open({current.width, current.height}, current.format,
                          "bwdif=mode=send_frame:deint=interlaced", 1);

  std::int64_t order = 0;
  for (AVFrame* frame : {window.previous.get(), window.current.get(), window.next.get()}) {
    frame->pts = order++;
    if (status >= 0) status = chain.send(frame);
  }
  FramePtr result(av_frame_alloc());
  for (int taken = 0; taken < 2 && status >= 0; ++taken) {
    av_frame_unref(result.get());
    status = chain.receive(*result);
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
