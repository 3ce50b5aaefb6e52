#include "player/text/raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>

#include "player/text/color_canvas.hpp"
#include "player/text/font.hpp"
#include "player/text/mask.hpp"
#include "player/text/trace.hpp"

namespace flipbook::core {
namespace {

constexpr double largest_feature = 32'768;  // pixels of an em, an outline or a blur
constexpr double widest_direct_sigma = 3;   // a wider blur is worked out on a coarser grid

// One pixel from its three coverages. The outline stops where the letter starts, so a see-through
// letter shows the shadow and not the outline.
Color blend_layers(const TextStyle& style, Color fill, int letter, int outlined, int shadow) {
  // Most pixels show one layer or none.
  if (letter == 0 && outlined == 0) {
    if (shadow == 0) return transparent;
    Color color = style.shadow->color;
    color.a = static_cast<std::uint8_t>((color.a * shadow + 127) / 255);
    return color;
  }
  if (letter == 255 && fill.a == 255) return fill;

  float r = 0, g = 0, b = 0, a = 0;
  const auto add = [&](Color color, float coverage) {
    const float weight = coverage * static_cast<float>(color.a) / (255 * 255);
    r += weight * static_cast<float>(color.r);
    g += weight * static_cast<float>(color.g);
    b += weight * static_cast<float>(color.b);
    a += weight;
  };
  add(fill, static_cast<float>(letter));
  add(style.outline_color, static_cast<float>(std::max(0, outlined - letter)));
  if (shadow > 0) add(style.shadow->color, static_cast<float>(shadow) * (1 - a));
  if (a <= 0) return transparent;
  return {round_to_byte(r / a), round_to_byte(g / a), round_to_byte(b / a), round_to_byte(a * 255)};
}

// A pixel of colour glyphs over a plain letter's coverage, as one colour and one coverage. The
// text's colour gives them its alpha alone.
std::pair<Color, int> under_colors(const ColorCanvas::Pixel& over, Color plain, int letter) {
  const float below = static_cast<float>(letter) * (1 - over[3] / 255);
  const float coverage = over[3] + below;
  const auto mix = [&](float premultiplied, std::uint8_t own) {
    return round_to_byte(
        std::min(255.0F, (255 * premultiplied + below * static_cast<float>(own)) / coverage));
  };
  return {{mix(over[0], plain.r), mix(over[1], plain.g), mix(over[2], plain.b), plain.a},
          round_to_byte(std::min(255.0F, coverage))};
}

}  // namespace

class TextRaster::Painter {
 public:
  Painter(std::shared_ptr<const TextLayout> layout, TextStyle style, double scale, bool on_grid)
      : layout_(std::move(layout)),
        style_(std::move(style)),
        scale_(scale),
        on_grid_(on_grid),
        radius_(style_.outline_width * scale) {
    const auto side = [&](double length) { return 2 * snap(length * scale / 2); };
    size = {side(layout_->size.x), side(layout_->size.y)};
    for (const TextLine& line : layout_->lines) {
      if (line.ink.empty()) continue;
      const Box around = line.ink.scaled(scale).grown(radius_ + 2);
      line_reach_.include(around);
      ink.include(around.moved(origin_of(line)));
    }
    if (style_.shadow && !ink.empty()) {
      shadow_offset_ = {snap(style_.shadow->x * scale), snap(style_.shadow->y * scale)};
      sigma_ = style_.shadow->blur * scale / 2;
      ink.include(ink.moved(shadow_offset_).grown(4 * sigma_));
    }
    ink = {std::floor(ink.left), std::floor(ink.top), std::ceil(ink.right), std::ceil(ink.bottom)};
  }

