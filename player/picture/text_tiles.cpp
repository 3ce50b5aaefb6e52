#include "player/picture/text_tiles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "player/text/hash.hpp"
#include "player/text/raster.hpp"

namespace flipbook::core {
namespace {

// Wide and low, so that rolling credits paint a little at a time.
constexpr Size tile_size{508, 124};
constexpr int tile_border = 2;
constexpr std::size_t raster_overhead_bytes = 256 * kibibyte;  // its glyphs' polygons and bitmaps
constexpr std::size_t tile_overhead_bytes = 256;
constexpr double farthest_pixel = 1e13;  // beyond it, a double no longer holds 64ths of a pixel

// A draw list does not say what is moving, but people type round numbers and curves pass them by.
bool is_multiple(double value, double unit) {
  return std::fmod(value, unit) == 0;
}

bool rests(double position, double anchor) {
  return is_multiple(position, 0.5) && is_multiple(anchor, 0.5);
}

struct Resolution {
  double density = 1;    // raster pixels for each stage pixel of the layout
  bool on_grid = false;  // one raster pixel is one of the target's
};

// Text that is turned, or between round scales, is painted 1.2 to 1.7 times too large, which makes
// up for the filter's blur. The densities form a ladder, so that a zoom seldom needs a new one.
Resolution choose_resolution(const TextItem& item, double zoom) {
  const double shown = std::abs(item.placement.scale) * zoom;
  const double most = TextRaster::max_scale(*item.style);
  if (is_multiple(item.placement.scale, 0.25) && is_multiple(item.placement.rotation, 90) &&
      shown <= most) {
    return {shown, true};
  }
  return {std::min(most, std::exp2(std::ceil(2 * std::log2(shown) + 0.5) / 2)), false};
}

// From the pixels of a raster of this `size` to the stage.
Affine place_raster(const TextItem& item, Vec2 size, Resolution resolution, Vec2 zoom,
                    bool pixel_art) {
  const Placement& placement = item.placement;
  const Affine block = placement.to_stage({});
  // A fitted stage is rounded to whole pixels, so it is stretched a little; this undoes that.
  const Vec2 widening{resolution.on_grid ? zoom.y / zoom.x : 1, 1};
  Affine map{block.x * widening / resolution.density, block.y * widening / resolution.density};
  map.origin = block.origin - map.along(placement.anchor * size);

  // The small lead makes an exact half go the same way whatever rounding it has been through.
  const auto snap = [](double& at, double cells) {
    at = std::floor(at * cells + 0.5 + 1e-6) / cells;
  };
  if (pixel_art) {
    snap(map.origin.x, 1);
    snap(map.origin.y, 1);
  }
  if (!resolution.on_grid) return map;
  bool rests_across = rests(placement.position.x, placement.anchor.x);
  bool rests_down = rests(placement.position.y, placement.anchor.y);
  if (placement.frame.x.x == 0) std::swap(rests_across, rests_down);  // by a quarter turn
  if (rests_across && !item.carried.across) snap(map.origin.x, zoom.x);
  if (rests_down && !item.carried.down) snap(map.origin.y, zoom.y);
  return map;
}

std::array<Vec2, 4> corners_under(const Affine& map, const Box& box) {
  return {map({box.left, box.top}), map({box.right, box.top}), map({box.right, box.bottom}),
          map({box.left, box.bottom})};
}

// Holds all that `map` takes into `box`.
Box source_of(const Affine& map, const Box& box) {
  const double area = cross_product(map.x, map.y);
  const Affine inverse{Vec2{map.y.y, -map.x.y} / area, Vec2{-map.y.x, map.x.x} / area};
  return bounds_of(corners_under(inverse, box.moved(map.origin * -1)));
}

std::uint64_t layout_key_of(const TextItem& item, const FontSet& fonts, Size stage) {
  const TextStyle& style = *item.style;
  return hash_of(item.text, item.language, fonts.chain_for(style).hash, style.size, style.align,
                 style.wanted_weight(), style.italic, style.underline, style.strike,
                 style.line_height, style.letter_spacing, style.max_width, stage.width);
}

std::uint64_t raster_key_of(std::uint64_t layout_key, const TextStyle& style, Resolution at) {
  const auto bits = [](Color color) { return std::bit_cast<std::uint32_t>(color); };
  const auto& shadow = style.shadow;
  return hash_of(layout_key, at.density, at.on_grid, bits(style.color), style.outline_width,
                 bits(style.outline_color),
                 shadow ? hash_of(shadow->x, shadow->y, shadow->blur, bits(shadow->color)) : 0);
}

std::size_t bytes_of(const TextLayout& layout) {
  std::size_t bytes = sizeof layout + layout.lines.capacity() * sizeof(TextLine);
  for (const TextLine& line : layout.lines) bytes += line.glyphs.capacity() * sizeof(PlacedGlyph);
  return bytes;
}

// Calls `visit` with each tile of `ink` that reaches into `wanted`.
void for_each_tile(const Box& ink, const Box& wanted, const auto& visit) {
  if (ink.empty() || !ink.overlaps(wanted)) return;
  if (std::max({-ink.left, -ink.top, ink.right, ink.bottom}) > farthest_pixel) return;
  const auto first = [](double edge, double from, int step) {
    return edge + std::floor(std::max(0.0, from - edge) / step) * step;
  };
  const double left = first(ink.left, wanted.left, tile_size.width);
  const double top = first(ink.top, wanted.top, tile_size.height);
  const double right = std::min(ink.right, wanted.right);
  const double bottom = std::min(ink.bottom, wanted.bottom);
  for (int row = 0; top + row * tile_size.height < bottom; ++row) {
    for (int column = 0; left + column * tile_size.width < right; ++column) {
      const double x = left + column * tile_size.width;
      const double y = top + row * tile_size.height;
      visit(Box{x, y, std::min(x + tile_size.width, ink.right),
                std::min(y + tile_size.height, ink.bottom)});
    }
  }
}

const Frame& tile(Recent<Frame>& tiles, TextRaster& raster, std::uint64_t raster_key,
                  const Box& area, TextPosition until) {
  const std::uint64_t id =
      hash_of(raster_key, area.left, area.top, raster.glyphs_left_out(area, until));
  return tiles.get(id, [&] {
    const Box box = area.grown(tile_border);
    Frame frame{id, Image({static_cast<int>(box.right - box.left),
                           static_cast<int>(box.bottom - box.top)})};
    if (!raster.paint(std::llround(box.left), std::llround(box.top), frame.image, until))
      frame.image = {};
    const std::size_t bytes = tile_overhead_bytes + frame.image.bytes().size();
    return std::pair(std::move(frame), bytes);
  });
}

}  // namespace

void TextTiles::begin_picture() {
  layouts_.begin_picture();
  rasters_.begin_picture();
  tiles_.begin_picture();
}

std::optional<TextBlock> TextTiles::add(const TextItem& item, const FontSet& fonts,
                                        const FrameOf& /*frame_of*/, bool pixel_art,
                                        Picture& picture) {
  const Size stage = picture.stage;
  const Placement& placement = item.placement;
  const Vec2 zoom = as_vec2(picture.fit.size) / as_vec2(stage);
  if (!(std::abs(placement.scale) * item.style->size * zoom.y > 1.0 / 64)) return std::nullopt;

  const std::uint64_t layout_key = layout_key_of(item, fonts, stage);
  const auto& layout = layouts_.get(layout_key, [&] {
    auto made = std::make_shared<const TextLayout>(
        lay_out_text(item.text, item.language, *item.style, fonts, stage));
    return std::pair(made, bytes_of(*made));
  });
  const Resolution resolution = choose_resolution(item, zoom.y);
  const std::uint64_t raster_key = raster_key_of(layout_key, *item.style, resolution);
  TextRaster& raster = *rasters_.get(raster_key, [&] {
    return std::pair(
        std::make_shared<TextRaster>(layout, *item.style, resolution.density, resolution.on_grid),
        raster_overhead_bytes + bytes_of(*layout));
  });

  const TextPosition until = item.revealed < item.text.size()
                                 ? position_after(item.text.substr(0, item.revealed))
                                 : TextPosition();
  const Affine to_stage = place_raster(item, raster.size(), resolution, zoom, pixel_art);
  const Box whole_stage = box_of(stage);
  for_each_tile(raster.ink(), source_of(to_stage, whole_stage), [&](const Box& area) {
    const auto corners = corners_under(to_stage, area);
    if (!bounds_of(corners).overlaps(whole_stage)) return;
    const Frame& frame = tile(tiles_, raster, raster_key, area, until);
    const Size size = frame.image.size();
    if (size.width == 0) return;
    picture.layers.emplace_back(
        Quad{.frame = &frame,
             .corners = corners,
             .source = {tile_border, tile_border, 1.0 * size.width - tile_border,
                        1.0 * size.height - tile_border},
             .alpha = placement.alpha,
             .smooth_edges = false});
  });
  const double density = resolution.density;
  return TextBlock{to_stage * Affine{{density, 0}, {0, density}}, raster.size() / density,
                   raster.ink().scaled(1 / density)};
}

}  // namespace flipbook::core
