#include "importer/pixels/colour_converter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace flipbook::core::importer {
namespace {

// These are not meant for any screen, so they are given the curve of sRGB.
bool is_linear_or_log(int transfer) {
  return transfer == ZIMG_TRANSFER_LINEAR || transfer == ZIMG_TRANSFER_LOG_100 ||
         transfer == ZIMG_TRANSFER_LOG_316;
}

// The primaries of standard and high definition are too close for players to tell apart.
bool is_wide_gamut(int primaries) {
  return primaries == ZIMG_PRIMARIES_BT2020 || primaries == ZIMG_PRIMARIES_ST431_2 ||
         primaries == ZIMG_PRIMARIES_ST432_1;
}

zimg_image_format display_format(Size size, zimg_transfer_characteristics_e transfer) {
  zimg_image_format format = rgb_format(size, false);
  format.transfer_characteristics = transfer;
  format.color_primaries = ZIMG_PRIMARIES_BT709;
  return format;
}

zimg_image_format grey_format(Size size, zimg_pixel_type_e type) {
  zimg_image_format format = rgb_format(size, false);
  format.color_family = ZIMG_COLOR_GREY;
  format.matrix_coefficients = ZIMG_MATRIX_UNSPECIFIED;
  format.pixel_type = type;
  return format;
}

ZimgPicture alpha_of(const ZimgPicture& picture) {
  ZimgPicture alpha{grey_format(picture.size(), picture.format.pixel_type),
                    {ZIMG_API_VERSION, {picture.planes.plane[alpha_plane]}}};
  alpha.format.depth = picture.format.depth;
  return alpha;
}

float* float_row(Planes& planes, int plane, int y) {
  return reinterpret_cast<float*>(planes.row(plane, y));
}

FLIPBOOK_VECTORISED
void divide_row(float* __restrict colour, const float* alpha, int width) {
  constexpr float least = 1.0F / 65535;
  for (int x = 0; x < width; ++x) {
    colour[x] = std::clamp(colour[x] / std::max(alpha[x], least), 0.0F, 1.0F);
  }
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

void set_colour_space(zimg_image_format& format, CodePoints codes) {
  auto [primaries, transfer] = codes;
  if (codes.is_hdr() && primaries == ZIMG_PRIMARIES_UNSPECIFIED) primaries = ZIMG_PRIMARIES_BT2020;
  format.color_primaries = is_wide_gamut(primaries) ? static_cast<zimg_color_primaries_e>(primaries)
                                                    : ZIMG_PRIMARIES_BT709;
  format.transfer_characteristics = codes.is_hdr() || is_linear_or_log(transfer)
                                        ? static_cast<zimg_transfer_characteristics_e>(transfer)
                                        : ZIMG_TRANSFER_BT709;
}

Status ColourConverter::convert(ZimgPicture picture, Size size, Planes& rgb) {
  // Alpha goes its own way: zimg would multiply the colours by it and divide them again.
  const zimg_alpha_type_e kind = std::exchange(picture.format.alpha, ZIMG_ALPHA_NONE);
  const ZimgPicture alpha = alpha_of(picture);
  if (kind != ZIMG_ALPHA_NONE) size = picture.size();
  const int transfer = picture.format.transfer_characteristics;
  const zimg_image_format display = display_format(
      size, is_linear_or_log(transfer) ? ZIMG_TRANSFER_IEC_61966_2_1 : ZIMG_TRANSFER_BT709);

  Status done = kind == ZIMG_ALPHA_PREMULTIPLIED ? divide_by_alpha(picture, alpha) : Status();
  if (done && CodePoints{.transfer = transfer}.is_hdr()) done = tone_map(picture, size);
  if (done && (dither_ || !plain_.convert(picture, display, rgb))) {
    done = to_display_.convert(picture, display, rgb);
  }
  if (!done || kind == ZIMG_ALPHA_NONE) return done;

  done = to_alpha_.convert(alpha, grey_format(size, ZIMG_PIXEL_BYTE), alpha_);
  if (done) std::memcpy(rgb.add_alpha(), alpha_.row(0, 0), alpha_.stride() * size.height);
  return done;
}

// Before the colours are rounded or change their curve, since that is where they were multiplied.
Status ColourConverter::divide_by_alpha(ZimgPicture& colour, const ZimgPicture& alpha) {
  const Size size = colour.size();
  zimg_image_format straight = display_format(size, colour.format.transfer_characteristics);
  straight.color_primaries = colour.format.color_primaries;
  straight.pixel_type = ZIMG_PIXEL_FLOAT;
  Status done = to_straight_.convert(colour, straight, straight_);
  if (done) done = to_coverage_.convert(alpha, grey_format(size, ZIMG_PIXEL_FLOAT), alpha_);
  if (!done) return done;
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < size.height; ++y) {
      divide_row(float_row(straight_, plane, y), float_row(alpha_, 0, y), size.width);
    }
  }
  colour = {straight, zimg_input(straight_)};
  return {};
}

Status ColourConverter::tone_map(ZimgPicture& colour, Size size) {
  zimg_image_format linear = display_format(size, ZIMG_TRANSFER_LINEAR);
  linear.pixel_type = ZIMG_PIXEL_FLOAT;
  if (Status lit = to_light_.convert(colour, linear, light_); !lit) return lit;
  for (int y = 0; y < size.height; ++y) {
    compress_highlights(float_row(light_, 0, y), float_row(light_, 1, y), float_row(light_, 2, y),
                        size.width);
  }
  colour = {linear, zimg_input(light_)};
  return {};
}

}  // namespace flipbook::core::importer
