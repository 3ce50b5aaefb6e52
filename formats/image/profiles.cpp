#include "formats/image/profiles.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "formats/image/lcms.hpp"

namespace flipbook::core {
namespace {

// One of LittleCMS's parametric curves, from a sample to light.
struct ToneCurve {
  int type = 0;
  std::array<double, 5> parameters{};

  bool operator==(const ToneCurve&) const = default;
};

constexpr ToneCurve srgb_curve{4, {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}};

ToneCurve power_curve(double gamma) {
  return {1, {gamma}};
}

// Type 8 is a * b^(c * x + d) + e.
ToneCurve logarithmic_curve(double decades) {
  return {8, {1, 10, decades, -decades, 0}};
}

// FFmpeg marks the frames that it takes from a video with these. They stay as that video would.
constexpr double bt709_gamma = 1.961;
constexpr Primaries bt601_625{{0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}, srgb_primaries.white};
constexpr Primaries bt601_525{{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}, srgb_primaries.white};

bool means_srgb(const ToneCurve& curve) {
  if (curve.type != 1) return curve == srgb_curve;
  const double gamma = curve.parameters[0];
  return std::abs(gamma - 2.2) < 0.05 || std::abs(gamma - bt709_gamma) < 0.001;
}

bool means_srgb(const Primaries& primaries) {
  const auto is_near = [](Chromaticity a, Chromaticity b) {
    return std::abs(a.x - b.x) < 0.002 && std::abs(a.y - b.y) < 0.002;
  };
  const auto matches = [&](const Primaries& known) {
    return is_near(primaries.red, known.red) && is_near(primaries.green, known.green) &&
           is_near(primaries.blue, known.blue) && is_near(primaries.white, known.white);
  };
  return matches(srgb_primaries) || matches(bt601_625) || matches(bt601_525);
}

Result<Bytes> make_profile(const Primaries& primaries, const std::array<ToneCurve, 3>& curves,
                           ColourModel model) {
  const bool grey = model == ColourModel::grey;
  const auto is_srgb = [](const ToneCurve& curve) { return means_srgb(curve); };
  if ((grey || means_srgb(primaries)) && std::ranges::all_of(curves, is_srgb)) return Bytes();

  const Error impossible{.message = "its primaries and gamma describe no colour space"};
  const LcmsContext context = make_lcms_context();
  std::array<LcmsCurve, 3> owned;
  std::array<cmsToneCurve*, 3> built{};
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const auto& [type, parameters] = curves[i];
    if (!(parameters[0] >= 0.01 && parameters[0] <= 100)) return impossible;
    owned[i].reset(cmsBuildParametricToneCurve(context.get(), type, parameters.data()));
    // ICC has no such type, so it is stored as a table.
    if (owned[i] && type > 5) {
      owned[i].reset(cmsBuildTabulatedToneCurve16(
          context.get(), cmsGetToneCurveEstimatedTableEntries(owned[i].get()),
          cmsGetToneCurveEstimatedTable(owned[i].get())));
    }
    built[i] = owned[i].get();
    if (!built[i]) return impossible;
  }
  if (!grey && !(primaries.white.y > 0)) return impossible;
  const auto xyy = [](Chromaticity point) { return cmsCIExyY{point.x, point.y, 1}; };
  const cmsCIExyY white = xyy(primaries.white);
  const cmsCIExyYTRIPLE corners{xyy(primaries.red), xyy(primaries.green), xyy(primaries.blue)};
  const LcmsProfile profile(
      grey ? cmsCreateGrayProfileTHR(context.get(), cmsD50_xyY(), built[0])
           : cmsCreateRGBProfileTHR(context.get(), &white, &corners, built.data()));
  cmsUInt32Number length = 0;
  if (!profile || !cmsSaveProfileToMem(profile.get(), nullptr, &length)) return impossible;
  Bytes bytes(length);
  if (!cmsSaveProfileToMem(profile.get(), bytes.data(), &length)) return impossible;
  // Without its date, the next frame's profile is the same and a Developer keeps its transform.
  std::fill_n(&bytes[24], 12, 0);
  return bytes;
}

std::optional<Primaries> primaries_of_code(int code) {
  constexpr Chromaticity d65 = srgb_primaries.white, c{0.31, 0.316};
  switch (code) {
    case 1:  // BT.709
    case 2:  // unspecified
    case 5:  // BT.601, 625 lines
    case 6:  // BT.601, 525 lines
    case 7:  // SMPTE 240M, the same
      return srgb_primaries;
    case 4:  // BT.470 M
      return Primaries{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, c};
    case 8:  // film
      return Primaries{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, c};
    case 9:  // BT.2020
      return Primaries{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, d65};
    case 10:  // XYZ
      return Primaries{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}};
    case 11:  // DCI-P3
      return Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}};
    case 12:  // Display P3
      return Primaries{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, d65};
    case 22:  // EBU 3213
      return Primaries{{0.63, 0.34}, {0.295, 0.605}, {0.155, 0.077}, d65};
    default:
      return {};
  }
}

std::optional<ToneCurve> curve_of_code(int code) {
  constexpr std::array like_srgb{1, 2, 6, 7, 11, 12, 13, 14, 15};
  if (std::ranges::count(like_srgb, code)) return srgb_curve;
  if (code == 4) return power_curve(2.2);
  if (code == 5) return power_curve(2.8);
  if (code == 8) return power_curve(1);
  if (code == 9) return logarithmic_curve(2);
  if (code == 10) return logarithmic_curve(2.5);
  if (code == 17) return ToneCurve{2, {2.6, std::pow(52.37 / 48, 1 / 2.6), 0}};  // SMPTE 428
  return {};
}

}  // namespace

Result<Bytes> profile_of_primaries(const Primaries& primaries, std::optional<double> gamma,
                                   ColourModel model) {
  const ToneCurve curve = gamma ? power_curve(*gamma) : srgb_curve;
  return make_profile(primaries, {curve, curve, curve}, model);
}

Result<Bytes> profile_of_primaries(const Primaries& primaries, double red_gamma, double green_gamma,
                                   double blue_gamma) {
  return make_profile(primaries,
                      {power_curve(red_gamma), power_curve(green_gamma), power_curve(blue_gamma)},
                      ColourModel::rgb);
}

Result<Bytes> profile_of_code_points(CodePoints codes, ColourModel model) {
  const auto [primaries, transfer] = codes;
  const auto corners = primaries_of_code(primaries);
  const auto curve = curve_of_code(transfer);
  if (corners && curve) return make_profile(*corners, {*curve, *curve, *curve}, model);
  return Error{.message = fmt::format("its colour space is unknown (primaries {}, transfer {})",
                                      primaries, transfer)};
}

std::string profile_flaw(ByteView profile, ColourModel model) {
  if (profile.size() < 132 || as_letters(profile.subspan(36, 4)) != "acsp") return damaged_profile;
  constexpr std::array signatures{"GRAY", "RGB ", "CMYK"}, names{"grey", "RGB", "CMYK"};
  const auto index = static_cast<std::size_t>(model);
  if (as_letters(profile.subspan(16, 4)) == signatures[index]) return {};
  return fmt::format("its colour profile is not for {} pictures, and was passed over",
                     names[index]);
}

}  // namespace flipbook::core
