// From RGBA pictures to the frames that an encoder takes.
#pragma once

#include "formats/image/image.hpp"
#include "importer/video/av.hpp"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace flipbook::core::importer {

// Each call returns FFmpeg's status.
class PictureConverter {
 public:
  // `format` is PAL8, YUV420P or YUVA420P. The first two lay the picture over black.
  int open(Size size, AVPixelFormat format);

  // A picture that is smaller than `size` repeats its last column and row.
  int send(const Image& picture, std::int64_t index);
  int send_end();
  int receive(AVFrame& frame);

 private:
  AvOwner<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  Size size_;
  bool keeps_alpha_ = false;
};

}  // namespace flipbook::core::importer
