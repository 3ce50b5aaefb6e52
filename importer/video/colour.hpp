// What a video's tags say of its colours.
#pragma once

#include "importer/pixels/zimg_graph.hpp"
#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Leaves `frame` with a matrix: its own, the container's or the likeliest for its size.
void settle_tags(const AVCodecParameters& container, AVFrame& frame);

void describe_colours(const AVFrame& settled, zimg_image_format& format);

}  // namespace flipbook::core::importer
