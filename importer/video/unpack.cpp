#include "importer/video/unpack.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>

namespace flipbook::core::importer {
namespace {

// How the components of one pixel format map to zimg's planes.
struct Layout {
  explicit Layout(const AVPixFmtDescriptor& descriptor)
      : format(descriptor),
        palette(has(AV_PIX_FMT_FLAG_PAL)),
        rgb(palette || has(AV_PIX_FMT_FLAG_RGB)),
        grey(!palette && descriptor.nb_components <= 2),
        alpha(palette || (has(AV_PIX_FMT_FLAG_ALPHA) && descriptor.nb_components % 2 == 0)),
        depth(std::max(8, descriptor.comp[0].depth)),
        sample_bytes(depth > 8 ? 2 : 1) {}

  bool has(std::uint64_t flags) const { return (format.flags & flags) != 0; }
  bool uses(int plane) const { return plane == alpha_plane ? alpha : plane == 0 || !grey; }
  int component(int plane) const { return plane == alpha_plane ? format.nb_components - 1 : plane; }
  Size plane_size(int plane, Size size) const {
    if (plane != 1 && plane != 2) return size;
    return {AV_CEIL_RSHIFT(size.width, format.log2_chroma_w),
            AV_CEIL_RSHIFT(size.height, format.log2_chroma_h)};
  }
  // Whether its samples are whole bytes or native words, with nothing to shift or look up.
  bool is_plain(int plane) const {
    const AVComponentDescriptor& part = format.comp[component(plane)];
    const bool native = has(AV_PIX_FMT_FLAG_BE) == (std::endian::native == std::endian::big);
    if (palette || part.depth != depth || part.shift != 0) return false;
    return depth == 8 || (native && part.step == 2);
  }

  const AVPixFmtDescriptor& format;
  bool palette;
  bool rgb;
  bool grey;
  bool alpha;
  int depth;
  int sample_bytes;
};

template <class Sample>
void copy_row(const AVFrame& frame, const Layout& layout, int plane, int y, int width, Sample* out,
              std::vector<std::uint16_t>& line) {
  const int index = layout.palette ? 0 : layout.component(plane);
  const AVComponentDescriptor& part = layout.format.comp[index];
  const std::uint8_t* in =
      frame.data[part.plane] + std::ptrdiff_t{frame.linesize[part.plane]} * y + part.offset;
  if (layout.palette) {
    const auto* argb = reinterpret_cast<const std::uint32_t*>(frame.data[1]);
    const int shift = plane == alpha_plane ? 24 : 16 - 8 * plane;
    for (int x = 0; x < width; ++x) out[x] = static_cast<std::uint8_t>(argb[in[x]] >> shift);
  } else if (layout.is_plain(plane) && part.step == sizeof(Sample)) {
    std::memcpy(out, in, width * sizeof(Sample));
  } else if (layout.is_plain(plane)) {
    for (int x = 0, step = part.step; x < width; ++x) out[x] = in[x * step];
  } else {
    line.resize(width);
    av_read_image_line(line.data(), const_cast<const std::uint8_t**>(frame.data), frame.linesize,
                       &layout.format, 0, y, index, width, 0);
    const std::uint32_t top = (1U << layout.depth) - 1;
    const std::uint32_t own_top = (1U << part.depth) - 1;
    const std::uint32_t invert = frame.format == AV_PIX_FMT_MONOWHITE ? 1 : 0;
    for (int x = 0; x < width; ++x) {
      out[x] = static_cast<Sample>(((line[x] ^ invert) * top + own_top / 2) / own_top);
    }
  }
}

// Repeats the last column and row out to the size of `scratch`.
template <class Sample>
void copy_plane(const AVFrame& frame, const Layout& layout, int plane, Planes& scratch) {
  const Size size = layout.plane_size(plane, {frame.width, frame.height});
  const Size padded = layout.plane_size(plane, scratch.size());
  std::vector<std::uint16_t> line;
  for (int y = 0; y < padded.height; ++y) {
    auto* out = reinterpret_cast<Sample*>(scratch.row(plane, y));
    copy_row(frame, layout, plane, std::min(y, size.height - 1), size.width, out, line);
    std::fill(out + size.width, out + padded.width, out[size.width - 1]);
  }
}

template <class Sample>
bool rounds_to_opaque(const ZimgPicture& picture, Size size) {
  const auto& plane = picture.planes.plane[alpha_plane];
  const unsigned top = (1U << picture.format.depth) - 1;
  for (int y = 0; y < size.height; ++y) {
    const auto* row = reinterpret_cast<const Sample*>(static_cast<const std::uint8_t*>(plane.data) +
                                                      plane.stride * y);
    Sample least = row[0];
    for (int x = 0; x < size.width; ++x) least = std::min(least, row[x]);
    // Some encoders widen 255 by shifting it, and so fall short of the top.
    if (least < top - (top >> 8)) return false;
  }
  return true;
}

}  // namespace

Result<ZimgPicture> unpack(const AVFrame& frame, Planes& scratch) {
  const Layout layout(*av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format)));
  if (layout.has(AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER) || layout.depth > 16 ||
      std::string_view(layout.format.name).starts_with("xyz")) {
    return unsupported_error(
        fmt::format("its pixel format, {}, is not one for display; export it "
                    "as RGB or YUV video first",
                    layout.format.name));
  }
  const Size size{frame.width, frame.height};
  const Size chroma = layout.plane_size(1, size);
  const Size padded{chroma.width << layout.format.log2_chroma_w,
                    chroma.height << layout.format.log2_chroma_h};
  ZimgPicture picture{rgb_format(size, layout.alpha), {ZIMG_API_VERSION}};
  zimg_image_format& format = picture.format;
  format.width = padded.width;
  format.height = padded.height;
  format.subsample_w = layout.format.log2_chroma_w;
  format.subsample_h = layout.format.log2_chroma_h;
  format.color_family = layout.grey  ? ZIMG_COLOR_GREY
                        : layout.rgb ? ZIMG_COLOR_RGB
                                     : ZIMG_COLOR_YUV;
  format.pixel_type = layout.sample_bytes == 2 ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
  format.depth = layout.depth;

  scratch.reset(padded, layout.alpha, layout.sample_bytes);
  const auto copy = layout.sample_bytes == 2 ? copy_plane<std::uint16_t> : copy_plane<std::uint8_t>;
  for (int plane = 0; plane < 4; ++plane) {
    if (!layout.uses(plane)) continue;
    const AVComponentDescriptor& part = layout.format.comp[layout.component(plane)];
    const std::uint8_t* data = frame.data[part.plane];
    const int stride = frame.linesize[part.plane];
    const bool aligned = (reinterpret_cast<std::uintptr_t>(data) | stride) % row_alignment == 0;
    if (layout.is_plain(plane) && part.step == layout.sample_bytes && aligned && padded == size) {
      picture.planes.plane[plane] = {data, stride, ZIMG_BUFFER_MAX};
    } else {
      copy(frame, layout, plane, scratch);
      picture.planes.plane[plane] = {scratch.row(plane, 0), scratch.stride(), ZIMG_BUFFER_MAX};
    }
  }
  const auto opaque =
      layout.sample_bytes == 2 ? rounds_to_opaque<std::uint16_t> : rounds_to_opaque<std::uint8_t>;
  if (layout.alpha && opaque(picture, size)) format.alpha = ZIMG_ALPHA_NONE;
  return picture;
}

}  // namespace flipbook::core::importer
