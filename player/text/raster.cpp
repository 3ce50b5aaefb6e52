#include "player/text/raster.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>

#include "player/text/mask.hpp"

namespace flipbook::core {
namespace {

constexpr double largest_feature = 32'768;  // pixels of an em, an outline or a blur
constexpr double widest_direct_sigma = 3;   // a wider blur is worked out on a coarser grid

// One pixel from its three coverages. The outline stops where the letter starts, so a see-through
// letter shows the shadow and not the outline.
Color blend_layers(const TextStyle& style, int letter, int outlined, int shadow) {
  // Most pixels show one layer or none.
  if (letter == 0 && outlined == 0) {
    if (shadow == 0) return transparent;
    Color color = style.shadow->color;
    color.a = static_cast<std::uint8_t>((color.a * shadow + 127) / 255);
    return color;
  }
  if (letter == 255 && style.color.a == 255) return style.color;

  float r = 0, g = 0, b = 0, a = 0;
  const auto add = [&](Color color, float coverage) {
    const float weight = coverage * static_cast<float>(color.a) / (255 * 255);
    r += weight * static_cast<float>(color.r);
    g += weight * static_cast<float>(color.g);
    b += weight * static_cast<float>(color.b);
    a += weight;
  };
  add(style.color, static_cast<float>(letter));
  add(style.outline_color, static_cast<float>(std::max(0, outlined - letter)));
  if (shadow > 0) add(style.shadow->color, static_cast<float>(shadow) * (1 - a));
  if (a <= 0) return transparent;
  return {round_to_byte(r / a), round_to_byte(g / a), round_to_byte(b / a), round_to_byte(a * 255)};
}

}  // namespace

class TextRaster::Painter {
 public:
  Painter(std::shared_ptr<const TextLayout> layout, TextStyle style, double scale, bool on_grid)
      : layout_(std::move(layout)),
        style_(std::move(style)),
        scale_(scale),
        on_grid_(on_grid),
        radius_(style_.outline_width * scale),
        faces_(layout_->chain.fonts.size()) {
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
    const Mask letters = draw(window, &Silhouette::letter, {}, 1);
    const Mask outlined = radius_ > 0 ? draw(window, &Silhouette::outlined, {}, 1) : Mask(window);
    const Mask shadow = draw_shadow(window);
    if (letters.blank() && outlined.blank() && shadow.blank()) return false;
    const std::uint8_t* letter = letters.values().data();
    const std::uint8_t* edge = outlined.values().data();
    const std::uint8_t* shade = shadow.values().data();
    const std::span<std::uint8_t> bytes = into.bytes();
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Color)) {
      const Color color = blend_layers(style_, *letter++, *edge++, *shade++);
      std::memcpy(&bytes[at], &color, sizeof color);
    }
    return true;
  }

  Vec2 size;
  Box ink;

 private:
  struct Silhouette {
    Shape letter;
    Shape outlined;  // empty without an outline
  };

  double snap(double pixels) const { return on_grid_ ? std::floor(pixels + 0.5) : pixels; }

  // Rounding the block's size moves its edges; lines keep to the edge that they are aligned to.
  Vec2 origin_of(const TextLine& line) const {
    const double share = left_share(style_.align);
    return {snap(line.left * scale_ + (size.x - layout_->size.x * scale_) * share),
            snap(line.baseline * scale_ + (size.y - layout_->size.y * scale_) / 2)};
  }

  Silhouette silhouette_of(Shape shape) const {
    Shape outlined = radius_ > 0 ? dilate(shape, radius_) : Shape();
    return {std::move(shape), std::move(outlined)};
  }

  const Silhouette& glyph_silhouette(const PlacedGlyph& glyph) {
    const auto [found, is_new] = glyphs_.try_emplace({glyph.font, glyph.id});
    if (is_new) {
      const Font& font = *layout_->chain.fonts[glyph.font];
      FreeTypeFace& face = faces_[glyph.font];
      if (!face) face = open_face(library_.get(), font.file());
      found->second = silhouette_of(
          glyph_shape(face.get(), glyph.id, style_.size * scale_, font.synthesis_for(style_)));
    }
    return found->second;
  }

  Silhouette rule_silhouette(const Box& rule) const {
    const Box box = rule.scaled(scale_);
    const double thickness = std::max(snap(box.bottom - box.top), on_grid_ ? 1.0 : 0.0);
    const double top = snap(box.top);
    return silhouette_of(box_shape({box.left, top, snap(box.right), top + thickness}));
  }

  // The text, moved by `offset`, on a grid whose pixels are `step` wide.
  Mask draw(const PixelWindow& window, Shape Silhouette::* part, Vec2 offset, int step) {
    Mask mask(window);
    const Box wanted = window.box().scaled(step).moved({-offset.x, -offset.y});
    const auto add = [&](const Silhouette& silhouette, Vec2 at) {
      mask.add(library_.get(), silhouette.*part,
               {(at.x + offset.x) / step, (at.y + offset.y) / step}, 1.0 / step);
    };
    const auto& lines = layout_->lines;
    auto line = std::ranges::partition_point(lines, [&](const TextLine& each) {
      return origin_of(each).y + line_reach_.bottom < wanted.top;
    });
    for (; line != lines.end() && origin_of(*line).y + line_reach_.top < wanted.bottom; ++line) {
      const Vec2 origin = origin_of(*line);
      for (const PlacedGlyph& glyph : line->glyphs) {
        if (TextPosition{line->paragraph, glyph.cluster} >= until_) continue;
        add(glyph_silhouette(glyph),
            {origin.x + glyph.at.x * scale_, origin.y + glyph.at.y * scale_});
      }
      for (const Box& rule : line->rules) add(rule_silhouette(rule), origin);
    }
    return mask;
  }

  Mask draw_shadow(const PixelWindow& window) {
    if (!style_.shadow) return Mask(window);
    const auto part = radius_ > 0 ? &Silhouette::outlined : &Silhouette::letter;
    if (sigma_ < 0.1) return draw(window, part, shadow_offset_, 1);
    const int step = static_cast<int>(std::ceil(sigma_ / widest_direct_sigma));
    return draw(Mask::blur_source(window, sigma_, step), part, shadow_offset_, step)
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
  std::vector<FreeTypeFace> faces_;  // opened when first needed
  std::map<std::pair<std::uint32_t, std::uint32_t>, Silhouette> glyphs_;  // by font and id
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
