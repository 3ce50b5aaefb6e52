#include "player/text/raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <tuple>

#include "player/text/color_canvas.hpp"
#include "player/text/fills.hpp"
#include "player/text/font.hpp"
#include "player/text/mask.hpp"
#include "player/text/trace.hpp"

namespace flipbook::core {
namespace {

constexpr double largest_feature = 32'768;  // pixels of an em, an outline or a blur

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
  Painter(std::shared_ptr<const TextLayout> layout, TextStyle style, Vec2 density, bool on_grid)
      : layout_(std::move(layout)),
        style_(std::move(style)),
        density_(density),
        scale_(std::max(density.x, density.y)),
        squeeze_(density / scale_),
        on_grid_(on_grid),
        radius_(style_.outline_width * scale_) {
    size = snap(layout_->size * density / 2) * 2;
    for (const TextLine& line : layout_->lines) {
      if (line.ink.empty()) continue;
      const Box around = line.ink.scaled(density).grown(squeeze_ * radius_ + Vec2{2, 2});
      line_reach_.include(around);
      ink.include(around.moved(origin_of(line)));
    }
    if (style_.shadow && !ink.empty()) {
      shadow_offset_ = snap(Vec2{style_.shadow->x, style_.shadow->y} * density);
      sigma_ = density * style_.shadow->blur / 2;
      ink.include(ink.moved(shadow_offset_).grown(sigma_ * 4));
    }
    ink = {std::floor(ink.left), std::floor(ink.top), std::ceil(ink.right), std::ceil(ink.bottom)};
  }

  // Rounding the block's size moves its edges; lines keep to the edge that they are aligned to.
  Vec2 origin_of(const TextLine& line) const {
    const Vec2 share{left_share(style_.align), 0.5};
    return snap(Vec2{line.left, line.baseline} * density_ +
                (size - layout_->size * density_) * share);
  }

  std::uint64_t left_out(const Box& area, ShownBytes shown) const {
    const Vec2 reach = density_ * (4 * layout_->largest_em + style_.outline_width) + sigma_ * 4 +
                       Vec2{std::abs(shadow_offset_.x), std::abs(shadow_offset_.y)} + Vec2{2, 2};
    const Box around = area.grown(reach);
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    const auto count = [&](std::size_t byte) {
      before += byte < shown.begin ? 1 : 0;
      after += byte >= shown.end ? 1 : 0;
    };
    for (const TextLine& line : lines_in(around)) {
      const double left = (around.left - origin_of(line).x) / density_.x;
      const double right = (around.right - origin_of(line).x) / density_.x;
      for (const auto* glyphs : {&line.glyphs, &line.stand_ins}) {
        for (const PlacedGlyph& glyph : *glyphs) {
          if (glyph.at.x < left || glyph.at.x > right) continue;
          count(glyph.byte);
          if (glyphs == &line.stand_ins) count(glyph.gives_way_at);
        }
      }
      for (const PlacedRule& rule : line.rules) {
        if (rule.box.right >= left && rule.box.left <= right) count(rule.byte);
      }
    }
    return before << 32 | after;
  }

  bool paint(const PixelWindow& window, Image& into, ShownBytes shown) {
    shown_ = shown;
    Fills fills(window, style_.color);
    ColorCanvas colors(window);
    for_each_figure(window.box(), [&](const Figure& figure, Vec2 at, std::optional<Color> color) {
      paint_figure(figure, at, color.value_or(style_.color), fills, colors);
    });
    const Mask& letters = fills.coverage();
    const Mask outlined = radius_ > 0 ? draw_silhouettes(window, {}, {1, 1}) : Mask(window);
    const Mask shadow = draw_shadow(window);
    if (letters.blank() && colors.pixels().empty() && outlined.blank() && shadow.blank())
      return false;
    const ColorCanvas::Pixel* over = colors.pixels().empty() ? nullptr : colors.pixels().data();
    const std::uint8_t* letter = letters.values().data();
    const std::uint8_t* edge = outlined.values().data();
    const std::uint8_t* shade = shadow.values().data();
    const std::span<std::uint8_t> bytes = into.bytes();
    for (std::size_t i = 0; i < bytes.size() / sizeof(Color); ++i) {
      const Color plain = fills.color_at(i);
      const auto [fill, coverage] = over && over[i][3] > 0
                                        ? under_colors(over[i], plain, letter[i])
                                        : std::pair<Color, int>(plain, letter[i]);
      const Color color = blend_layers(style_, fill, coverage, edge[i], shade[i]);
      std::memcpy(&bytes[i * sizeof color], &color, sizeof color);
    }
    return true;
  }

