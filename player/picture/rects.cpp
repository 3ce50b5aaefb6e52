#include "player/picture/rects.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "player/picture/region.hpp"
#include "player/text/hash.hpp"

namespace flipbook::core {
namespace {

constexpr double cell_texels = 128;
constexpr double largest_radius = 16'384;  // texels; past it, the edge softens
// The most texels along a gradient, by how many it then takes across.
constexpr double upright_ramp_texels = 2048;
constexpr double slanted_ramp_texels = 1024;
constexpr double radial_texels = 512;
constexpr double ramp_width_texels = 64;  // across an upright one, for its dither

// Textures come in few sizes, so that a zoom or a growing rectangle seldom needs a new one.
double rung_above(double pixels, double rungs_to_double) {
  return std::exp2(std::ceil(rungs_to_double * std::log2(pixels) - 1e-9) / rungs_to_double);
}

double texels_for(double pixels, double most) {
  return std::clamp(rung_above(pixels, 1), 2.0, most);
}

// The line of a linear gradient, whose ends are level with two corners, as in CSS.
struct RampLine {
  Vec2 shares;  // of it, that the rectangle's width and height each span; negative is backwards
  double pixels;
};

RampLine line_of(const Gradient& gradient, Vec2 size, Vec2 density) {
  const Vec2 way = Placement{.rotation = gradient.angle}.to_frame({}).y * -1 * size;
  const Vec2 pixels = way * density;
  return {way / (std::abs(way.x) + std::abs(way.y)), std::abs(pixels.x) + std::abs(pixels.y)};
}

// From shares of the rectangle's sides to a point whose x, or whose length if it is radial, is the
// place in the gradient.
Affine ramp_map_of(const Gradient& gradient, Vec2 size) {
  if (gradient.type == Gradient::Type::radial) return {{2, 0}, {0, 2}, {-1, -1}};
  const Vec2 shares = line_of(gradient, size, {}).shares;
  return {{shares.x, 0}, {shares.y, 0}, {(1 - shares.x - shares.y) / 2, 0}};
}

using Shades = std::vector<std::array<std::uint16_t, 4>>;  // straight RGBA, in 256ths of a level

// Colours are weighed by their alpha, so that one that is clear leaves no trace in its neighbour.
Shades ramp_of(const Gradient& gradient) {
  constexpr std::size_t steps = 4096;
  const auto& colors = gradient.colors;
  const auto stop = [&](std::size_t index) {
    return gradient.stops.empty()
               ? static_cast<double>(index) / static_cast<double>(colors.size() - 1)
               : gradient.stops[index];
  };
  Shades ramp(steps + 1);
  std::size_t next = 1;
  for (std::size_t i = 0; i <= steps; ++i) {
    const double at = static_cast<double>(i) / steps;
    while (next + 1 < colors.size() && stop(next) <= at) ++next;
    const Color a = colors[next - 1], b = colors[next];
    const double gap = stop(next) - stop(next - 1);
    const double share = at >= stop(next)       ? 1
                         : at <= stop(next - 1) ? 0
                                                : (at - stop(next - 1)) / gap;
    const double alpha = a.a + (b.a - a.a) * share;
    const double weight = alpha > 0 ? b.a * share / alpha : a.a == 0 ? 1 : 0;
    const auto fine = [](double level) {
      return static_cast<std::uint16_t>(std::lround(level * 256));
    };
    ramp[i] = {fine(a.r + (b.r - a.r) * weight), fine(a.g + (b.g - a.g) * weight),
               fine(a.b + (b.b - a.b) * weight), fine(alpha)};
  }
  return ramp;
}

std::uint64_t key_of(const Gradient& gradient) {
  std::uint64_t key = hash_of(gradient.type);
  for (const Color color : gradient.colors) key = hash_of(key, std::bit_cast<std::uint32_t>(color));
  for (const double stop : gradient.stops) key = hash_of(key, stop);
  return key;
}

// From 0 to 255. Added before rounding down, it turns bands into a grain too fine to be seen.
std::uint32_t dither_at(int x, int y) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(x) * 0x9e3779b1U + static_cast<std::uint32_t>(y) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return (bits ^ (bits >> 13)) * 0xc2b2ae35U >> 24;
}

// How far within a round corner a point lies. All are in texels, and `depth` is from the two edges.
double depth_within(Vec2 depth, Vec2 radius) {
  const Vec2 out{std::max(1 - depth.x / radius.x, 0.0), std::max(1 - depth.y / radius.y, 0.0)};
  const Vec2 slope = out / radius;
  const double reach = std::sqrt(out.x * out.x + out.y * out.y);
  return reach > 0 ? (1 - reach) * reach / std::sqrt(slope.x * slope.x + slope.y * slope.y)
                   : open_side;
}

}  // namespace

