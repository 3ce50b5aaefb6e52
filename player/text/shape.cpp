#include "player/text/shape.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace flipbook::core {
namespace {

using Contour = std::vector<Vec2>;

constexpr double flatness = 0.02;   // pixels between a curve and its chords
constexpr double most_chords = 64;  // to a curve

double length_of(Vec2 a) {
  return std::sqrt(a.x * a.x + a.y * a.y);
}

int count_chords(double wanted) {
  return static_cast<int>(std::clamp(std::ceil(wanted), 1.0, most_chords));
}

Shape finish_shape(std::vector<Contour> contours) {
  Shape shape;
  for (Contour& contour : contours) {
    const auto same = [](Vec2 a, Vec2 b) { return length_of(a - b) < 1e-9; };
    contour.erase(std::unique(contour.begin(), contour.end(), same), contour.end());
    if (contour.size() > 1 && same(contour.front(), contour.back())) contour.pop_back();
    if (contour.size() < 3) continue;
    shape.box.include(bounds_of(contour));
    shape.contours.push_back(std::move(contour));
  }
  return shape;
}

void add_chords(Vec2 b, Vec2 c, Vec2 d, Contour& contour) {
  const Vec2 a = contour.back();
  const double bend = std::max(length_of(a - b * 2 + c), length_of(b - c * 2 + d));
  const int chords = count_chords(std::sqrt(0.75 * bend / flatness));
  for (int i = 1; i <= chords; ++i) {
    const double t = static_cast<double>(i) / chords;
    const double s = 1 - t;
    contour.push_back(a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) +
                      d * (t * t * t));
  }
}

// How many times `contour` goes clockwise around `point`.
int winding_around(Vec2 point, const Contour& contour) {
  int winding = 0;
  for (Vec2 a = contour.back(); const Vec2 b : contour) {
    const bool down = b.y > point.y;
    if (down != (a.y > point.y) && down == (cross_product(b - a, point - a) > 0))
      winding += down ? 1 : -1;
    a = b;
  }
  return winding;
}

// Whether the ink lies to the right of `contour`. TrueType and CFF differ in that, and a part that
// is another's mirror image differs from the rest of its glyph.
bool has_ink_on_right(const Contour& contour, const Shape& shape) {
  // A hole goes with the contours around it. Several points are tried, since one may touch them.
  int around = 0;
  for (const Contour& other : shape.contours) {
    for (std::size_t third = 0; third < 3 && &other != &contour; ++third)
      around += winding_around(contour[third * contour.size() / 3], other);
  }
  if (std::abs(around) > 1) return around > 0;
  double area = 0;
  for (Vec2 a = contour.back(); const Vec2 b : contour)
    area += cross_product(std::exchange(a, b), b);
  return area > 0;
}

// Adds the path that passes `corner` at a distance of `radius`, on the outside.
void offset_corner(Vec2 before, Vec2 corner, Vec2 after, double radius, Contour& out) {
  const double length_in = length_of(corner - before);
  const double length_out = length_of(after - corner);
  const Vec2 u = (corner - before) * (1 / length_in);
  const Vec2 v = (after - corner) * (1 / length_out);
  const double turn = std::atan2(cross_product(u, v), u.x * v.x + u.y * v.y);
  const auto outward = [&](double angle) {
    const double cos = std::cos(angle);
    const double sin = std::sin(angle);
    return Vec2{u.y * cos + u.x * sin, u.y * sin - u.x * cos} * radius;
  };

  if (turn >= 0) {
    const int chords = count_chords(turn * std::sqrt(radius / (8 * flatness)));
    for (int i = 0; i <= chords; ++i) out.push_back(corner + outward(turn * i / chords));
  } else if (2 * radius * std::tan(-turn / 2) < std::min(length_in, length_out)) {
    out.push_back(corner + outward(turn / 2) * (1 / std::cos(turn / 2)));
  } else {
    // Going by way of the corner keeps the winding positive. FreeType's stroker cuts across, which
    // leaves holes where a thick outline closes the eye of an "e".
    out.insert(out.end(), {corner + outward(0), corner, corner + outward(turn)});
  }
}

}  // namespace

Shape outline_shape(const Outline& outline, double pixels_per_em) {
  std::vector<Contour> contours;
  for (const auto& curves : outline) {
    Contour& contour = contours.emplace_back();
    for (const auto& [b, c, d, straight] : curves) {
      if (straight) {
        contour.push_back(d * pixels_per_em);
      } else {
        add_chords(b * pixels_per_em, c * pixels_per_em, d * pixels_per_em, contour);
      }
    }
  }
  return finish_shape(std::move(contours));
}

Shape box_shape(const Box& box) {
  const auto [left, top, right, bottom] = box;
  return finish_shape({{{left, top}, {right, top}, {right, bottom}, {left, bottom}}});
}

Shape dilate(const Shape& shape, double radius) {
  std::vector<Contour> contours;
  for (const Contour& given : shape.contours) {
    const Contour contour =
        has_ink_on_right(given, shape) ? given : Contour(given.rbegin(), given.rend());
    Contour& out = contours.emplace_back();
    const std::size_t count = contour.size();
    for (std::size_t i = 0; i < count; ++i) {
      offset_corner(contour[(i + count - 1) % count], contour[i], contour[(i + 1) % count], radius,
                    out);
    }
  }
  return finish_shape(std::move(contours));
}

}  // namespace flipbook::core