  Vec2 size;
  Box ink;

 private:
  // A glyph or a rule, at the greater of the two densities: it is squeezed as it is painted.
  struct Figure {
    double em = 0;
    Glyph glyph;
    std::vector<Shape> shapes;    // one for each layer, or the edge of its bitmap
    std::vector<Shape> outlined;  // those, grown by the outline if there is one
  };

  using Visit = std::function<void(const Figure&, Vec2 origin, std::optional<Color>)>;

  Vec2 snap(Vec2 pixels) const {
    return on_grid_ ? Vec2{std::floor(pixels.x + 0.5), std::floor(pixels.y + 0.5)} : pixels;
  }

  void add_shape(Shape shape, Figure& figure) const {
    if (radius_ > 0) figure.outlined.push_back(dilate(shape, radius_));
    figure.shapes.push_back(std::move(shape));
  }

  const Figure& glyph_figure(const PlacedGlyph& placed) {
    const auto [found, is_new] = glyphs_.try_emplace({placed.font, placed.id, placed.size});
    Figure& figure = found->second;
    if (!is_new) return figure;
    const auto& [font, cut] = layout_->fonts[placed.font];
    // The layout has read it once, so only a want of memory can leave it as the missing glyph.
    Result<Glyph> glyph = font->glyph(placed.id, cut);
    figure.glyph = glyph ? std::move(*glyph) : *font->glyph(0, cut);
    figure.em = placed.size * scale_;
    for (const GlyphLayer& layer : figure.glyph.layers)
      add_shape(outline_shape(layer.outline, figure.em), figure);
    if (figure.glyph.bitmap && (radius_ > 0 || style_.shadow))
      add_shape(outline_shape(trace_edge(*figure.glyph.bitmap), figure.em), figure);
    return figure;
  }

  Figure rule_figure(const Box& rule) const {
    const Box box = rule.scaled(density_);
    const auto [left, top] = snap({box.left, box.top});
    const auto [right, thickness] = snap({box.right, box.bottom - box.top});
    const Box placed{left, top, right, top + std::max(thickness, on_grid_ ? 1.0 : 0.0)};
    Figure figure;
    add_shape(box_shape(placed.scaled(Vec2{1, 1} / squeeze_)), figure);
    return figure;
  }

  // At least those that reach into `area`.
  std::span<const TextLine> lines_in(const Box& area) const {
    const auto& lines = layout_->lines;
    const auto first_from = [&](double y) {
      return std::ranges::partition_point(
          lines, [&](const TextLine& line) { return origin_of(line).y < y; });
    };
    return {first_from(area.top - line_reach_.bottom), first_from(area.bottom - line_reach_.top)};
  }

  // The pieces that meet are drawn as one.
  void for_each_rule(const TextLine& line, const Visit& visit) const {
    const std::vector<PlacedRule>& rules = line.rules;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (!shown_.holds(rules[i].byte)) continue;
      PlacedRule rule = rules[i];
      for (; i + 1 < rules.size(); ++i) {
        const PlacedRule& next = rules[i + 1];
        if (!shown_.holds(next.byte) || next.color != rule.color ||
            next.box.left != rule.box.right || next.box.top != rule.box.top)
          break;
        rule.box.right = next.box.right;
      }
      if (rule.box.left <= rule.box.right)
        visit(rule_figure(rule.box), origin_of(line), rule.color);
    }
  }

