#include "player/picture/panels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "player/text/hash.hpp"

namespace flipbook::core {
namespace {

constexpr double shadow_strength = 0.45;
constexpr double widest_panel_corner = 512;  // pixels; past it, the texture is stretched

// Lengths are pixels of the texture.
struct PanelLook {
  int radius = 0;
  int shadow = 0;
  double rim_width = 0;
  Color fill, rim;

  int corner() const { return radius + shadow; }
};

// `outside` is the distance past the panel's edge.
Color panel_pixel(const PanelLook& look, double outside) {
  const double covered = std::clamp(0.5 - outside, 0.0, 1.0);
  const double filled = std::clamp(0.5 - outside - look.rim_width, 0.0, 1.0);
  const double nearness = look.shadow > 0 ? std::clamp(1 - outside / look.shadow, 0.0, 1.0) : 0;
  const double rim = (covered - filled) * look.rim.a / 255;
  const double fill = (covered - rim) * look.fill.a / 255;
  const double alpha = rim + fill + (1 - covered) * shadow_strength * std::pow(nearness, 3);
  if (alpha <= 0) return {look.fill.r, look.fill.g, look.fill.b, 0};
  const auto byte = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
  const auto mixed = [&](std::uint8_t Color::* channel) {
    return byte((rim * (look.rim.*channel) + fill * (look.fill.*channel)) / alpha);
  };
  return {mixed(&Color::r), mixed(&Color::g), mixed(&Color::b), byte(255 * alpha)};
}

// Four corners, and between them three pixels, of which the middle one is stretched.
Image paint_panel(const PanelLook& look) {
  const int side = 2 * look.corner() + 3;
  const auto from_centre = [&](int at) {
    return std::max(std::abs(at + 0.5 - side / 2.0) - 1.5, 0.0);
  };
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Color color =
          panel_pixel(look, std::hypot(from_centre(x), from_centre(y)) - look.radius);
      std::memcpy(image.row(y) + sizeof color * x, &color, sizeof color);
    }
  }
  return image;
}

}  // namespace

void Panels::add(const PanelItem& panel, bool pixel_art, Picture& picture) {
  const Vec2 zoom = pixel_art ? Vec2{1, 1} : as_vec2(picture.fit.size) / as_vec2(picture.stage);
  const Vec2 from{std::round(panel.corner.x * zoom.x), std::round(panel.corner.y * zoom.y)};
  const Vec2 size{std::round(panel.size.x * zoom.x), std::round(panel.size.y * zoom.y)};
  const double most = std::min({size.x / 2, size.y / 2, widest_panel_corner});
  if (!(most >= 1)) return;
  const double rim = panel.rim_width > 0 ? std::max(1.0, std::round(panel.rim_width * zoom.y)) : 0;
  const PanelLook look{
      static_cast<int>(std::min(std::max(std::round(panel.radius * zoom.y), rim + 1), most)),
      static_cast<int>(std::min(panel.shadow * zoom.y, widest_panel_corner)), rim, panel.fill,
      panel.rim};

  const auto bits = [](Color color) { return std::bit_cast<std::uint32_t>(color); };
  const std::uint64_t id =
      hash_of(look.radius, look.shadow, look.rim_width, bits(look.fill), bits(look.rim));
  const Frame& frame = textures_.get(id, [&] {
    Frame made{id, paint_panel(look)};
    const std::size_t bytes = sizeof made + made.image.bytes().size();
    return std::pair(std::move(made), bytes);
  });

  const double corner = look.corner();
  const std::array<std::array<double, 2>, 3> source{
      {{0, corner}, {corner + 1, corner + 2}, {corner + 3, 2 * corner + 3}}};
  const auto cuts = [&](double start, double length, double scale) {
    return std::array{(start - look.shadow) / scale, (start + look.radius) / scale,
                      (start + length - look.radius) / scale,
                      (start + length + look.shadow) / scale};
  };
  const auto x = cuts(from.x, size.x, zoom.x), y = cuts(from.y, size.y, zoom.y);
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      const double left = x[column], right = x[column + 1], top = y[row], bottom = y[row + 1];
      if (left >= right || top >= bottom) continue;
      picture.layers.emplace_back(
          Quad{.frame = &frame,
               .corners = {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}},
               .source = {source[column][0], source[row][0], source[column][1], source[row][1]},
               .alpha = panel.alpha,
               .filter = Filter::nearest,
               .smooth_edges = false});
    }
  }
}

}  // namespace flipbook::core
