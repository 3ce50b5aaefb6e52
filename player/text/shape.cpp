#include "player/text/shape.hpp"

#include <algorithm>
#include <cmath>

#include <freetype/ftoutln.h>

namespace flipbook::core {
namespace {

using Contour = std::vector<Vec2>;

constexpr double flatness = 0.02;      // pixels between a curve and its chords
constexpr double most_chords = 64;     // to a curve
constexpr int outline_precision = 64;  // outlines are worked on in 64ths of a font unit

Vec2 operator+(Vec2 a, Vec2 b) {
  return {a.x + b.x, a.y + b.y};
}
Vec2 operator-(Vec2 a, Vec2 b) {
  return {a.x - b.x, a.y - b.y};
}
Vec2 operator*(Vec2 a, double b) {
  return {a.x * b, a.y * b};
}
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
    const auto [left, right] = std::ranges::minmax(contour, {}, &Vec2::x);
    const auto [top, bottom] = std::ranges::minmax(contour, {}, &Vec2::y);
    shape.box.include({left.x, top.y, right.x, bottom.y});
    shape.contours.push_back(std::move(contour));
  }
  return shape;
}

// Receives an outline from FreeType.
struct Flattener {
  double scale;
  double slant;
  Vec2 shift;  // in the outline's units
  std::vector<Contour> contours;

  Vec2 point(const FT_Vector* at) const {
    const Vec2 p = Vec2{static_cast<double>(at->x), static_cast<double>(at->y)} + shift;
    return Vec2{p.x + slant * p.y, -p.y} * scale;
  }

  void curve_to(Vec2 b, Vec2 c, Vec2 d) {
    const Vec2 a = contours.back().back();
    const double bend = std::max(length_of(a - b * 2 + c), length_of(b - c * 2 + d));
    const int chords = count_chords(std::sqrt(0.75 * bend / flatness));
    for (int i = 1; i <= chords; ++i) {
      const double t = static_cast<double>(i) / chords;
      const double s = 1 - t;
      contours.back().push_back(a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) +
                                d * (t * t * t));
    }
  }

  static Flattener& of(void* user) { return *static_cast<Flattener*>(user); }
  static int move(const FT_Vector* to, void* user) {
    of(user).contours.emplace_back();
    return line(to, user);
  }
  static int line(const FT_Vector* to, void* user) {
    of(user).contours.back().push_back(of(user).point(to));
    return 0;
  }
  static int conic(const FT_Vector* control, const FT_Vector* to, void* user) {
    Flattener& self = of(user);
    const Vec2 pull = self.point(control) * (2.0 / 3);
    const Vec2 end = self.point(to);
    self.curve_to(self.contours.back().back() * (1.0 / 3) + pull, end * (1.0 / 3) + pull, end);
    return 0;
  }
  static int cubic(const FT_Vector* b, const FT_Vector* c, const FT_Vector* to, void* user) {
    of(user).curve_to(of(user).point(b), of(user).point(c), of(user).point(to));
    return 0;
  }
};

// Adds the path that passes `corner` at a distance of `radius`, on the outside.
void offset_corner(Vec2 before, Vec2 corner, Vec2 after, double radius, Contour& out) {
  const double length_in = length_of(corner - before);
  const double length_out = length_of(after - corner);
  const Vec2 u = (corner - before) * (1 / length_in);
  const Vec2 v = (after - corner) * (1 / length_out);
  const double turn = std::atan2(u.x * v.y - u.y * v.x, u.x * v.x + u.y * v.y);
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

Shape glyph_shape(FT_Face face, std::uint32_t glyph, double pixels_per_em, Synthesis synthesis) {
  if (!face || FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) != 0) return {};
  FT_Outline& outline = face->glyph->outline;
  const FT_Matrix finer{outline_precision << 16, 0, 0, outline_precision << 16};
  FT_Outline_Transform(&outline, &finer);
  const double units_per_em = outline_precision * face->units_per_EM;
  const double weight = synthesis.weight * units_per_em;
  if (weight > 0) FT_Outline_Embolden(&outline, std::lround(weight));
  if (FT_Outline_Get_Orientation(&outline) == FT_ORIENTATION_POSTSCRIPT) {
    FT_Outline_Reverse(&outline);
  }

  // Emboldening grows upwards only, which would lift joining strokes off their line.
  Flattener flattener{pixels_per_em / units_per_em, synthesis.slant, {0, -weight / 2}};
  const FT_Outline_Funcs receivers{Flattener::move, Flattener::line, Flattener::conic,
                                   Flattener::cubic};
  if (FT_Outline_Decompose(&outline, &receivers, &flattener) != 0) return {};
  return finish_shape(std::move(flattener.contours));
}

Shape box_shape(const Box& box) {
  const auto [left, top, right, bottom] = box;
  return finish_shape({{{left, top}, {right, top}, {right, bottom}, {left, bottom}}});
}

Shape dilate(const Shape& shape, double radius) {
  std::vector<Contour> contours;
  for (const Contour& contour : shape.contours) {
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
