#pragma once

#include <array>
#include <string>
#include <vector>

namespace flipbook::core {

struct Ease {
  enum class Curve {
    linear,
    step,
    smoothstep,
    bezier,
    sine,
    quad,
    cubic,
    quart,
    quint,
    expo,
    circ,
    back,
    elastic,
    bounce,
  };
  enum class Side { in, out, in_out };

  Curve curve = Curve::linear;
  Side side = Side::in;            // for sine to bounce
  std::array<double, 4> bezier{};  // x1, y1, x2, y2, as in CSS

  bool operator==(const Ease&) const = default;
};

std::string ease_name(const Ease& ease);  // not for a Bézier
std::vector<Ease> named_eases();
std::vector<std::string> ease_names();  // of those

}  // namespace flipbook::core
