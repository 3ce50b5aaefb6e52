#include "importer/video/colour.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "importer/video/unpack.hpp"

namespace flipbook::core::importer {
namespace {

// FFmpeg and zimg both number matrices, transfers and primaries as ITU-T H.273 does.
zimg_matrix_coefficients_e matrix_of(const AVFrame& frame) {
  switch (frame.colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_YCGCO:
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
    case AVCOL_SPC_ICTCP:
      return static_cast<zimg_matrix_coefficients_e>(frame.colorspace);
    default:
      if (frame.color_primaries == AVCOL_PRI_BT2020) return ZIMG_MATRIX_BT2020_NCL;
      const bool high_definition = frame.height > 576 || frame.width >= 1280;
      return high_definition ? ZIMG_MATRIX_BT709 : ZIMG_MATRIX_ST170_M;
  }
}

zimg_pixel_range_e range_of(const AVFrame& frame, zimg_color_family_e family) {
  const std::string_view name = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
  const bool full = family == ZIMG_COLOR_RGB || name.starts_with("yuvj") ||
                    frame.color_range == AVCOL_RANGE_JPEG ||
                    (family == ZIMG_COLOR_GREY && frame.color_range != AVCOL_RANGE_MPEG);
  return full ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
}

bool is_hdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

// The primaries of standard and high definition are too close for players to tell apart.
bool has_wide_gamut(const AVFrame& frame) {
  return frame.color_primaries == AVCOL_PRI_BT2020 || frame.color_primaries == AVCOL_PRI_SMPTE431 ||
         frame.color_primaries == AVCOL_PRI_SMPTE432;
}

void describe_colours(const AVFrame& frame, zimg_image_format& format) {
  if (format.color_family != ZIMG_COLOR_RGB) format.matrix_coefficients = matrix_of(frame);
  format.pixel_range = range_of(frame, format.color_family);
  if (frame.chroma_location != AVCHROMA_LOC_UNSPECIFIED) {
    format.chroma_location = static_cast<zimg_chroma_location_e>(frame.chroma_location - 1);
  }
  format.transfer_characteristics =
      is_hdr(frame) ? static_cast<zimg_transfer_characteristics_e>(frame.color_trc)
                    : ZIMG_TRANSFER_BT709;
  format.color_primaries = ZIMG_PRIMARIES_BT709;
  if (has_wide_gamut(frame)) {
    format.color_primaries = static_cast<zimg_color_primaries_e>(frame.color_primaries);
  } else if (is_hdr(frame) && frame.color_primaries == AVCOL_PRI_UNSPECIFIED) {
    format.color_primaries = ZIMG_PRIMARIES_BT2020;
  }
}

zimg_image_format display_format(Size size) {
  zimg_image_format format = rgb_format(size, false);
  format.transfer_characteristics = ZIMG_TRANSFER_BT709;
  format.color_primaries = ZIMG_PRIMARIES_BT709;
  return format;
}

// Light up to half of reference white is kept, and the rest bends smoothly towards white. All three
// channels get one factor, so that hues hold.
FLIPBOOK_VECTORISED
void compress_highlights(float* __restrict r, float* __restrict g, float* __restrict b, int width) {
  for (int x = 0; x < width; ++x) {
    const float peak = std::max(std::max(r[x], g[x]), std::max(b[x], 0.5F));
    const float factor = (peak - 0.25F) / (peak * peak);
    r[x] *= factor;
    g[x] *= factor;
    b[x] *= factor;
  }
}

}  // namespace

Status ColourConverter::convert(const AVFrame& frame, Size size, Planes& rgb) {
  auto picture = unpack(frame, unpacked_);
  if (!picture) return picture.error();
  zimg_image_format from = picture->format;
  describe_colours(frame, from);
  // Alpha goes its own way: zimg would multiply the colours by it and divide them again.
  const bool alpha = std::exchange(from.alpha, ZIMG_ALPHA_NONE) != ZIMG_ALPHA_NONE;
  if (alpha) size = {frame.width, frame.height};
  Status converted = is_hdr(frame)
                         ? tone_map(from, picture->planes, size, rgb)
                         : to_rgb_.convert(from, picture->planes, display_format(size), rgb);
  if (!converted || !alpha) return converted;

  zimg_image_format narrow = rgb_format(size, false);
  narrow.color_family = ZIMG_COLOR_GREY;
  narrow.matrix_coefficients = ZIMG_MATRIX_UNSPECIFIED;
  zimg_image_format deep = narrow;
  deep.pixel_type = from.pixel_type;
  deep.depth = from.depth;
  const zimg_image_buffer_const plane{ZIMG_API_VERSION, {picture->planes.plane[alpha_plane]}};
  if (converted = to_alpha_.convert(deep, plane, narrow, alpha_); !converted) return converted;
  std::memcpy(rgb.add_alpha(), alpha_.row(0, 0), alpha_.stride() * size.height);
  return {};
}

Status ColourConverter::tone_map(const zimg_image_format& from,
                                 const zimg_image_buffer_const& planes, Size size, Planes& rgb) {
  zimg_image_format linear = display_format(size);
  linear.pixel_type = ZIMG_PIXEL_FLOAT;
  linear.transfer_characteristics = ZIMG_TRANSFER_LINEAR;
  if (Status lit = to_rgb_.convert(from, planes, linear, linear_); !lit) return lit;
  for (int y = 0; y < size.height; ++y) {
    const auto row = [&](int plane) { return reinterpret_cast<float*>(linear_.row(plane, y)); };
    compress_highlights(row(0), row(1), row(2), size.width);
  }
  return from_linear_.convert(linear, zimg_input(linear_), display_format(size), rgb);
}

}  // namespace flipbook::core::importer
