#include "formats/image/colour_transform.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/image/profiles.hpp"

namespace flipbook::core {

ColourTransform::ColourTransform(ByteView profile, ColourModel model)
    : profile_(profile.begin(), profile.end()),
      model_(model),
      flaw_(profile_flaw(profile, model)),
      context_(make_lcms_context()) {
  if (!flaw_.empty()) return;
  const auto length = static_cast<cmsUInt32Number>(profile.size());
  const LcmsProfile from(cmsOpenProfileFromMemTHR(context_.get(), profile.data(), length));
  const LcmsProfile to(cmsCreate_sRGBProfileTHR(context_.get()));
  const auto make = [&](cmsUInt32Number in, cmsUInt32Number out, cmsUInt32Number flags) {
    return LcmsTransform(cmsCreateTransformTHR(context_.get(), from.get(), in, to.get(), out,
                                               INTENT_PERCEPTUAL, flags));
  };
  // Optimising would sample the transform on a grid, which is many levels out in the shadows.
  constexpr std::array<cmsUInt32Number, 3> layouts{TYPE_GRAY_16, TYPE_RGB_16, TYPE_CMYK_16};
  if (from && to) {
    exact_ = make(layouts[static_cast<int>(model)], TYPE_RGBA_16, cmsFLAGS_NOOPTIMIZE);
  }
  if (!exact_) {
    flaw_ = damaged_profile;
  } else if (is_srgb_in_effect()) {
    exact_.reset();
  } else if (model == ColourModel::rgb &&
             !cmsIsCLUT(from.get(), INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT)) {
    quick_ = make(TYPE_RGBA_8, TYPE_RGBA_8, 0);
  }
}

bool ColourTransform::is_for(ByteView profile, ColourModel model) const {
  return model == model_ && std::ranges::equal(profile, profile_);
}

void ColourTransform::apply(const std::uint16_t* colours, std::uint16_t* rgba, int pixels) const {
  cmsDoTransform(exact_.get(), colours, rgba, pixels);
}

void ColourTransform::apply_quickly(std::uint8_t* rgba, int pixels) const {
  cmsDoTransform(quick_.get(), rgba, rgba, pixels);
}

// The many profiles that are called sRGB differ by how they round its numbers.
bool ColourTransform::is_srgb_in_effect() const {
  if (model_ == ColourModel::cmyk) return false;
  const auto keeps = [&](int red, int green, int blue) {
    const auto deep = [](int level) { return static_cast<std::uint16_t>(level * 257); };
    const std::array in{deep(red), deep(green), deep(blue)};
    std::array<std::uint16_t, 4> out{};
    apply(in.data(), out.data(), 1);
    const auto is_close = [](int a, int b) { return std::abs(a - b) < 2.5 * 257; };
    return std::equal(in.begin(), in.end(), out.begin(), is_close);
  };
  for (int level = 0; level < 256; ++level) {
    if (!keeps(level, level, level)) return false;
  }
  for (int i = 0; model_ == ColourModel::rgb && i < 6 * 6 * 6; ++i) {
    if (!keeps(i % 6 * 51, i / 6 % 6 * 51, i / 36 * 51)) return false;
  }
  return true;
}

}  // namespace flipbook::core
