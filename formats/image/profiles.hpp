// ICC profiles for colour spaces that a file describes by numbers. Each function gives no bytes
// for one that is sRGB, or is meant to be. Errors name no file.
#pragma once

#include <optional>
#include <string>

#include "formats/image/raster.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_profile_bytes = std::size_t{16} << 20;

struct Chromaticity {
  double x = 0;
  double y = 0;
};

struct Primaries {
  Chromaticity red, green, blue, white;
};

inline constexpr Primaries srgb_primaries{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}};

// Light is a sample to the power of `gamma`, or follows sRGB's curve when there is none. A gamma
// of about 2.2 with sRGB's primaries is how programs say sRGB. `model` is grey or RGB.
Result<Bytes> profile_of_primaries(const Primaries& primaries, std::optional<double> gamma,
                                   ColourModel model = ColourModel::rgb);

// The same for RGB, with a gamma for each channel.
Result<Bytes> profile_of_primaries(const Primaries& primaries, double red_gamma, double green_gamma,
                                   double blue_gamma);

// From ITU-T H.273, as in PNG's cICP and in AVIF. The curves and primaries of BT.709 and BT.601
// count as sRGB's, and so does "unspecified". HDR and unknown codes are errors.
Result<Bytes> profile_of_code_points(CodePoints codes, ColourModel model = ColourModel::rgb);

// Why a profile's header shows that it cannot be applied, or nothing.
std::string profile_flaw(ByteView profile, ColourModel model);

inline constexpr const char* damaged_profile = "its colour profile is damaged, and was passed over";

}  // namespace flipbook::core
