#include "player/cutscene/way.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

constexpr int samples_per_span = 64;
constexpr double least_distance = 1e-6;

// z counts only where nothing else changes, as in a lift.
double distance_between(Vec3 a, Vec3 b) {
  // Not std::hypot, whose last bit differs between systems.
  const double flat = std::sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
  return flat >= least_distance ? flat : std::abs(b.z - a.z);
}

// Between p[1] and p[2], by Barry and Goldman's pyramid.
Vec3 curve_point(const std::array<Vec3, 4>& p, double share) {
  std::array<double, 4> knots{};
  for (std::size_t i = 1; i < 4; ++i)
    knots[i] = knots[i - 1] + std::sqrt(std::max(distance_between(p[i - 1], p[i]), least_distance));
  const double t = std::lerp(knots[1], knots[2], share);
  const auto between = [&](Vec3 a, Vec3 b, std::size_t from, std::size_t to) {
    return blend_points(a, b, (t - knots[from]) / (knots[to] - knots[from]));
  };
  const Vec3 middle = between(p[1], p[2], 1, 2);
  return between(between(between(p[0], p[1], 0, 1), middle, 0, 2),
                 between(middle, between(p[2], p[3], 2, 3), 1, 3), 1, 2);
}

}  // namespace

Way::Way(std::vector<Vec3> points) {
  const Vec3 last = points.back();
  const auto repeats = std::ranges::unique(
      points, [](Vec3 a, Vec3 b) { return distance_between(a, b) < least_distance; });
  points.erase(repeats.begin(), repeats.end());
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const Vec3 from = points[i], to = points[i + 1];
    samples_.push_back(from);
    const std::array around{i > 0 ? points[i - 1] : blend_points(from, to, -1), from, to,
                            i + 2 < points.size() ? points[i + 2] : blend_points(from, to, 2)};
    for (int n = 1; points.size() > 2 && n < samples_per_span; ++n)
      samples_.push_back(curve_point(around, 1.0 * n / samples_per_span));
  }
  samples_.push_back(last);
  distances_.push_back(0);
  for (std::size_t i = 1; i < samples_.size(); ++i)
    distances_.push_back(distances_.back() + distance_between(samples_[i - 1], samples_[i]));
}

std::size_t Way::piece_at(double distance) const {
  return std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) -
         distances_.begin() - 1;
}

Vec3 Way::at(double progress) const {
  if (progress == 1 || length() == 0) return samples_.back();
  const double distance = progress * length();
  const std::size_t i = piece_at(distance);
  const double piece = distances_[i + 1] - distances_[i];
  return blend_points(samples_[i], samples_[i + 1],
                      piece > 0 ? (distance - distances_[i]) / piece : 0);
}

Vec2 Way::heading(double progress) const {
  if (length() == 0) return {};
  const std::size_t i = piece_at(progress * length());
  return {samples_[i + 1].x - samples_[i].x, samples_[i + 1].y - samples_[i].y};
}

std::optional<Facing> facing_of(Vec2 heading) {
  if (heading == Vec2{}) return std::nullopt;
  if (std::abs(heading.x) >= std::abs(heading.y))
    return heading.x > 0 ? Facing::right : Facing::left;
  return heading.y > 0 ? Facing::down : Facing::up;
}

}  // namespace flipbook::core
