#pragma once

#include "importer/pixels/zimg_graph.hpp"
#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// A decoded picture in the form that zimg takes.
struct Unpacked {
  zimg_image_format format;  // its layout alone: no colour space or range
  zimg_image_buffer_const planes;
};

// Points into `frame` where that is planar and aligned, and else into a copy in `scratch`. An alpha
// plane that is opaque all over is left out.
Result<Unpacked> unpack(const AVFrame& frame, Planes& scratch);

}  // namespace flipbook::core::importer
