// Laying a layer's pixels over those below it, in each of Aseprite's modes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace flipbook::core::importer {

using Tone = std::array<double, 3>;  // red, green and blue, from 0 to 1

// What two opaque tones mix to. Null is the normal mode, in which the one above stays as it is.
using BlendMode = Tone (*)(const Tone& below, const Tone& above);

std::optional<BlendMode> parse_blend_mode(std::string_view name);

// Both pixels are RGBA with straight alpha.
void blend_pixel(BlendMode mode, const std::uint8_t* above, std::uint8_t* below);

}  // namespace flipbook::core::importer
