// The formulas are those of the W3C's Compositing and Blending, with three more for arithmetic.
#include "importer/sheets/blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace flipbook::core::importer {
namespace {

using Tone = std::array<double, 3>;  // red, green and blue, from 0 to 1

constexpr std::string_view blend_names[] = {
    "normal",     "multiply",       "screen",     "overlay",       "darken",
    "lighten",    "color_dodge",    "color_burn", "hard_light",    "soft_light",
    "difference", "exclusion",      "addition",   "subtract",      "divide",
    "hsl_hue",    "hsl_saturation", "hsl_color",  "hsl_luminosity"};

double lit_hard(double below, double above) {
  return above <= 0.5 ? 2 * below * above : 1 - 2 * (1 - below) * (1 - above);
}

double lit_softly(double below, double above) {
  if (above <= 0.5) return below - (1 - 2 * above) * below * (1 - below);
  const double lit = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : std::sqrt(below);
  return below + (2 * above - 1) * (lit - below);
}

double quotient(double a, double b) {
  return a == 0 ? 0 : a >= b ? 1 : a / b;
}

double mix_channel(BlendMode mode, double below, double above) {
  switch (mode) {
    using enum BlendMode;
    case multiply:
      return below * above;
    case screen:
      return below + above - below * above;
    case overlay:
      return lit_hard(above, below);
    case darken:
      return std::min(below, above);
    case lighten:
      return std::max(below, above);
    case color_dodge:
      return quotient(below, 1 - above);
    case color_burn:
      return 1 - quotient(1 - below, above);
    case hard_light:
      return lit_hard(below, above);
    case soft_light:
      return lit_softly(below, above);
    case difference:
      return std::abs(below - above);
    case exclusion:
      return below + above - 2 * below * above;
    case addition:
      return std::min(below + above, 1.0);
    case subtract:
      return std::max(below - above, 0.0);
    case divide:
      return quotient(below, above);
    default:
      return above;
  }
}

double luminosity(const Tone& tone) {
  return 0.3 * tone[0] + 0.59 * tone[1] + 0.11 * tone[2];
}

double saturation(const Tone& tone) {
  return std::ranges::max(tone) - std::ranges::min(tone);
}

Tone with_luminosity(Tone tone, double wanted) {
  const double shift = wanted - luminosity(tone);
  const double low = std::ranges::min(tone) + shift;
  const double high = std::ranges::max(tone) + shift;
  const double squeeze = low < 0    ? wanted / (wanted - low)
                         : high > 1 ? quotient(1 - wanted, high - wanted)
                                    : 1;
  for (double& channel : tone) channel = wanted + (channel + shift - wanted) * squeeze;
  return tone;
}

Tone with_saturation(Tone tone, double wanted) {
  const double low = std::ranges::min(tone);
  const double range = saturation(tone);
  for (double& channel : tone) channel = quotient(channel - low, range) * wanted;
  return tone;
}

Tone mix_tones(BlendMode mode, const Tone& below, const Tone& above) {
  switch (mode) {
    case BlendMode::hsl_hue:
      return with_luminosity(with_saturation(above, saturation(below)), luminosity(below));
    case BlendMode::hsl_saturation:
      return with_luminosity(with_saturation(below, saturation(above)), luminosity(below));
    case BlendMode::hsl_color:
      return with_luminosity(above, luminosity(below));
    case BlendMode::hsl_luminosity:
      return with_luminosity(below, luminosity(above));
    default:
      return {mix_channel(mode, below[0], above[0]), mix_channel(mode, below[1], above[1]),
              mix_channel(mode, below[2], above[2])};
  }
}

Tone tone_of(const std::uint8_t* pixel) {
  return {pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0};
}

}  // namespace

std::optional<BlendMode> parse_blend_mode(std::string_view name) {
  const auto* found = std::ranges::find(blend_names, name);
  if (found == std::end(blend_names)) return std::nullopt;
  return static_cast<BlendMode>(found - std::begin(blend_names));
}

void blend_pixel(BlendMode mode, const std::uint8_t* above, std::uint8_t* below) {
  if (below[3] == 0 || (above[3] == 255 && mode == BlendMode::normal)) {
    std::memcpy(below, above, 4);
    return;
  }
  if (above[3] == 0) return;
  const Tone upper = tone_of(above);
  const Tone lower = tone_of(below);
  const Tone mixed = mix_tones(mode, lower, upper);
  // The shares of the pixel that both layers cover, and each alone.
  const double both = above[3] / 255.0 * below[3] / 255.0;
  const double only_upper = above[3] / 255.0 - both;
  const double only_lower = below[3] / 255.0 - both;
  const double alpha = both + only_upper + only_lower;
  for (std::size_t c = 0; c < 3; ++c) {
    const double sum = both * mixed[c] + only_upper * upper[c] + only_lower * lower[c];
    below[c] = static_cast<std::uint8_t>(std::lround(255 * sum / alpha));
  }
  below[3] = static_cast<std::uint8_t>(std::lround(255 * alpha));
}

}  // namespace flipbook::core::importer
