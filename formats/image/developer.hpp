// Turns a picture as it was stored into one that can be shown.
#pragma once

#include <memory>

#include "formats/image/raster.hpp"

namespace flipbook::core {

class ColourTransform;

// Keeps the transform of the last profile, so that a sequence builds it once. One per thread.
class Developer {
 public:
  Developer();
  ~Developer();

  // Divides out premultiplied alpha, converts to sRGB and stands the picture upright. Fails only
  // for a Raster whose samples do not match its size. Errors name no file.
  template <class Sample>
  Status develop(const Raster& raster, BasicImage<Sample>& into) {
    return finish(begin(raster, into));
  }
  template <class Sample>
  Pieces begin(const Raster& raster, BasicImage<Sample>& into);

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
