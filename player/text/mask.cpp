#include "player/text/mask.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <freetype/ftoutln.h>

namespace flipbook::core {
namespace {

constexpr int subpixels = 64;  // FreeType's 26.6 format
constexpr double widest_direct_sigma = 3;

int blur_radius(double sigma, int step) {
  return static_cast<int>(std::ceil(3 * sigma / step));
}

std::vector<float> gaussian(double sigma, int radius) {
  std::vector<float> weights;
  for (int i = -radius; i <= radius; ++i) {
    weights.push_back(static_cast<float>(std::exp(-0.5 * (i / sigma) * (i / sigma))));
  }
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= sum;
  return weights;
}

// out[i] is the weighted sum of in[i], in[i + stride] and so on, so it lags by the radius.
std::vector<float> convolve(const std::vector<float>& in, const std::vector<float>& weights,
                            std::size_t stride) {
  std::vector<float> out(in.size() - (weights.size() - 1) * stride);
  for (std::size_t k = 0; k < weights.size(); ++k) {
    const float weight = weights[k];
    const float* from = in.data() + k * stride;
    for (std::size_t i = 0; i < out.size(); ++i) out[i] += weight * from[i];
  }
  return out;
}

float mix_floats(float a, float b, float share) {
  return a + (b - a) * share;
}

// Where the centre of a fine pixel lies among the centres of the coarse ones.
struct Between {
  std::int64_t before;
  float share;  // of the one after
};

Between locate_coarse(std::int64_t fine, int step) {
  const double at = (static_cast<double>(fine) + 0.5) / step - 0.5;
  return {static_cast<std::int64_t>(std::floor(at)), static_cast<float>(at - std::floor(at))};
}

// Fewer points that fill `part` alike: of those in a row beyond one of its sides, the ends stay.
std::vector<FT_Vector> thinned_outside(const std::vector<FT_Vector>& polygon, const FT_BBox& part) {
  const auto sides = [&](FT_Vector p) {
    return (p.x < part.xMin * subpixels ? 1 : 0) | (p.x > part.xMax * subpixels ? 2 : 0) |
           (p.y < part.yMin * subpixels ? 4 : 0) | (p.y > part.yMax * subpixels ? 8 : 0);
  };
  std::vector<FT_Vector> kept;
  int shared_by_all = ~0;
  for (const FT_Vector point : polygon) {
    shared_by_all &= sides(point);
    if (kept.size() > 1 && (sides(kept.end()[-2]) & sides(kept.back()) & sides(point)) != 0)
      kept.pop_back();
    kept.push_back(point);
  }
  if (shared_by_all != 0) kept.clear();
  return kept;
}

}  // namespace

std::optional<PixelWindow> PixelWindow::part_under(const Box& area) const {
  const Box whole = box();
  if (area.empty() || !area.overlaps(whole)) return std::nullopt;
  const double left = std::max(whole.left, std::floor(area.left));
  const double top = std::max(whole.top, std::floor(area.top));
  return PixelWindow{std::llround(left),
                     std::llround(top),
                     {static_cast<int>(std::min(whole.right, std::ceil(area.right)) - left),
                      static_cast<int>(std::min(whole.bottom, std::ceil(area.bottom)) - top)}};
}

void Mask::add(FT_Library library, const Shape& shape, Vec2 at, Vec2 scale) {
  if (!shape.box.scaled(scale).moved(at).overlaps(window_.box())) return;
  // Rounded before the window is taken off, so that every window sees the same polygon.
  const auto fixed = [](double pixels, std::int64_t origin) {
    constexpr std::int64_t reach = 1 << 23;  // FreeType's range; only a long rule gets there
    const auto at_64ths = static_cast<std::int64_t>(std::floor(pixels * subpixels + 0.5));
    return static_cast<FT_Pos>(std::clamp(at_64ths - origin * subpixels, -reach, reach));
  };
  Polygons polygons;
  for (const auto& contour : shape.contours) {
    auto& polygon = polygons.emplace_back();
    polygon.reserve(contour.size());
    for (const Vec2 point : contour) {
      polygon.push_back(
          {fixed(at.x + point.x * scale.x, window_.x), fixed(at.y + point.y * scale.y, window_.y)});
    }
  }
  fill(library, polygons, {0, 0, window_.size.width, window_.size.height});
}

// What is too intricate for FreeType to take at once is filled in halves.
void Mask::fill(FT_Library library, const Polygons& polygons, const FT_BBox& part) {
  if (render(library, polygons, part)) return;
  const auto [left, top, right, bottom] = part;
  if (right - left == 1 && bottom - top == 1) {
    values_[top * window_.size.width + left] = 255;
    blank_ = false;
    return;
  }
  FT_BBox first = part;
  FT_BBox second = part;
  if (right - left > bottom - top) {
    first.xMax = second.xMin = (left + right) / 2;
  } else {
    first.yMax = second.yMin = (top + bottom) / 2;
  }
  for (const FT_BBox& half : {first, second}) {
    Polygons fewer;
    for (const auto& polygon : polygons) {
      if (auto kept = thinned_outside(polygon, half); !kept.empty())
        fewer.push_back(std::move(kept));
    }
    if (!fewer.empty()) fill(library, fewer, half);
  }
}

bool Mask::render(FT_Library library, const Polygons& polygons, const FT_BBox& part) {
  FT_Outline outline{};
  using Index = std::remove_pointer_t<decltype(outline.contours)>;
  std::vector<FT_Vector> points;
  std::vector<Index> ends;
  for (const auto& polygon : polygons) {
    points.insert(points.end(), polygon.begin(), polygon.end());
    if (points.size() > FT_OUTLINE_POINTS_MAX) return false;
    ends.push_back(static_cast<Index>(points.size() - 1));
  }
  std::vector<std::remove_pointer_t<decltype(outline.tags)>> tags(points.size(), FT_CURVE_TAG_ON);
  outline = {static_cast<Index>(ends.size()), static_cast<Index>(points.size()), points.data(),
             tags.data(), ends.data()};

  // Coverage is summed, so that letters which meet within a pixel leave no hairline.
  const FT_SpanFunc add_spans = [](int y, int count, const FT_Span* spans, void* user) {
    Mask& mask = *static_cast<Mask*>(user);
    const auto row = std::span(mask.values_).subspan(std::size_t{1} * y * mask.window_.size.width);
    for (const FT_Span& span : std::span(spans, count)) {
      for (std::uint8_t& value : row.subspan(span.x, span.len)) {
        value = static_cast<std::uint8_t>(std::min(255, value + span.coverage));
      }
    }
    mask.blank_ = false;
  };
  FT_Raster_Params params{.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                          .gray_spans = add_spans,
                          .user = this,
                          .clip_box = part};
  return FT_Outline_Render(library, &outline, &params) == 0;
}

Size Mask::blur_step(Vec2 sigma) {
  return {static_cast<int>(std::ceil(sigma.x / widest_direct_sigma)),
          static_cast<int>(std::ceil(sigma.y / widest_direct_sigma))};
}

PixelWindow Mask::blur_source(const PixelWindow& window, Vec2 sigma) {
  const Size step = blur_step(sigma);
  const int across = blur_radius(sigma.x, step.width);
  const int down = blur_radius(sigma.y, step.height);
  return {locate_coarse(window.x, step.width).before - across,
          locate_coarse(window.y, step.height).before - down,
          {window.size.width / step.width + 3 + 2 * across,
           window.size.height / step.height + 3 + 2 * down}};
}

Mask Mask::blurred(const PixelWindow& window, Vec2 sigma) const {
  Mask out(window);
  if (blank_) return out;
  out.blank_ = false;
  const Size step = blur_step(sigma);
  const int across = blur_radius(sigma.x, step.width);
  const int down = blur_radius(sigma.y, step.height);
  const std::size_t stride = window_.size.width;
  const std::vector<float> coarse = convolve(
      convolve({values_.begin(), values_.end()}, gaussian(sigma.y / step.height, down), stride),
      gaussian(sigma.x / step.width, across), 1);

  // Stretched along the few coarse rows first, which leaves a loop that vectorises.
  const std::size_t width = window.size.width;
  const std::size_t rows = window_.size.height - 2 * down;
  std::vector<float> wide(rows * width);
  for (std::size_t x = 0; x < width; ++x) {
    const Between column = locate_coarse(window.x + static_cast<std::int64_t>(x), step.width);
    const float* from = &coarse[column.before - window_.x - across];
    for (std::size_t y = 0; y < rows; ++y) {
      wide[y * width + x] = mix_floats(from[y * stride], from[y * stride + 1], column.share);
    }
  }
  for (int y = 0; y < window.size.height; ++y) {
    const Between row = locate_coarse(window.y + y, step.height);
    const float* from = &wide[(row.before - window_.y - down) * width];
    std::uint8_t* to = &out.values_[y * width];
    for (std::size_t x = 0; x < width; ++x) {
      to[x] = round_to_byte(mix_floats(from[x], from[x + width], row.share));
    }
  }
  return out;
}

}  // namespace flipbook::core
