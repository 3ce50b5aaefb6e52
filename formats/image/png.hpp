// From a PNG's chunks to its pixels and its colour space. Errors name no file.
#pragma once

#include <memory>

#include "formats/image/png_file.hpp"
#include "formats/image/png_rows.hpp"

struct libdeflate_decompressor;

namespace flipbook::core {

struct PngColours {
  Bytes profile;              // none for sRGB
  bool narrow_range = false;  // black is 16 and white 235, as in video
  std::optional<CodePoints> hdr;
};

// From cICP, iCCP, sRGB, or gAMA and cHRM: the first of these that can be used.
PngColours png_colours(const PngFile& png, Flaws& flaws);

// Keeps a small damaged file from claiming a gigabyte.
Status check_png_frame(const PngFile& png, const PngFrame& frame);

// For PNGs like baked frames: 8-bit RGB, RGBA or palette, not interlaced.
class FastPngDecoder {
 public:
  FastPngDecoder();

  // Stored values. False for any other PNG and for a damaged one: decode_any_png then reads it or
  // says why not.
  bool decode(const PngFile& png, Image& into);
  bool decode(const PngFile& png, const PngFrame& frame, Raster& into);
  // The first of those, by zlib, which is slower than libdeflate but can pause. It is empty for any
  // other PNG, and its errors have no message.
  Pieces begin(const PngFile& png, Image& into);

 private:
  bool take_on(const PngFile& png, const PngFrame& frame);
  bool inflate(const PngFile& png, const PngFrame& frame);
  const std::uint8_t* unfiltered_row(int y);
  bool place_rows(int first, int end, Image& into);
  std::size_t stride() const { return 1 + width_ * channels_; }

  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  Bytes joined_;  // the data of several chunks
  Bytes rows_;    // inflated, each behind its filter byte
  int channels_ = 0;
  std::size_t width_ = 0;
  PngPalette palette_{};
};

// Stored values, with a palette and tRNS spelled out, at 8 or 16 bits.
Pieces begin_any_png(const PngFile& png, const PngFrame& frame, Raster& into);
inline Status decode_any_png(const PngFile& png, const PngFrame& frame, Raster& into) {
  return finish(begin_any_png(png, frame, into));
}

// A frame by itself, by whichever of the two can read it.
Status decode_png_frame(const PngFile& png, const PngFrame& frame, FastPngDecoder& fast,
                        Raster& into);

// Composes the frames of an APNG, each from what those before it left.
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

// Gives decoded samples the file's colour space and orientation.
void describe_png_raster(const PngFile& png, const PngColours& colours, Raster& raster);

// The still, or the first frame of the animation.
Status decode_png(const PngFile& png, FastPngDecoder& fast, Raster& into);

}  // namespace flipbook::core
