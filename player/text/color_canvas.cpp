#include "player/text/color_canvas.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

// Calls `visit` with each of `count` pixels in a row that lies within a span around `centre`, and
// its share of the span. A span of one pixel interpolates linearly, and a wider one averages.
void for_each_under(double centre, double span, int count, const auto& visit) {
  const double from = centre - span / 2;
  const double to = centre + span / 2;
  const int end = static_cast<int>(std::clamp<double>(std::ceil(to), 0, count));
  for (int i = static_cast<int>(std::clamp<double>(from, 0, count)); i < end; ++i)
    visit(i, static_cast<float>((std::min(to, i + 1.0) - std::max<double>(from, i)) / span));
}

}  // namespace

void ColorCanvas::lay_on(const PixelWindow& part, const auto& source) {
  pixels_.resize(std::size_t{1} * window_.size.width * window_.size.height);
  for (int y = 0; y < part.size.height; ++y) {
    Pixel* row = &pixels_[(part.y - window_.y + y) * window_.size.width + part.x - window_.x];
    for (int x = 0; x < part.size.width; ++x) {
      const Pixel over = source(x, y);
      for (std::size_t c = 0; c < over.size(); ++c)
        row[x][c] = over[c] + row[x][c] * (1 - over[3] / 255);
    }
  }
}

void ColorCanvas::paint(FT_Library library, const Shape& shape, Color color, Vec2 at, Vec2 scale) {
  const auto part = window_.part_under(shape.box.scaled(scale).moved(at));
  if (!part) return;
  Mask mask(*part);
  mask.add(library, shape, at, scale);
  lay_on(*part, [&](int x, int y) {
    const float share =
        static_cast<float>(mask.values()[y * part->size.width + x] * color.a) / (255 * 255);
    return Pixel{share * static_cast<float>(color.r), share * static_cast<float>(color.g),
                 share * static_cast<float>(color.b), share * 255};
  });
}

void ColorCanvas::paint(const Glyph& with_bitmap, Vec2 pixels_per_em, Vec2 at) {
  const auto part = window_.part_under(with_bitmap.box.scaled(pixels_per_em).moved(at));
  if (!part) return;
  const GlyphBitmap& bitmap = *with_bitmap.bitmap;
  const Vec2 span{std::max(1.0, bitmap.pixels_per_em / pixels_per_em.x),
                  std::max(1.0, bitmap.pixels_per_em / pixels_per_em.y)};
  lay_on(*part, [&](int x, int y) {
    const Vec2 centre{static_cast<double>(part->x + x) + 0.5,
                      static_cast<double>(part->y + y) + 0.5};
    const Vec2 em = (centre - at) * (Vec2{1, 1} / pixels_per_em);
    const Vec2 source =
        (Vec2{em.x + bitmap.slant * em.y, em.y} - bitmap.corner) * bitmap.pixels_per_em;
    Pixel sum{};
    for_each_under(source.y, span.y, bitmap.size.height, [&](int row, float tall) {
      for_each_under(source.x, span.x, bitmap.size.width, [&](int column, float wide) {
        const auto pixel = bitmap.rgba(column, row);
        for (std::size_t c = 0; c < sum.size(); ++c)
          sum[c] += tall * wide * static_cast<float>(pixel[c]);
      });
    });
    return sum;
  });
}

}  // namespace flipbook::core