  std::size_t glyphs_left_out(const Box& area, TextPosition until) const {
    const double reach = 4 * style_.size * scale_ + radius_ + 4 * sigma_ +
                         std::abs(shadow_offset_.x) + std::abs(shadow_offset_.y);
    const Box around = area.grown(reach);
    std::size_t count = 0;
    for (const TextLine& line : layout_->lines) {
      const Vec2 origin = origin_of(line);
      if (origin.y < around.top || origin.y > around.bottom) continue;
      count += std::ranges::count_if(line.glyphs, [&](const PlacedGlyph& glyph) {
        const double x = origin.x + glyph.at.x * scale_;
        return x > around.left && x < around.right &&
               TextPosition{line.paragraph, glyph.cluster} >= until;
      });
    }
    return count;
  }

  bool paint(const PixelWindow& window, Image& into, TextPosition until) {
    until_ = until;
    Mask letters(window);
    ColorCanvas colors(window);
    for_each_figure(window.box(), [&](const Figure& figure, Vec2 at) {
      paint_figure(figure, at, letters, colors);
    });
    const Mask outlined = radius_ > 0 ? draw_silhouettes(window, {}, 1) : Mask(window);
    const Mask shadow = draw_shadow(window);
    if (letters.blank() && colors.pixels().empty() && outlined.blank() && shadow.blank())
      return false;
    const ColorCanvas::Pixel* over = colors.pixels().empty() ? nullptr : colors.pixels().data();
    const std::uint8_t* letter = letters.values().data();
    const std::uint8_t* edge = outlined.values().data();
    const std::uint8_t* shade = shadow.values().data();
    const std::span<std::uint8_t> bytes = into.bytes();
    for (std::size_t i = 0; i < bytes.size() / sizeof(Color); ++i) {
      const auto [fill, coverage] = over && over[i][3] > 0
                                        ? under_colors(over[i], style_.color, letter[i])
                                        : std::pair<Color, int>(style_.color, letter[i]);
      const Color color = blend_layers(style_, fill, coverage, edge[i], shade[i]);
      std::memcpy(&bytes[i * sizeof color], &color, sizeof color);
    }
    return true;
  }

  Vec2 size;
  Box ink;

 private:
  // A glyph or a rule, at this resolution.
  struct Figure {
    Glyph glyph;
    std::vector<Shape> shapes;    // one for each layer, or the edge of its bitmap
    std::vector<Shape> outlined;  // those, grown by the outline if there is one
  };

  double snap(double pixels) const { return on_grid_ ? std::floor(pixels + 0.5) : pixels; }

  // Rounding the block's size moves its edges; lines keep to the edge that they are aligned to.
  Vec2 origin_of(const TextLine& line) const {
    const double share = left_share(style_.align);
    return {snap(line.left * scale_ + (size.x - layout_->size.x * scale_) * share),
            snap(line.baseline * scale_ + (size.y - layout_->size.y * scale_) / 2)};
  }

  void add_shape(Shape shape, Figure& figure) const {
    if (radius_ > 0) figure.outlined.push_back(dilate(shape, radius_));
    figure.shapes.push_back(std::move(shape));
  }

  const Figure& glyph_figure(const PlacedGlyph& placed) {
    const auto [found, is_new] = glyphs_.try_emplace({placed.font, placed.id});
    Figure& figure = found->second;
    if (!is_new) return figure;
    const Font& font = *layout_->chain.fonts[placed.font];
    // The layout has read it once, so only a want of memory can leave it as the missing glyph.
    Result<Glyph> glyph = font.glyph(placed.id, font.cut_for(style_));
    figure.glyph = glyph ? std::move(*glyph) : *font.glyph(0, font.cut_for(style_));
    const double em = style_.size * scale_;
    for (const GlyphLayer& layer : figure.glyph.layers)
      add_shape(outline_shape(layer.outline, em), figure);
    if (figure.glyph.bitmap && (radius_ > 0 || style_.shadow))
      add_shape(outline_shape(trace_edge(*figure.glyph.bitmap), em), figure);
    return figure;
  }

  Figure rule_figure(const Box& rule) const {
    const Box box = rule.scaled(scale_);
    const double thickness = std::max(snap(box.bottom - box.top), on_grid_ ? 1.0 : 0.0);
    const double top = snap(box.top);
    Figure figure;
    add_shape(box_shape({box.left, top, snap(box.right), top + thickness}), figure);
    return figure;
  }

