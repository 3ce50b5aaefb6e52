#include <algorithm>
#include <cmath>

#include "player/timeline/curve.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

namespace {

Ease ease_called(const std::string& name) {
  const std::vector<Ease> eases = named_eases();
  return eases.at(std::ranges::find(eases, name, ease_name) - eases.begin());
}

}  // namespace

TEST_CASE("eases have the values of Penner's formulas") {
  const double root2 = std::sqrt(2.0);
  const std::vector<std::tuple<const char*, double, double>> expected{
      {"linear", 0.3, 0.3},
      {"step", 0.999, 0},
      {"smoothstep", 0.25, 0.15625},
      {"inSine", 0.5, 1 - root2 / 2},
      {"outSine", 0.5, root2 / 2},
      {"inOutSine", 0.25, (1 - root2 / 2) / 2},
      {"inQuad", 0.5, 0.25},
      {"outQuad", 0.5, 0.75},
      {"inOutCubic", 0.25, 0.0625},
      {"outQuart", 0.5, 0.9375},
      {"inOutQuint", 0.75, 1 - 1 / 64.0},
      {"inExpo", 0.5, 1 / 32.0},
      {"inOutExpo", 0.75, 1 - 1 / 64.0},
      {"outCirc", 0.4, 0.8},
      {"inBack", 0.5, 2.70158 / 8 - 1.70158 / 4},
      {"inOutBack", 0.25, 0.25 * (3.5949095 * 0.5 - 2.5949095) / 2},
      {"outElastic", 0.3, 1 - 1 / 8.0},           // one whole period
      {"inElastic", 0.85, -root2 / 4},            // half a period from the end
      {"inOutElastic", 0.275, 1 / (32 * root2)},  // one of its longer periods from the middle
      {"outBounce", 0.2, 7.5625 * 0.04},
      {"outBounce", 1.5 / 2.75, 0.75},
      {"inBounce", 0.5 / 2.75, 0.0625},
  };
  for (const auto& [name, progress, value] : expected) {
    INFO(name);
    CHECK(apply_ease(ease_called(name), progress) == Approx(value).margin(1e-9));
  }
  CHECK(ease_names().size() == 33);
}

TEST_CASE("a Bezier ease passes through the points of its curve") {
  for (const std::array<double, 4> p :
       {std::array{0.25, 0.1, 0.25, 1.0}, {0.0, 1.0, 0.0, 1.0}, {0.9, -1.0, 0.1, 2.0}}) {
    for (const double s : {0.05, 0.3, 0.5, 0.9}) {
      const auto along = [&](double a, double b) {
        return 3 * (1 - s) * (1 - s) * s * a + 3 * (1 - s) * s * s * b + s * s * s;
      };
      CHECK(apply_ease({.curve = Ease::Curve::bezier, .bezier = p}, along(p[0], p[2])) ==
            Approx(along(p[1], p[3])).margin(1e-6));
    }
  }
}

TEST_CASE("a curve is constant outside its keys and jumps where two share a time") {
  const Curve curve(9, {{200ms, 20}, {100ms, 10, ease_called("inQuad")}, {200ms, 50}, {300ms, 60}});
  CHECK(curve.at(0ms) == 10);
  CHECK(curve.at(150ms) == 12.5);
  CHECK(curve.at(200ms - Time(1)) == Approx(20));
  CHECK(curve.at(200ms) == 50);
  CHECK(curve.at(1h) == 60);
  CHECK(Curve(9, {}).at(1s) == 9);
}

TEST_CASE("curves read together keep their own times and eases") {
  const Curve straight(0, {{0ms, 0}, {400ms, 8}});
  const Curve twin(0, {{0ms, 10}, {400ms, 50}});
  const Curve eased(0, {{0ms, 0, ease_called("inQuad")}, {400ms, 16}});
  const Curve shorter(0, {{0ms, 0}, {200ms, 8}});
  const Curve over(0, {{0ms, 0}, {50ms, 3}});
  const Curve longer(0, {{0ms, 0}, {50ms, 1}, {250ms, 5}});
  Curve::Reader read(100ms);
  CHECK(read(straight) == 2);
  CHECK(read(twin) == 20);
  CHECK(read(eased) == 1);
  CHECK(read(straight) == 2);
  CHECK(read(shorter) == 4);
  CHECK(read(over) == 3);
  CHECK(read(longer) == 2);
  CHECK(read(twin) == 20);
}
