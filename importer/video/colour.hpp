#pragma once

#include "importer/pixels/zimg_graph.hpp"
#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Turns decoded pictures into 8-bit RGB, by their own tags. One per thread.
class ColourConverter {
 public:
  // An opaque picture comes out at `size`, since scaling on the way is nearly free. One with alpha
  // keeps its own size.
  Status convert(const AVFrame& frame, Size size, Planes& rgb);

 private:
  Status tone_map(const zimg_image_format& from, const zimg_image_buffer_const& planes, Size size,
                  Planes& rgb);

  Planes unpacked_;
  Planes linear_;
  Planes alpha_;
  ZimgGraph to_rgb_;
  ZimgGraph from_linear_;
  ZimgGraph to_alpha_;
};

}  // namespace flipbook::core::importer
