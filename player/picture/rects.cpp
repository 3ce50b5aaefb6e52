#include "player/picture/rects.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "player/picture/noise.hpp"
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
constexpr std::size_t shade_steps = 4096;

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

// Colours are weighed by their alpha, so that one that is clear leaves no trace in its neighbour.
Shades shades_of(const Gradient& gradient) {
  const auto& colors = gradient.colors;
  const auto stop = [&](std::size_t index) {
    return gradient.stops.empty()
               ? static_cast<double>(index) / static_cast<double>(colors.size() - 1)
               : gradient.stops[index];
  };
  Shades ramp(shade_steps + 1);
  std::size_t next = 1;
  for (std::size_t i = 0; i <= shade_steps; ++i) {
    const double at = static_cast<double>(i) / shade_steps;
    while (next + 1 < colors.size() && stop(next) <= at) ++next;
    const Color a = colors[next - 1], b = colors[next];
    const double gap = stop(next) - stop(next - 1);
    const double share = at >= stop(next)       ? 1
                         : at <= stop(next - 1) ? 0
                                                : (at - stop(next - 1)) / gap;
    const double alpha = a.a + (b.a - a.a) * share;
    const double weight = alpha > 0 ? b.a * share / alpha : a.a == 0 ? 1 : 0;
    const auto fine = [](double level) { return static_cast<std::uint16_t>(level * 256); };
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

// How far within a round corner a point lies. All are in texels, and `depth` is from the two edges.
double depth_within(Vec2 depth, Vec2 radius) {
  const double x = depth.x < radius.x ? 1 - depth.x / radius.x : 0;
  const double y = depth.y < radius.y ? 1 - depth.y / radius.y : 0;
  const double reach = std::sqrt(x * x + y * y), across = x / radius.x, down = y / radius.y;
  return reach > 0 ? (1 - reach) * reach / std::sqrt(across * across + down * down) : open_side;
}

}  // namespace

// All that a texture's pixels depend on. Its maps start from a texel's column and row, and
// along a row they change only x.
struct Rects::Patch {
  Size size;
  const Gradient* gradient = nullptr;  // null for white
  Affine to_ramp;
  Vec2 radius;  // 0 when it holds no edge
  Affine to_depth;
  bool is_sharp = false;  // a texel is in or out

  // In plain numbers, for this part is built for size, and so with little inlined.
  Image paint(const Shades& shades) const {
    constexpr std::uint16_t full = 255 << 8;
    const bool is_radial = gradient && gradient->type == Gradient::Type::radial;
    Image image(size);
    unsigned all_alphas = 255;
    std::uint8_t* out = image.row(0);
    for (int y = 0; y < size.height; ++y) {
      const Vec2 ramp_start = to_ramp({0, 1.0 * y}), depth_start = to_depth({0, 1.0 * y});
      for (int x = 0; x < size.width; ++x, out += 4) {
        std::array<std::uint16_t, 4> color{full, full, full, full};
        std::uint32_t dither = 128;
        if (gradient) {
          double place = ramp_start.x + x * to_ramp.x.x;
          if (is_radial) place = std::sqrt(place * place + ramp_start.y * ramp_start.y);
          color = shades[place >= 1  ? shade_steps
                         : place > 0 ? static_cast<std::size_t>(place * shade_steps)
                                     : 0];
          dither = noise_at(x, y);  // turns bands into a grain too fine to be seen
        }
        if (radius.x > 0) {
          const double depth =
              depth_within({depth_start.x + x * to_depth.x.x, depth_start.y}, radius);
          if (depth < (is_sharp ? 0 : 0.5))
            color[3] =
                is_sharp || depth < -0.5 ? 0 : static_cast<std::uint16_t>(color[3] * (depth + 0.5));
        }
        for (std::size_t i = 0; i < 4; ++i)
          out[i] = static_cast<std::uint8_t>((color[i] + dither) >> 8);
        all_alphas &= out[3];
      }
    }
    image.opaque = all_alphas == 255;
    return image;
  }
};

const Frame& Rects::texture(Patch patch) {
  const std::uint64_t colors = patch.gradient ? key_of(*patch.gradient) : 0;
  std::uint64_t id = hash_of("rect", patch.size.width, patch.size.height, patch.is_sharp, colors);
  for (Vec2* pair : {&patch.to_ramp.x, &patch.to_ramp.y, &patch.to_ramp.origin, &patch.radius,
                     &patch.to_depth.x, &patch.to_depth.y, &patch.to_depth.origin}) {
    constexpr double grain = 1 << 22;  // so that rounding alone makes no new texture
    *pair = {snapped(pair->x, grain), snapped(pair->y, grain)};
    id = hash_of(id, pair->x, pair->y);
  }
  return textures_.get(id, [&] {
    if (patch.gradient && std::exchange(shades_key_, colors) != colors)
      shades_ = shades_of(*patch.gradient);
    Frame made{id, patch.paint(shades_)};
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
  if (!std::isfinite(density.x + density.y)) return;
  const Affine laid = to_stage * Affine{{size.x, 0}, {0, size.y}};
  const Filter filter = pixel_art ? Filter::nearest : Filter::linear;
  const double radius = std::min({rect.radius, size.x / 2, size.y / 2});
  const Gradient* gradient = rect.gradient;

  Quad whole{.corners = corners_of({0, 0, size.x, size.y}, to_stage)};
  Affine to_whole;  // from shares of the rectangle's sides to shares of that quad's
  if (gradient) {
    whole = shaded_quad(*gradient, size, density);
    to_whole = region_of(whole.corners).map;  // at most a mirror, and so its own inverse
    for (Vec2& corner : whole.corners) corner = laid(corner);
  }
  whole.color = rect.color;
  whole.filter = filter;
  if (radius * std::min(density.x, density.y) < 0.5) {
    picture.layers.emplace_back(whole);
    return;
  }

  whole.smooth_edges = false;
  divide(radius, size.x, density.x, gradient, columns_);
  divide(radius, size.y, density.y, gradient, rows_);
  const Box stage = box_of(picture.stage);
  for (const Band& row : rows_) {
    if (!bounds_of(corners_of({-1, row.from, 2, row.to}, laid)).overlaps(stage)) continue;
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