// All that a texture's pixels depend on. Its maps start from a texel's column and row.
struct Rects::Patch {
  Size size;
  const Gradient* gradient = nullptr;  // null for white
  Affine to_ramp;
  Vec2 radius;  // 0 when it holds no edge
  Affine to_depth;
  bool is_sharp = false;  // a texel is in or out

  Image paint() const {
    const Shades ramp = gradient ? ramp_of(*gradient) : Shades(1, {0xff00, 0xff00, 0xff00, 0xff00});
    const bool is_radial = gradient && gradient->type == Gradient::Type::radial;
    const auto last = static_cast<double>(ramp.size() - 1);
    Image image(size);
    image.opaque = true;
    std::uint8_t* out = image.row(0);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x, out += 4) {
        const Vec2 texel{1.0 * x, 1.0 * y}, point = to_ramp(texel);
        const double place = is_radial ? std::sqrt(point.x * point.x + point.y * point.y) : point.x;
        const auto& color = ramp[static_cast<std::size_t>(std::clamp(place, 0.0, 1.0) * last)];
        const std::uint32_t dither = gradient ? dither_at(x, y) : 128;
        double covered = radius.x > 0 ? depth_within(to_depth(texel), radius) + 0.5 : 1;
        covered = is_sharp ? (covered >= 0.5 ? 1 : 0) : std::clamp(covered, 0.0, 1.0);
        for (std::size_t i = 0; i < 3; ++i)
          out[i] = static_cast<std::uint8_t>((color[i] + dither) >> 8);
        out[3] = static_cast<std::uint8_t>(
            (static_cast<std::uint32_t>(color[3] * covered) + dither) >> 8);
        image.opaque = image.opaque && out[3] == 255;
      }
    }
    return image;
  }
};

const Frame& Rects::texture(Patch patch) {
  std::uint64_t id = hash_of("rect", patch.size.width, patch.size.height, patch.is_sharp,
                             patch.gradient ? key_of(*patch.gradient) : 0);
  for (Vec2* pair : {&patch.to_ramp.x, &patch.to_ramp.y, &patch.to_ramp.origin, &patch.radius,
                     &patch.to_depth.x, &patch.to_depth.y, &patch.to_depth.origin}) {
    constexpr double grain = 1 << 22;  // so that rounding alone makes no new texture
    *pair = {snapped(pair->x, grain), snapped(pair->y, grain)};
    id = hash_of(id, pair->x, pair->y);
  }
  return textures_.get(id, [&] {
    Frame made{id, patch.paint()};
    const std::size_t bytes = sizeof made + made.image.bytes().size();
    return std::pair(std::move(made), bytes);
  });
}

// Its corners are shares of the rectangle's sides.
Quad Rects::shaded_quad(const Gradient& gradient, Vec2 size, Vec2 density) {
  Box shares = unit_box;
  Vec2 used, room;  // texels
  Affine to_ramp;
  if (gradient.type == Gradient::Type::radial) {
    room = used = {texels_for(size.x * density.x, radial_texels),
                   texels_for(size.y * density.y, radial_texels)};
    to_ramp = ramp_map_of(gradient, size) * Affine{{1 / used.x, 0}, {0, 1 / used.y}};
  } else {
    // Every slanted gradient is a part of one that runs at 45 degrees, whatever its proportions.
    const auto [way, pixels] = line_of(gradient, size, density);
    const double length =
        texels_for(pixels, way.x * way.y == 0 ? upright_ramp_texels : slanted_ramp_texels);
    const auto texels = [&](double share) {
      return share == 0 ? std::min(length, ramp_width_texels) : std::abs(share) * length;
    };
    used = {texels(way.x), texels(way.y)};
    const double step = std::max(length / 8, 1.0);
    room = {way.x == 0 ? used.x : std::ceil(used.x / step - 1e-6) * step,
            way.y == 0 ? used.y : std::ceil(used.y / step - 1e-6) * step};
    to_ramp = {{way.x == 0 ? 0 : 1 / length, 0}, {way.y == 0 ? 0 : 1 / length, 0}};
    if (way.x < 0) std::swap(shares.left, shares.right);
    if (way.y < 0) std::swap(shares.top, shares.bottom);
  }
  const Size texels{static_cast<int>(room.x) + 1, static_cast<int>(room.y) + 1};
  return {.frame = &texture({texels, &gradient, to_ramp}),
          .corners = corners_of(shares, {}),
          .source = {0.5, 0.5, used.x + 0.5, used.y + 0.5}};
}

