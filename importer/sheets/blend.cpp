// The formulas are those of the W3C's Compositing and Blending, with three more for arithmetic.
#include "importer/sheets/blend.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace flipbook::core::importer {
namespace {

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

template <auto Mix>
Tone by_channel(const Tone& below, const Tone& above) {
  return {Mix(below[0], above[0]), Mix(below[1], above[1]), Mix(below[2], above[2])};
}

// In each, `b` is below and `a` above.
constexpr std::pair<std::string_view, BlendMode> blend_modes[] = {
    {"normal", nullptr},
    {"multiply", by_channel<[](double b, double a) { return b * a; }>},
    {"screen", by_channel<[](double b, double a) { return b + a - b * a; }>},
    {"overlay", by_channel<[](double b, double a) { return lit_hard(a, b); }>},
    {"darken", by_channel<[](double b, double a) { return std::min(b, a); }>},
    {"lighten", by_channel<[](double b, double a) { return std::max(b, a); }>},
    {"color_dodge", by_channel<[](double b, double a) { return quotient(b, 1 - a); }>},
    {"color_burn", by_channel<[](double b, double a) { return 1 - quotient(1 - b, a); }>},
    {"hard_light", by_channel<lit_hard>},
    {"soft_light", by_channel<lit_softly>},
    {"difference", by_channel<[](double b, double a) { return std::abs(b - a); }>},
    {"exclusion", by_channel<[](double b, double a) { return b + a - 2 * b * a; }>},
    {"addition", by_channel<[](double b, double a) { return std::min(b + a, 1.0); }>},
    {"subtract", by_channel<[](double b, double a) { return std::max(b - a, 0.0); }>},
    {"divide", by_channel<quotient>},
    {"hsl_hue",
     [](auto& b, auto& a) {
       return with_luminosity(with_saturation(a, saturation(b)), luminosity(b));
     }},
    {"hsl_saturation",
     [](auto& b, auto& a) {
       return with_luminosity(with_saturation(b, saturation(a)), luminosity(b));
     }},
    {"hsl_color", [](auto& b, auto& a) { return with_luminosity(a, luminosity(b)); }},
    {"hsl_luminosity", [](auto& b, auto& a) { return with_luminosity(b, luminosity(a)); }}};

Tone tone_of(const std::uint8_t* pixel) {
  return {pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0};
}

}  // namespace

std::optional<BlendMode> parse_blend_mode(std::string_view name) {
  for (const auto& [known, mode] : blend_modes) {
    if (known == name) return mode;
  }
  return std::nullopt;
}

void blend_pixel(BlendMode mode, const std::uint8_t* above, std::uint8_t* below) {
  if (below[3] == 0 || (above[3] == 255 && mode == nullptr)) {
    std::memcpy(below, above, 4);
    return;
  }
  if (above[3] == 0) return;
  const Tone upper = tone_of(above);
  const Tone lower = tone_of(below);
  const Tone mixed = mode != nullptr ? mode(lower, upper) : upper;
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