  // All that is shown of the lines which reach into `wanted`.
  void for_each_figure(const Box& wanted, const Visit& visit) {
    for (const TextLine& line : lines_in(wanted)) {
      const Vec2 origin = origin_of(line);
      for (const auto* glyphs : {&line.glyphs, &line.stand_ins}) {
        for (const PlacedGlyph& glyph : *glyphs) {
          if (shown_.holds(glyph.byte) && !shown_.holds(glyph.gives_way_at))
            visit(glyph_figure(glyph), origin + glyph.at * density_, glyph.color);
        }
      }
      for_each_rule(line, visit);
    }
  }

  void paint_figure(const Figure& figure, Vec2 at, Color color, Fills& fills,
                    ColorCanvas& colors) const {
    if (!figure.glyph.bitmap && !figure.glyph.colored) {
      for (const Shape& shape : figure.shapes)
        fills.add(library_.get(), shape, color, at, squeeze_);
      return;
    }
    fills.claim(figure.glyph.box.scaled(squeeze_ * figure.em).moved(at), color);
    if (figure.glyph.bitmap) return colors.paint(figure.glyph, squeeze_ * figure.em, at);
    const Color own{color.r, color.g, color.b};
    for (std::size_t i = 0; const GlyphLayer& layer : figure.glyph.layers)
      colors.paint(library_.get(), figure.shapes[i++], layer.color.value_or(own), at, squeeze_);
  }

  // The text with its outline, moved by `offset`, on a grid whose pixels measure `step`.
  Mask draw_silhouettes(const PixelWindow& window, Vec2 offset, Vec2 step) {
    Mask mask(window);
    const Box wanted = window.box().scaled(step).moved({-offset.x, -offset.y});
    for_each_figure(wanted, [&](const Figure& figure, Vec2 at, std::optional<Color> /*color*/) {
      for (const Shape& shape : radius_ > 0 ? figure.outlined : figure.shapes) {
        mask.add(library_.get(), shape, (at + offset) / step, squeeze_ / step);
      }
    });
    return mask;
  }

  Mask draw_shadow(const PixelWindow& window) {
    if (!style_.shadow) return Mask(window);
    if (std::max(sigma_.x, sigma_.y) < 0.1) return draw_silhouettes(window, shadow_offset_, {1, 1});
    return draw_silhouettes(Mask::blur_source(window, sigma_), shadow_offset_,
                            as_vec2(Mask::blur_step(sigma_)))
        .blurred(window, sigma_);
  }

  std::shared_ptr<const TextLayout> layout_;
  TextStyle style_;
  Vec2 density_;
  double scale_;  // of figures
  Vec2 squeeze_;  // from that to the densities
  bool on_grid_;
  double radius_;  // of the outline, in a figure
  Vec2 shadow_offset_;
  Vec2 sigma_;
  ShownBytes shown_;
  Box line_reach_;  // holds the ink of any line, from its origin
  FreeTypeLibrary library_ = open_freetype();
  std::map<std::tuple<std::uint32_t, std::uint32_t, double>, Figure>
      glyphs_;  // by font, id and size
};

TextRaster::TextRaster(std::shared_ptr<const TextLayout> layout, const TextStyle& style,
                       Vec2 density, bool on_grid)
    : painter_(std::make_unique<Painter>(std::move(layout), style, density, on_grid)) {}

TextRaster::~TextRaster() = default;

double TextRaster::max_density(const TextLayout& layout, const TextStyle& style) {
  return largest_feature /
         std::max({layout.largest_em, style.outline_width, style.shadow ? style.shadow->blur : 0});
}

Vec2 TextRaster::size() const {
  return painter_->size;
}

Box TextRaster::ink() const {
  return painter_->ink;
}

Vec2 TextRaster::origin_of(const TextLine& line) const {
  return painter_->origin_of(line);
}

bool TextRaster::paint(std::int64_t x, std::int64_t y, Image& into, ShownBytes shown) {
  return painter_->paint({x, y, into.size()}, into, shown);
}

std::uint64_t TextRaster::left_out(const Box& area, ShownBytes shown) const {
  return shown == ShownBytes() ? 0 : painter_->left_out(area, shown);
}

}  // namespace flipbook::core