// The two ends mirror one another, and so share their textures.
void Rects::divide(double radius, double side, double density, bool shaded,
                   std::vector<Band>& bands) {
  const double pixels = radius * density;
  const bool is_exact = pixels <= cell_texels && std::abs(pixels - std::round(pixels)) < 1e-6;
  const double texels =
      std::clamp(is_exact ? std::round(pixels) : rung_above(pixels, 4), 0.5, largest_radius);
  const double corner = radius / side;
  bands.clear();
  // From a texel outside, for the edge fades on both its sides.
  for (int cell = 0; cell * cell_texels - 1 < texels; ++cell) {
    const double from = cell * cell_texels - 1, to = std::min(from + cell_texels, texels);
    const Band band{from / texels * corner, to / texels * corner, to - from, from, texels};
    bands.push_back(band);
    bands.push_back({1 - band.from, 1 - band.to, band.texels, from, texels});
  }
  const double straight = (side - 2 * radius) * density;
  if (corner < 0.5)
    bands.push_back(
        {corner, 1 - corner, shaded ? texels_for(straight, radial_texels) : 1, texels, texels});
}

void Rects::add(const RectItem& rect, const Affine& to_stage, bool pixel_art, Picture& picture) {
  const Vec2 size = rect.size;
  const double zoom = pixel_art ? 1 : 1.0 * picture.fit.size.height / picture.stage.height;
  const Vec2 density = density_of(to_stage) * zoom;
  const Affine laid = to_stage * Affine{{size.x, 0}, {0, size.y}};
  const Filter filter = pixel_art ? Filter::nearest : Filter::linear;
  const double radius = std::min({rect.radius, size.x / 2, size.y / 2});
  const double narrowest = std::min(density.x, density.y);
  const Gradient* gradient = narrowest > 0 ? rect.gradient : nullptr;

  Quad whole{.corners = corners_of({0, 0, size.x, size.y}, to_stage)};
  Affine to_whole;  // from shares of the rectangle's sides to shares of that quad's
  if (gradient) {
    whole = shaded_quad(*gradient, size, density);
    to_whole = region_of(whole.corners).map;  // at most a mirror, and so its own inverse
    for (Vec2& corner : whole.corners) corner = laid(corner);
  }
  whole.color = rect.color;
  whole.filter = filter;
  if (!(radius * narrowest >= 0.5)) {
    picture.layers.emplace_back(whole);
    return;
  }

  whole.smooth_edges = false;
  divide(radius, size.x, density.x, gradient, columns_);
  divide(radius, size.y, density.y, gradient, rows_);
  const Box stage = box_of(picture.stage);
  for (const Band& row : rows_) {
    for (const Band& column : columns_) {
      const Box shares{column.from, row.from, column.to, row.to};
      const Corners corners = corners_of(shares, laid);
      if (!bounds_of(corners).overlaps(stage)) continue;
      const Vec2 radii{column.radius, row.radius}, outermost{column.depth, row.depth};
      const Vec2 texels{column.texels, row.texels};
      if (depth_within(outermost + texels, radii) < -2) continue;
      if (depth_within(outermost, radii) > 2) {
        picture.layers.emplace_back(part_of(whole, bounds_of(corners_of(shares, to_whole))));
        continue;
      }
      // A border of one texel feeds the filter, so the first texel's centre lies half outside.
      const Affine to_texels{.origin = {-0.5, -0.5}};
      const Vec2 inwards{column.is_straight() ? 0.0 : 1.0, row.is_straight() ? 0.0 : 1.0};
      const Vec2 step = Vec2{column.to - column.from, row.to - row.from} / texels;
      Patch patch{.size = {static_cast<int>(std::ceil(texels.x)) + 2,
                           static_cast<int>(std::ceil(texels.y)) + 2},
                  .gradient = gradient,
                  .radius = radii,
                  .to_depth = Affine{{inwards.x, 0}, {0, inwards.y}, outermost} * to_texels,
                  .is_sharp = pixel_art};
      if (gradient) {
        patch.to_ramp = ramp_map_of(*gradient, size) *
                        Affine{{step.x, 0}, {0, step.y}, {column.from, row.from}} * to_texels;
      }
      picture.layers.emplace_back(Quad{.frame = &texture(patch),
                                       .corners = corners,
                                       .source = {1, 1, texels.x + 1, texels.y + 1},
                                       .color = rect.color,
                                       .filter = filter,
                                       .smooth_edges = false});
    }
  }
}

}  // namespace flipbook::core
