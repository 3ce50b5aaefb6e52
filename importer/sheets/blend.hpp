// Laying a layer's pixels over those below it, in each of Aseprite's modes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace flipbook::core::importer {

enum class BlendMode {
  normal,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  addition,
  subtract,
  divide,
  hsl_hue,
  hsl_saturation,
  hsl_color,
  hsl_luminosity,
};

std::optional<BlendMode> parse_blend_mode(std::string_view name);

// Both pixels are RGBA with straight alpha.
void blend_pixel(BlendMode mode, const std::uint8_t* above, std::uint8_t* below);

}  // namespace flipbook::core::importer
