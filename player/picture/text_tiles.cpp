#include "player/picture/text_tiles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "player/picture/transform.hpp"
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

// Whether its axes lie along the stage's, at a scale that looks meant to stay.
bool stands_square(const TextItem& item) {
  const Placement& placement = item.placement;
  const Affine& frame = placement.frame;
  return is_multiple(placement.scale, 0.25) && is_multiple(placement.stretch.x, 0.25) &&
         is_multiple(placement.stretch.y, 0.25) && is_multiple(placement.rotation, 90) &&
         !item.carried.reshaped &&
         ((frame.x.y == 0 && frame.y.x == 0) || (frame.x.x == 0 && frame.y.y == 0));
}

// Stage pixels for each of the layout's, along its two axes. Less where a shear folds them
// together, for then a great many of its pixels land on each of the stage's.
Vec2 scale_on_stage(const Placement& placement) {
  const Affine map = placement.to_stage({});
  const Vec2 lengths{std::hypot(map.x.x, map.x.y), std::hypot(map.y.x, map.y.y)};
  const double sine = std::abs(cross_product(map.x / lengths.x, map.y / lengths.y));
  return lengths * std::min(1.0, 2 * sine);
}

struct Resolution {
  Vec2 density;          // raster pixels for each stage pixel of the layout
  bool on_grid = false;  // one raster pixel is one of the target's
};

// Text that is turned, or between round scales, is painted 1.2 to 1.7 times too large, which makes
// up for the filter's blur. The densities form a ladder, so that a zoom seldom needs a new one.
Resolution choose_resolution(const TextItem& item, Vec2 shown, double most) {
  if (stands_square(item) && std::max(shown.x, shown.y) <= most) return {shown, true};
  const auto rung = [most](double scale) {
    return std::min(most, std::exp2(std::ceil(2 * std::log2(scale) + 0.5) / 2));
  };
  return {{rung(shown.x), rung(shown.y)}, false};
}

// From the pixels of a raster of this `size` to the stage.
Transform place_raster(const TextItem& item, Vec2 size, Resolution resolution, Vec2 zoom,
                       bool pixel_art) {
  Placement placement = item.placement;
  placement.stretch = placement.stretch / resolution.density;
  Transform transform(placement, size);
  if (resolution.on_grid)
    transform.match_aspect(zoom.y / zoom.x, placement.frame(placement.position).x);
  if (pixel_art) transform.snap({1, 1});
  if (!resolution.on_grid) return transform;
  bool rests_across = rests(placement.position.x, placement.anchor.x);
  bool rests_down = rests(placement.position.y, placement.anchor.y);
  if (placement.frame.x.x == 0) std::swap(rests_across, rests_down);  // by a quarter turn
  transform.snap({rests_across && !item.carried.across ? zoom.x : 0,
                  rests_down && !item.carried.down ? zoom.y : 0});
  return transform;
}

Box rounded(const Box& box, Vec2 cell) {
  const auto whole = [](double length, double unit) { return std::round(length / unit) * unit; };
  const Vec2 size{std::max(cell.x, whole(box.right - box.left, cell.x)),
                  std::max(cell.y, whole(box.bottom - box.top, cell.y))};
  return Box{0, 0, size.x, size.y}.moved({whole((box.left + box.right - size.x) / 2, cell.x),
                                          whole((box.top + box.bottom - size.y) / 2, cell.y)});
}

// Pixel art takes a whole multiple of its size, where one nearly fits its `room`.
Box fit_pixel_art(const Box& room, Size pixels) {
  const double scale = (room.bottom - room.top) / pixels.height;
  const double whole = std::floor(scale * 1.1);
  if (whole < 0.75 * scale) return room;
  const Vec2 half = as_vec2(pixels) * (whole / 2);
  return Box{-half.x, -half.y, half.x, half.y}.moved(
      {(room.left + room.right) / 2, (room.top + room.bottom) / 2});
}

// In a raster's pixels, for an icon of these `pixels` in a line that starts at `origin`.
Box place_icon(const Box& room, Size pixels, Vec2 origin, Resolution resolution, bool pixel_art) {
  const Box box =
      (pixel_art ? fit_pixel_art(room, pixels) : room).scaled(resolution.density).moved(origin);
  if (pixel_art) return rounded(box, resolution.density);
  return resolution.on_grid ? rounded(box, {1, 1}) : box;
}

ShownBytes shown_bytes(const TextItem& item, const TextLayout& layout) {
  const std::size_t end = std::min(item.revealed, bytes_revealed(layout, item.reveal));
  return end < item.text.size() ? ShownBytes{item.concealed, end} : ShownBytes{item.concealed};
}

std::uint32_t bits_of(Color color) {
  return std::bit_cast<std::uint32_t>(color);
}

std::uint64_t layout_key_of(const TextItem& item, const FontSet& fonts, Size stage) {
  const TextStyle& style = *item.style;
  std::uint64_t key =
      hash_of(item.text, item.language, fonts.chain_for(style).hash, style.size, style.align,
              style.wanted_weight(), style.italic, style.underline, style.strike, style.line_height,
              style.letter_spacing, style.max_width, stage.width);
  for (const TextRun& run : item.runs) {
    const bool has_own_fonts = run.bold || !run.font.empty();
    key = hash_of(key, run.begin, run.end, run.bold, run.italic, run.underline, run.size,
                  run.color.has_value(), bits_of(run.color.value_or(white)),
                  has_own_fonts ? fonts.chain_for(style_of(run, style)).hash : 0,
                  run.icon.value_or(UINT32_MAX), run.icon_size.width, run.icon_size.height);
  }
  return key;
}

