#include "importer/pixels/zimg_graph.hpp"

#include <array>
#include <tuple>

#include <fmt/core.h>

namespace flipbook::core::importer {
namespace {

constexpr double hdr_reference_white = 203;  // cd/m², as in ITU-R BT.2408

auto identity_of(const zimg_image_format& f) {
  return std::tie(f.width, f.height, f.pixel_type, f.subsample_w, f.subsample_h, f.color_family,
                  f.matrix_coefficients, f.transfer_characteristics, f.color_primaries, f.depth,
                  f.pixel_range, f.chroma_location, f.active_region.width, f.active_region.height,
                  f.alpha);
}

Error zimg_failure() {
  std::array<char, 256> cause{};
  zimg_get_last_error(cause.data(), cause.size());
  return unsupported_error(fmt::format("cannot convert its pictures ({})", cause.data()));
}

}  // namespace

zimg_image_format rgb_format(Size size, bool alpha) {
  zimg_image_format format;
  zimg_image_format_default(&format, ZIMG_API_VERSION);
  format.width = size.width;
  format.height = size.height;
  format.active_region = {0, 0, static_cast<double>(size.width), static_cast<double>(size.height)};
  format.pixel_type = ZIMG_PIXEL_BYTE;
  format.color_family = ZIMG_COLOR_RGB;
  format.matrix_coefficients = ZIMG_MATRIX_RGB;
  format.pixel_range = ZIMG_RANGE_FULL;
  format.alpha = alpha ? ZIMG_ALPHA_STRAIGHT : ZIMG_ALPHA_NONE;
  return format;
}

zimg_image_buffer_const zimg_input(const Planes& planes) {
  zimg_image_buffer_const buffer{ZIMG_API_VERSION};
  for (int plane = 0; plane < planes.count(); ++plane) {
    buffer.plane[plane] = {planes.row(plane, 0), planes.stride(), ZIMG_BUFFER_MAX};
  }
  return buffer;
}

Status ZimgGraph::plan(const zimg_image_format& from, const zimg_image_format& to) {
  zimg_graph_builder_params params;
  zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
  params.resample_filter = ZIMG_RESIZE_BICUBIC;  // Catmull-Rom
  params.filter_param_a = 0;
  params.filter_param_b = 0.5;
  params.resample_filter_uv = ZIMG_RESIZE_BILINEAR;
  // A fixed pattern, so that what holds still in the footage does so in the frames.
  params.dither_type = dither_ ? ZIMG_DITHER_ORDERED : ZIMG_DITHER_NONE;
  params.cpu_type = ZIMG_CPU_AUTO_64B;
  params.nominal_peak_luminance = hdr_reference_white;
  params.allow_approximate_gamma = 1;

  graph_.reset(zimg_filter_graph_build(&from, &to, &params));
  std::size_t scratch_bytes = 0;
  if (!graph_ || zimg_filter_graph_get_tmp_size(graph_.get(), &scratch_bytes) != 0) {
    graph_.reset();
    return zimg_failure();
  }
  scratch_.reserve(scratch_bytes);
  from_ = from;
  to_ = to;
  return {};
}

Status ZimgGraph::convert(const ZimgPicture& in, const zimg_image_format& to, Planes& out) {
  const zimg_image_format& from = in.format;
  if (!graph_ || identity_of(from) != identity_of(from_) || identity_of(to) != identity_of(to_)) {
    if (Status planned = plan(from, to); !planned) return planned;
  }
  out.reset({static_cast<int>(to.width), static_cast<int>(to.height)}, to.alpha != ZIMG_ALPHA_NONE,
            to.pixel_type == ZIMG_PIXEL_FLOAT ? 4 : 1);
  zimg_image_buffer buffer{ZIMG_API_VERSION};
  for (int plane = 0; plane < out.count(); ++plane) {
    buffer.plane[plane] = {out.row(plane, 0), out.stride(), ZIMG_BUFFER_MAX};
  }
  if (zimg_filter_graph_process(graph_.get(), &in.planes, &buffer, scratch_.data(), nullptr,
                                nullptr, nullptr, nullptr) != 0) {
    return zimg_failure();
  }
  return {};
}

}  // namespace flipbook::core::importer
