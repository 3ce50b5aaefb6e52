// The frames of an animated PNG. outline_image tells whether a PNG is one.
#pragma once

#include <string>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/image/png.hpp"

namespace flipbook::core {

// One per thread.
class ApngDecoder {
 public:
  // `file` must outlive the decoder. A PNG with no animation has one frame. Errors name `path`.
  static Result<ApngDecoder> open(ByteView file, const std::string& path);

  Size size() const { return png_.orientation.apply(png_.header.size); }  // upright
  const std::vector<Time>& durations() const { return durations_; }  // one for each whole frame
  const Flaws& flaws() const { return png_.flaws; }

  // The picture shown during a frame, at the file's depth. Cheapest in rising order.
  Status compose(std::size_t index, Raster& into);

 private:
  ApngDecoder() = default;

  std::string path_;
  PngFile png_;
  PngColours colours_;
  std::vector<Time> durations_;
  FastPngDecoder fast_;
  PngCanvas canvas_;
};

}  // namespace flipbook::core
