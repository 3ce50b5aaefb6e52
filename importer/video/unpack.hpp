#pragma once

#include "importer/pixels/zimg_graph.hpp"
#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Points into `frame` where that is planar and aligned, and else into a copy in `scratch`. An alpha
// plane that is opaque all over is left out. The format names no colour space or range.
Result<ZimgPicture> unpack(const AVFrame& frame, Planes& scratch);

}  // namespace flipbook::core::importer
