#include "importer/pixels/framer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace flipbook::core::importer {
namespace {

// Encoders round sizes to whole blocks, so one shape comes in slightly different proportions.
constexpr double same_shape_tolerance = 0.02;
constexpr int transpose_tile = 64;

double proportion(int a, int b) {
  return static_cast<double>(a) / b;
}

// For each of `count` samples across [first, first + length) of an axis that is `whole` long, the
// byte offset of the stored pixel under its centre.
std::vector<std::ptrdiff_t> sample_offsets(int first, int length, int count, int whole, bool flip,
                                           std::ptrdiff_t step) {
  std::vector<std::ptrdiff_t> offsets(count);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const std::ptrdiff_t at = first + (2 * i + 1) * length / (2 * count);
    offsets[i] = (flip ? whole - 1 - at : at) * step;
  }
  return offsets;
}

// `region` of a picture of size `from`, in one of size `to`.
Region rescaled(Region region, Size from, Size to) {
  const auto along = [](int first, int length, int old_whole, int whole) {
    const double factor = proportion(whole, old_whole);
    const int start = std::min(static_cast<int>(std::lround(first * factor)), whole - 1);
    const int end = static_cast<int>(std::lround((first + length) * factor));
    return std::pair(start, std::max(1, end - start));
  };
  const auto [x, width] = along(region.x, region.size.width, from.width, to.width);
  const auto [y, height] = along(region.y, region.size.height, from.height, to.height);
  return {x, y, {width, height}};
}

}  // namespace

bool Framer::has_same_shape(Size shown) const {
  const double ratio = proportion(shown.width, shown.height) /
                       proportion(framing_.shown.width, framing_.shown.height);
  return std::abs(ratio - 1) < same_shape_tolerance;
}

bool Framer::only_scales(Size shown) const {
  return !framing_.nearest && framing_.crop.size == framing_.shown && has_same_shape(shown);
}

Status Framer::frame(Planes& picture, Orientation orientation, Size shown) {
  if (!has_same_shape(shown)) {
    const Size upright = orientation.apply(picture.size());
    sample(picture, orientation, {0, 0, upright}, upright);
    if (Status boxed = letterbox(picture, shown); !boxed) return boxed;
    orientation = {};
  }
  // Cropped before it is scaled, so that nothing from outside the crop bleeds into its edge.
  const Region crop = rescaled(framing_.crop, framing_.shown, orientation.apply(picture.size()));
  sample(picture, orientation, crop, framing_.nearest ? framing_.output : crop.size);
  if (Status scaled = scale(picture, framing_.output, scaler_); !scaled) return scaled;
  tidy_alpha(picture);
  return {};
}

void Framer::sample(Planes& picture, Orientation orientation, Region region, Size size) {
  if (orientation == Orientation{} && region.size == picture.size() && size == region.size) return;
  const Size upright = orientation.apply(picture.size());
  const std::ptrdiff_t across = orientation.transpose ? picture.stride() : 1;
  const std::ptrdiff_t down = orientation.transpose ? 1 : picture.stride();
  const auto columns = sample_offsets(region.x, region.size.width, size.width, upright.width,
                                      orientation.flip_x, across);
  const auto rows = sample_offsets(region.y, region.size.height, size.height, upright.height,
                                   orientation.flip_y, down);
  spare_.reset(size, picture.has_alpha());
  const int tile = orientation.transpose ? transpose_tile : size.width;
  for (int plane = 0; plane < picture.count(); ++plane) {
    for (int left = 0; left < size.width; left += tile) {
      const int right = std::min(size.width, left + tile);
      for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* in = picture.row(plane, 0) + rows[y];
        std::uint8_t* __restrict out = spare_.row(plane, y);
        for (int x = left; x < right; ++x) out[x] = in[columns[x]];
      }
    }
  }
  std::swap(picture, spare_);
}

Status Framer::scale(Planes& picture, Size size, ZimgGraph& graph) {
  if (picture.size() == size) return {};
  if (framing_.nearest) {
    sample(picture, {}, {0, 0, picture.size()}, size);
    return {};
  }
  // zimg weights colour by alpha, which keeps edges from going dark but is slow: shed it if opaque.
  tidy_alpha(picture);
  Status scaled =
      graph.convert({rgb_format(picture.size(), picture.has_alpha()), zimg_input(picture)},
                    rgb_format(size, picture.has_alpha()), spare_);
  std::swap(picture, spare_);
  return scaled;
}

Status Framer::letterbox(Planes& picture, Size shown) {
  const Size box = framing_.shown;
  const double factor =
      std::min(proportion(box.width, shown.width), proportion(box.height, shown.height));
  const Size inner = scaled(shown, factor);
  if (Status fitted = scale(picture, inner, fitter_); !fitted) return fitted;
  spare_.reset(box, picture.has_alpha());
  const int left = (box.width - inner.width) / 2;
  const int top = (box.height - inner.height) / 2;
  for (int plane = 0; plane < picture.count(); ++plane) {
    std::memset(spare_.row(plane, 0), 0, spare_.stride() * box.height);
    for (int y = 0; y < inner.height; ++y) {
      std::memcpy(spare_.row(plane, top + y) + left, picture.row(plane, y), inner.width);
    }
  }
  std::swap(picture, spare_);
  return {};
}

}  // namespace flipbook::core::importer
