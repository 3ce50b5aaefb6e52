#include "player/timeline/look.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

std::array<double, 4> read_clamped(const Curves& curves, Time time, double most) {
  Curve::Reader read(time);
  std::array<double, 4> values{};
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::clamp(read(curves[i]), 0.0, most);
  return values;
}

double progress_of(const Transition& transition, Time run) {
  return apply_ease(transition.ease, static_cast<double>(run.count()) /
                                         static_cast<double>(transition.duration.count()));
}

Passage coming_at(const std::optional<Transition>& in, Window window, Time time) {
  if (!in || time - window.in >= in->duration) return {};
  return {in->type, in->direction, progress_of(*in, time - window.in)};
}

Passage going_at(const std::optional<Transition>& out, Window window, Time time) {
  const Time left = window.out_inclusive - time;
  if (!out || left >= out->duration) return {};
  return {out->type, out->direction, 1 - progress_of(*out, out->duration - left)};
}

Effect add_params(const EffectLook& look, Time start, const Moment& moment, DrawList& out) {
  const std::size_t first = out.params.size();
  out.params.insert(out.params.end(), look.params.begin(), look.params.end());
  Curve::Reader read(moment.keyed);
  for (const auto& [index, curves] : look.animated) {
    const bool is_color = look.preset->params[index].type == PresetParam::Type::color;
    std::ranges::transform(curves, out.params[first + index].begin(), [&](const Curve& curve) {
      return static_cast<float>(is_color ? std::clamp(read(curve), 0.0, 1.0) : read(curve));
    });
  }
  return {look.preset.get(), static_cast<std::uint32_t>(first), moment.since(start),
          std::clamp(read(look.opacity), 0.0, 1.0)};
}

}  // namespace

Color color_at(const Curves& channels, Time time) {
  const auto [r, g, b, a] = read_clamped(channels, time, 255);
  const auto byte = [](double value) { return static_cast<std::uint8_t>(std::lround(value)); };
  return {byte(r), byte(g), byte(b), byte(a)};
}

Effect effect_at(const FxLayer& layer, const Moment& moment, DrawList& out) {
  Effect effect = add_params(layer.effect, layer.window.in, moment, out);
  for (const Passage& passage : {coming_at(layer.transitions.in, layer.window, moment.keyed),
                                 going_at(layer.transitions.out, layer.window, moment.keyed)})
    effect.opacity *= std::max(passage.fade(), 0.0);
  return effect;
}

bool apply_finish(const Finish& finish, Time start, Window window, const Moment& moment,
                  Placement& placement, Look& look, DrawList& out) {
  look.coming = coming_at(finish.transitions.in, window, moment.keyed);
  look.going = going_at(finish.transitions.out, window, moment.keyed);
  for (const Passage& passage : {look.coming, look.going}) {
    if (passage.shown <= 0) return false;
    if (passage.type == Transition::Type::zoom) placement.scale *= passage.shown;
  }
  const auto [left, top, right, bottom] = read_clamped(finish.crop, moment.keyed, 1);
  look.crop = {left, top, right, bottom};
  look.tint = color_at(finish.tint, moment.keyed);
  if (left + right >= 1 || top + bottom >= 1 || look.tint.a == 0) return false;

  look.first_effect = static_cast<std::uint32_t>(out.effects.size());
  for (const EffectLook& each : finish.effects) {
    const Effect effect = add_params(each, start, moment, out);
    if (effect.opacity > 0) out.effects.push_back(effect);
  }
  look.effect_count = static_cast<std::uint32_t>(out.effects.size()) - look.first_effect;
  return true;
}

}  // namespace flipbook::core