  // Calls `visit` with all that the lines which reach into `wanted` show, and its origin.
  void for_each_figure(const Box& wanted, const std::function<void(const Figure&, Vec2)>& visit) {
    const auto& lines = layout_->lines;
    auto line = std::ranges::partition_point(lines, [&](const TextLine& each) {
      return origin_of(each).y + line_reach_.bottom < wanted.top;
    });
    for (; line != lines.end() && origin_of(*line).y + line_reach_.top < wanted.bottom; ++line) {
      const Vec2 origin = origin_of(*line);
      for (const PlacedGlyph& glyph : line->glyphs) {
        if (TextPosition{line->paragraph, glyph.cluster} >= until_) continue;
        visit(glyph_figure(glyph), origin + glyph.at * scale_);
      }
      for (const Box& rule : line->rules) visit(rule_figure(rule), origin);
    }
  }

  void paint_figure(const Figure& figure, Vec2 at, Mask& letters, ColorCanvas& colors) const {
    if (figure.glyph.bitmap) return colors.paint(figure.glyph, style_.size * scale_, at);
    if (!figure.glyph.colored) {
      for (const Shape& shape : figure.shapes) letters.add(library_.get(), shape, at, 1);
      return;
    }
    const Color own{style_.color.r, style_.color.g, style_.color.b};
    for (std::size_t i = 0; const GlyphLayer& layer : figure.glyph.layers)
      colors.paint(library_.get(), figure.shapes[i++], layer.color.value_or(own), at);
  }

  // The text with its outline, moved by `offset`, on a grid whose pixels are `step` wide.
  Mask draw_silhouettes(const PixelWindow& window, Vec2 offset, int step) {
    Mask mask(window);
    const Box wanted = window.box().scaled(step).moved({-offset.x, -offset.y});
    for_each_figure(wanted, [&](const Figure& figure, Vec2 at) {
      for (const Shape& shape : radius_ > 0 ? figure.outlined : figure.shapes) {
        mask.add(library_.get(), shape, (at + offset) / step, 1.0 / step);
      }
    });
    return mask;
  }

  Mask draw_shadow(const PixelWindow& window) {
    if (!style_.shadow) return Mask(window);
    if (sigma_ < 0.1) return draw_silhouettes(window, shadow_offset_, 1);
    const int step = static_cast<int>(std::ceil(sigma_ / widest_direct_sigma));
    return draw_silhouettes(Mask::blur_source(window, sigma_, step), shadow_offset_, step)
        .blurred(window, sigma_, step);
  }

  std::shared_ptr<const TextLayout> layout_;
  TextStyle style_;
  double scale_;
  bool on_grid_;
  double radius_;  // of the outline
  Vec2 shadow_offset_;
  double sigma_ = 0;
  TextPosition until_;
  Box line_reach_;  // holds the ink of any line, from its origin
  FreeTypeLibrary library_ = open_freetype();
  std::map<std::pair<std::uint32_t, std::uint32_t>, Figure> glyphs_;  // by font and id
};

TextRaster::TextRaster(std::shared_ptr<const TextLayout> layout, const TextStyle& style,
                       double scale, bool on_grid)
    : painter_(std::make_unique<Painter>(std::move(layout), style, scale, on_grid)) {}

TextRaster::~TextRaster() = default;

double TextRaster::max_scale(const TextStyle& style) {
  return largest_feature /
         std::max({style.size, style.outline_width, style.shadow ? style.shadow->blur : 0});
}

Vec2 TextRaster::size() const {
  return painter_->size;
}

Box TextRaster::ink() const {
  return painter_->ink;
}

bool TextRaster::paint(std::int64_t x, std::int64_t y, Image& into, TextPosition until) {
  return painter_->paint({x, y, into.size()}, into, until);
}

std::size_t TextRaster::glyphs_left_out(const Box& area, TextPosition until) const {
  return until == TextPosition() ? 0 : painter_->glyphs_left_out(area, until);
}

}  // namespace flipbook::core
