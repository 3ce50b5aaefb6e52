// Composes the frames of an APNG, each from what those before it left.
#pragma once

#include "formats/image/png.hpp"

namespace flipbook::core {

class PngCanvas {
 public:
  // Goes on from the frame last drawn, or starts again for an earlier one.
  Status draw_up_to(const PngFile& png, std::size_t index, FastPngDecoder& fast);

  // With alpha, at the file's depth.
  const Raster& picture() const { return picture_; }

 private:
  std::span<std::uint8_t> row_under(const PngFrame& frame, int y);
  void dispose(const PngFrame& frame);
  void draw(const PngFrame& frame);

  Raster picture_;
  Raster patch_;   // the pixels of one frame
  Bytes covered_;  // what lay under a frame that is to be undone
  std::size_t drawn_ = 0;
};

}  // namespace flipbook::core
