#pragma once

#include "importer/pixels/plain_video.hpp"
#include "importer/pixels/zimg_graph.hpp"

namespace flipbook::core::importer {

// Turns pictures of any depth and colour space into 8-bit RGB with straight alpha. One per thread.
class ColourConverter {
 public:
  explicit ColourConverter(bool dither) : dither_(dither), to_display_(dither), to_alpha_(dither) {}

  // An opaque picture comes out at `size`, since scaling on the way is nearly free. One with alpha
  // keeps its own size.
  Status convert(ZimgPicture picture, Size size, Planes& rgb);

 private:
  Status divide_by_alpha(ZimgPicture& colour, const ZimgPicture& alpha);
  Status tone_map(ZimgPicture& colour, Size size);

  bool dither_;
  PlainVideoConverter plain_;
  Planes straight_;
  Planes light_;
  Planes alpha_;
  ZimgGraph to_straight_;
  ZimgGraph to_coverage_;
  ZimgGraph to_light_;
  ZimgGraph to_display_;
  ZimgGraph to_alpha_;
};

// Colour spaces that screens show alike count as one, so that ordinary footage keeps its values.
void set_colour_space(zimg_image_format& format, CodePoints codes);

}  // namespace flipbook::core::importer
