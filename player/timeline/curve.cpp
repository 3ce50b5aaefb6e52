#include "player/timeline/curve.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/base/sort.hpp"

namespace flipbook::core {
namespace {

using std::numbers::pi;

double bounce_out(double p) {
  const auto arc = [&](double centre, double floor) {
    const double d = p * 2.75 - centre;
    return d * d + floor;
  };
  if (p < 1 / 2.75) return arc(0, 0);
  if (p < 2 / 2.75) return arc(1.5, 0.75);
  if (p < 2.5 / 2.75) return arc(2.25, 0.9375);
  return arc(2.625, 0.984375);
}

// Penner's `in` curves. His inOut Back and Elastic are wider than two halves of the plain ones.
double ease_in(Ease::Curve curve, double p, bool is_half) {
  using enum Ease::Curve;
  switch (curve) {
    case sine:
      return 1 - std::cos(p * pi / 2);
    case quad:
      return p * p;
    case cubic:
      return p * p * p;
    case quart:
      return p * p * p * p;
    case quint:
      return p * p * p * p * p;
    case expo:
      return std::exp2(10 * (p - 1));
    case circ:
      return 1 - std::sqrt(1 - p * p);
    case back: {
      const double overshoot = is_half ? 1.70158 * 1.525 : 1.70158;
      return p * p * ((overshoot + 1) * p - overshoot);
    }
    case elastic:
      return std::exp2(10 * (p - 1)) * std::cos((p - 1) * 2 * pi / (is_half ? 0.45 : 0.3));
    default:
      return 1 - bounce_out(1 - p);
  }
}

double cubic_bezier(const std::array<double, 4>& points, double x) {
  const auto along = [](double a, double b, double s) {
    return ((1 + 3 * (a - b)) * s * s + 3 * (b - 2 * a) * s + 3 * a) * s;
  };
  const auto [x1, y1, x2, y2] = points;
  // Newton's method, kept inside a bracket because the slope may be zero.
  double low = 0, high = 1, s = x;
  for (int i = 0; i < 64; ++i) {
    const double miss = along(x1, x2, s) - x;
    if (std::abs(miss) < 1e-10) break;
    (miss < 0 ? low : high) = s;
    s -= miss / (3 * (1 + 3 * (x1 - x2)) * s * s + 6 * (x2 - 2 * x1) * s + 3 * x1);
    if (!(s > low && s < high)) s = (low + high) / 2;
  }
  return along(y1, y2, s);
}

}  // namespace

double apply_ease(const Ease& ease, double progress) {
  const double p = progress;
  if (p <= 0) return 0;
  if (p >= 1) return 1;
  if (ease.curve == Ease::Curve::linear) return p;
  if (ease.curve == Ease::Curve::step) return 0;
  if (ease.curve == Ease::Curve::smoothstep) return p * p * (3 - 2 * p);
  if (ease.curve == Ease::Curve::bezier) return cubic_bezier(ease.bezier, p);
  if (ease.side == Ease::Side::in) return ease_in(ease.curve, p, false);
  if (ease.side == Ease::Side::out) return 1 - ease_in(ease.curve, 1 - p, false);
  return p < 0.5 ? ease_in(ease.curve, 2 * p, true) / 2
                 : 1 - ease_in(ease.curve, 2 - 2 * p, true) / 2;
}

Curve::Curve(double constant, std::vector<Key> keys)
    : constant_(constant), times_(keys.size()), keys_(std::move(keys)) {
  stable_sort_by(keys_, &Key::time);
  std::ranges::transform(keys_, times_.begin(), &Key::time);
}

double Curve::Reader::interpolate(const Curve& curve) {
  const std::vector<Key>& keys = curve.keys_;
  const bool same_segment = from_ && next_ < keys.size() && keys[next_].time == from_[1].time &&
                            keys[next_ - 1].time == from_->time &&
                            keys[next_ - 1].ease == from_->ease;
  if (!same_segment) {
    const std::size_t next = std::ranges::upper_bound(curve.times_, time_) - curve.times_.begin();
    if (next == 0) return keys.front().value;
    if (next == keys.size()) return keys.back().value;
    next_ = next;
    from_ = &keys[next - 1];
    eased_ =
        apply_ease(from_->ease, static_cast<double>((time_ - from_->time).count()) /
                                    static_cast<double>((from_[1].time - from_->time).count()));
  }
  return keys[next_ - 1].value + (keys[next_].value - keys[next_ - 1].value) * eased_;
}

}  // namespace flipbook::core
