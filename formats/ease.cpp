#include "formats/ease.hpp"

namespace flipbook::core {

std::vector<Ease> named_eases() {
  using enum Ease::Curve;
  std::vector<Ease> eases{{linear}, {step}, {smoothstep}};
  for (const auto curve : {sine, quad, cubic, quart, quint, expo, circ, back, elastic, bounce}) {
    for (const auto side : {Ease::Side::in, Ease::Side::out, Ease::Side::in_out}) {
      eases.push_back({curve, side});
    }
  }
  return eases;
}

std::string ease_name(const Ease& ease) {
  constexpr std::array curves{"linear", "step",  "smoothstep", "",     "Sine", "Quad",    "Cubic",
                              "Quart",  "Quint", "Expo",       "Circ", "Back", "Elastic", "Bounce"};
  constexpr std::array sides{"in", "out", "inOut"};
  const std::string side =
      ease.curve >= Ease::Curve::sine ? sides[static_cast<int>(ease.side)] : "";
  return side + curves[static_cast<int>(ease.curve)];
}

std::vector<std::string> ease_names() {
  std::vector<std::string> names;
  for (const Ease& ease : named_eases()) names.push_back(ease_name(ease));
  return names;
}

}  // namespace flipbook::core
