#include "player/picture/layers.hpp"

#include <algorithm>
#include <cmath>

#include "formats/base/limits.hpp"

namespace flipbook::core {

std::size_t length_of(const Layer& layer) {
  const auto* group = std::get_if<Group>(&layer);
  return group ? std::size_t{1} + group->layer_count + group->mask_count : 1;
}

std::span<const Effect> effects_in(const Layer& layer) {
  if (const auto* group = std::get_if<Group>(&layer)) return group->effects;
  const auto* quad = std::get_if<Quad>(&layer);
  const Effect* effect = quad ? &quad->effect : std::get_if<Effect>(&layer);
  return {effect, effect->preset ? 1U : 0U};
}

double spill_of(std::span<const Effect> effects, std::span<const Uniform> params) {
  constexpr double radii_in_a_blur = 3;
  double spill = 0;
  for (const Effect& effect : effects) {
    if (!effect.preset) continue;
    const auto reach = [&](std::optional<std::size_t> param) {
      const double value = param ? std::abs(params[effect.first_param + *param][0]) : 0;
      return std::min<double>(max_image_side, value) * effect.scale;
    };
    spill += radii_in_a_blur * reach(effect.preset->blur_param) + reach(effect.preset->spill_param);
  }
  return spill;
}

void apply_coat(const Coat& coat, Layer& layer) {
  const auto apply = [&](Color& color, double& alpha, Blend& blend) {
    for (const auto channel : {&Color::r, &Color::g, &Color::b})
      color.*channel = static_cast<std::uint8_t>((color.*channel * coat.tint.*channel + 127) / 255);
    alpha *= coat.alpha * (coat.tint.a / 255.0);
    if (coat.blend != Blend::normal) blend = coat.blend;
  };
  if (auto* quad = std::get_if<Quad>(&layer)) apply(quad->color, quad->alpha, quad->blend);
  if (auto* group = std::get_if<Group>(&layer)) apply(group->color, group->alpha, group->blend);
}

}  // namespace flipbook::core
