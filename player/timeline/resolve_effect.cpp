#include "player/timeline/resolve_effect.hpp"

#include <fmt/format.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

struct TypedUniform {
  PresetParam::Type type;
  Uniform value;
};

TypedUniform to_uniform(const ParamValue& value) {
  if (const auto* color = std::get_if<Color>(&value)) {
    const auto unit = [](std::uint8_t channel) { return static_cast<float>(channel) / 255; };
    return {PresetParam::Type::color,
            {unit(color->r), unit(color->g), unit(color->b), unit(color->a)}};
  }
  if (const auto* point = std::get_if<Vec2>(&value)) {
    return {PresetParam::Type::point, {static_cast<float>(point->x), static_cast<float>(point->y)}};
  }
  return {PresetParam::Type::number, {static_cast<float>(std::get<double>(value))}};
}

// An unknown param is a warning, like any unknown field; a value of the wrong type is an error.
std::optional<std::size_t> find_param(const Preset& preset, const std::string& name,
                                      PresetParam::Type type, const Place& place,
                                      Diagnostics& diagnostics) {
  constexpr std::array type_names{"a number", "a list of two numbers", "a colour"};
  std::vector<std::string> names;
  for (const PresetParam& param : preset.params) {
    if (param.name != name) {
      names.push_back(param.name);
    } else if (param.type == type) {
      return names.size();
    } else {
      diagnostics.errors.push_back(
          (place / name)
              .fault(fmt::format("expected {}, found {}", type_names[static_cast<int>(param.type)],
                                 type_names[static_cast<int>(type)])));
      return std::nullopt;
    }
  }
  std::string advice = did_you_mean(name, names);
  if (advice.empty() && !names.empty()) advice = fmt::format("; it has {}", fmt::join(names, ", "));
  diagnostics.warnings.push_back(
      (place / name).fault(fmt::format("{} has no param \"{}\"{}", preset.name, name, advice)));
  return std::nullopt;
}

}  // namespace

EffectLook resolve_effect(std::shared_ptr<const Preset> preset, const Fx& fx,
                          const SceneTimes& times, const Place& place, Diagnostics& diagnostics) {
  EffectLook look{std::move(preset)};
  const auto for_each_param = [&](const Named<ParamValue>& params, const Place& where,
                                  const auto& take) {
    for (const auto& [name, value] : params) {
      const TypedUniform uniform = to_uniform(value);
      if (const auto index = find_param(*look.preset, name, uniform.type, where, diagnostics))
        take(*index, uniform.value);
    }
  };
  for (const PresetParam& param : look.preset->params) look.params.push_back(param.initial);
  for_each_param(fx.params, place / "params",
                 [&](std::size_t index, const Uniform& value) { look.params[index] = value; });

  std::vector<Curve::Key> opacity;
  std::map<std::size_t, std::array<std::vector<Curve::Key>, 4>> keyed;
  for (std::size_t k = 0; k < fx.keyframes.size(); ++k) {
    const FxKeyframe& keyframe = fx.keyframes[k];
    const Time time = times(keyframe.t);
    const auto add_keys = [&](std::size_t index, const Uniform& value) {
      const auto parts = 1U << static_cast<int>(look.preset->params[index].type);  // 1, 2 or 4
      for (std::size_t i = 0; i < parts; ++i)
        keyed[index][i].push_back({time, value[i], keyframe.ease});
    };
    if (keyframe.opacity) opacity.push_back({time, *keyframe.opacity, keyframe.ease});
    const Place keyframe_place = place / fmt::format("keyframes[{}]", k);
    for_each_param(keyframe.loose_params, keyframe_place, add_keys);
    for_each_param(keyframe.params, keyframe_place / "params", add_keys);
  }
  look.opacity = Curve(fx.opacity, std::move(opacity));
  for (auto& [index, keys] : keyed) {
    Curves& curves = look.animated.emplace_back(index, Curves()).second;
    for (std::size_t i = 0; i < curves.size(); ++i) curves[i] = Curve(0, std::move(keys[i]));
  }
  return look;
}

}  // namespace flipbook::core