std::uint64_t raster_key_of(std::uint64_t layout_key, const TextStyle& style, Resolution at) {
  const auto& shadow = style.shadow;
  return hash_of(layout_key, at.density.x, at.density.y, at.on_grid, bits_of(style.color),
                 style.outline_width, bits_of(style.outline_color),
                 shadow ? hash_of(shadow->x, shadow->y, shadow->blur, bits_of(shadow->color)) : 0);
}

std::size_t bytes_of(const TextLayout& layout) {
  std::size_t bytes = sizeof layout + layout.lines.capacity() * sizeof(TextLine) +
                      layout.letter_ends.capacity() * sizeof(std::uint32_t);
  for (const TextLine& line : layout.lines) {
    bytes += (line.glyphs.capacity() + line.stand_ins.capacity()) * sizeof(PlacedGlyph) +
             line.rules.capacity() * sizeof(PlacedRule) +
             line.icons.capacity() * sizeof(PlacedIcon);
  }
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

const Frame& painted_tile(Recent<Frame>& tiles, TextRaster& raster, std::uint64_t raster_key,
                          const Box& area, ShownBytes shown) {
  const std::uint64_t id = hash_of(raster_key, area.left, area.top, raster.left_out(area, shown));
  return tiles.get(id, [&] {
    const Box box = area.grown(tile_border);
    Frame frame{id, Image({static_cast<int>(box.right - box.left),
                           static_cast<int>(box.bottom - box.top)})};
    if (!raster.paint(std::llround(box.left), std::llround(box.top), frame.image, shown))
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
                                        const FrameOf& frame_of, bool pixel_art, Picture& picture) {
  const TextStyle& style = *item.style;
  const std::uint64_t layout_key = layout_key_of(item, fonts, picture.stage);
  const auto& layout = layouts_.get(layout_key, [&] {
    auto made = std::make_shared<const TextLayout>(
        lay_out_text(item.text, item.language, style, fonts, picture.stage, item.runs));
    return std::pair(made, bytes_of(*made));
  });
  const Vec2 zoom = as_vec2(picture.fit.size) / as_vec2(picture.stage);
  const Vec2 scale = scale_on_stage(item.placement) * zoom.y;
  const Vec2 em = scale * layout->largest_em;
  if (!(em.x > 1.0 / 64 && em.y > 1.0 / 64)) return std::nullopt;

  const Resolution resolution =
      choose_resolution(item, scale, TextRaster::max_density(*layout, style));
  const std::uint64_t raster_key = raster_key_of(layout_key, style, resolution);
  TextRaster& raster = *rasters_.get(raster_key, [&] {
    return std::pair(
        std::make_shared<TextRaster>(layout, style, resolution.density, resolution.on_grid),
        raster_overhead_bytes + bytes_of(*layout));
  });
  const Transform transform = place_raster(item, raster.size(), resolution, zoom, pixel_art);
  const ShownBytes shown = shown_bytes(item, *layout);

  const Box whole_stage = box_of(picture.stage);
  const auto is_on_stage = [&](const Box& area) {
    return bounds_of(transform.corners(area)).overlaps(whole_stage);
  };
  const auto add_quad = [&](const Frame& frame, const Box& area, double border) -> Quad& {
    const Vec2 size = as_vec2(frame.image.size());
    return std::get<Quad>(picture.layers.emplace_back(
        Quad{.frame = &frame,
             .corners = transform.corners(area),
             .source = {border, border, size.x - border, size.y - border},
             .alpha = item.placement.alpha}));
  };
  Box ink = raster.ink();
  for_each_tile(ink, transform.unproject(whole_stage), [&](const Box& area) {
    if (!is_on_stage(area)) return;
    const Frame& frame = painted_tile(tiles_, raster, raster_key, area, shown);
    if (!frame.image.size().empty()) add_quad(frame, area, tile_border).smooth_edges = false;
  });
  for (std::size_t i = 0; !item.runs.empty() && i < layout->lines.size(); ++i) {
    const TextLine& line = layout->lines[i];
    for (const PlacedIcon& icon : line.icons) {
      const Frame* frame = frame_of({.sequence = icon.sequence, .viewer = item.viewer});
      if (!frame) continue;
      const Box area =
          place_icon(icon.box, frame->image.size(), raster.origin_of(line), resolution, pixel_art);
      ink.include(area);
      if (shown.holds(icon.byte) && is_on_stage(area))
        add_quad(*frame, area, 0).filter = pixel_art ? Filter::nearest : Filter::linear;
    }
  }
  const Vec2 density = resolution.density;
  return TextBlock{transform.to_stage() * Affine{{density.x, 0}, {0, density.y}},
                   raster.size() / density, ink.scaled(Vec2{1, 1} / density)};
}

}  // namespace flipbook::core
