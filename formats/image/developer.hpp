// Turns a picture as it was stored into one that can be shown.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "formats/image/raster.hpp"

namespace flipbook::core {

class ColourTransform;

// Like an Image, with 16 bits a sample.
class DeepImage {
 public:
  void resize(Size size) {
    size_ = size;
    samples_.resize(row_samples() * size.height);
  }

  Size size() const { return size_; }
  std::span<std::uint16_t> samples() { return samples_; }
  std::span<const std::uint16_t> samples() const { return samples_; }
  std::uint16_t* row(int y) { return samples_.data() + row_samples() * y; }
  const std::uint16_t* row(int y) const { return samples_.data() + row_samples() * y; }

  bool opaque = false;  // true only when every alpha is known to be 65,535

 private:
  std::size_t row_samples() const { return static_cast<std::size_t>(size_.width) * 4; }

  Size size_;
  std::vector<std::uint16_t> samples_;
};

// Keeps the transform of the last profile, so that a sequence builds it once. One per thread.
class Developer {
 public:
  Developer();
  ~Developer();

  // Divides out premultiplied alpha, converts to sRGB and stands the picture upright. Fails only
  // for a Raster whose samples do not match its size. Errors name no file.
  template <class Picture>  // an Image or a DeepImage
  Status develop(const Raster& raster, Picture& into);

  // Those of the last Raster, and then that of its profile, if it had to be passed over.
  const Flaws& flaws() const { return flaws_; }

  // Whether a profile is none, or sound and sRGB in effect.
  bool is_srgb(ByteView profile, ColourModel model);

 private:
  const ColourTransform& transform_for(ByteView profile, ColourModel model);

  std::unique_ptr<ColourTransform> transform_;
  Flaws flaws_;
};

}  // namespace flipbook::core
