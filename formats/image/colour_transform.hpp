// From the colours of one ICC profile to sRGB, by LittleCMS.
#pragma once

#include <string>

#include "formats/image/lcms.hpp"
#include "formats/image/raster.hpp"

namespace flipbook::core {

class ColourTransform {
 public:
  ColourTransform(ByteView profile, ColourModel model);

  bool is_for(ByteView profile, ColourModel model) const;

  // False for a profile that is sRGB in effect, and for one that has a flaw.
  bool changes_colours() const { return exact_ != nullptr; }
  const std::string& flaw() const { return flaw_; }

  // `colours` has no alpha, and that of `rgba` is left alone.
  void apply(const std::uint16_t* colours, std::uint16_t* rgba, int pixels) const;

  // Most RGB profiles have a much quicker way for 8 bits, which is within a level of the other.
  bool has_quick_way() const { return quick_ != nullptr; }
  void apply_quickly(std::uint8_t* rgba, int pixels) const;

 private:
  bool is_srgb_in_effect() const;

  Bytes profile_;
  ColourModel model_;
  std::string flaw_;
  LcmsContext context_;
  LcmsTransform exact_;
  LcmsTransform quick_;
};

}  // namespace flipbook::core
