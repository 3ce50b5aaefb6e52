#include "importer/video/colour.hpp"

#include <string_view>

#include "importer/pixels/colour_converter.hpp"

namespace flipbook::core::importer {
namespace {

AVColorSpace matrix_of(const AVFrame& frame) {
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
      return frame.colorspace;
    default:
      if (frame.color_primaries == AVCOL_PRI_BT2020) return AVCOL_SPC_BT2020_NCL;
      const bool high_definition = frame.height > 576 || frame.width >= 1280;
      return high_definition ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
  }
}

zimg_pixel_range_e range_of(const AVFrame& frame, zimg_color_family_e family) {
  const std::string_view name = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
  const bool full = family == ZIMG_COLOR_RGB || name.starts_with("yuvj") ||
                    frame.color_range == AVCOL_RANGE_JPEG ||
                    (family == ZIMG_COLOR_GREY && frame.color_range != AVCOL_RANGE_MPEG);
  return full ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
}

}  // namespace

void settle_tags(const AVCodecParameters& container, AVFrame& frame) {
  // These have no tags, whatever their decoders say, and are BT.601 at any size.
  if (container.codec_id == AV_CODEC_ID_VP8 || container.codec_id == AV_CODEC_ID_THEORA) {
    const bool stated = container.color_space != AVCOL_SPC_UNSPECIFIED;
    frame.colorspace = stated ? container.color_space : AVCOL_SPC_BT470BG;
    frame.color_range = container.color_range;
  }
  frame.colorspace = matrix_of(frame);
}

// FFmpeg and zimg both number matrices, transfers and primaries as ITU-T H.273 does.
void describe_colours(const AVFrame& settled, zimg_image_format& format) {
  if (format.color_family != ZIMG_COLOR_RGB) {
    format.matrix_coefficients = static_cast<zimg_matrix_coefficients_e>(settled.colorspace);
  }
  format.pixel_range = range_of(settled, format.color_family);
  if (settled.chroma_location != AVCHROMA_LOC_UNSPECIFIED) {
    format.chroma_location = static_cast<zimg_chroma_location_e>(settled.chroma_location - 1);
  }
  set_colour_space(format, {settled.color_primaries, settled.color_trc});
}

}  // namespace flipbook::core::importer
