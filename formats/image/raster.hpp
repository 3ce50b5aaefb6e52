// A picture as its file stores it. Every format's decoder makes one, and one Developer turns them
// all into the same kind of pixels.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "formats/image/image.hpp"

namespace flipbook::core {

// From a stored picture to an upright one: first the transposition, then the flips.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  static Orientation of_exif_code(int code);  // 1 to 8, as in TIFF; upright for any other
  static Orientation of_exif(ByteView exif);  // a TIFF structure, with or without "Exif\0\0" first
  Size apply(Size size) const { return transpose ? Size{size.height, size.width} : size; }

  bool operator==(const Orientation&) const = default;
};

enum class ColourModel { grey, rgb, cmyk };  // in CMYK, 0 is no ink
enum class AlphaKind { none, straight, premultiplied };

// A colour space, as ITU-T H.273 numbers its parts.
struct CodePoints {
  int primaries = 2;  // unspecified
  int transfer = 2;

  bool is_hdr() const { return transfer == 16 || transfer == 18; }  // PQ or HLG
};

struct Raster {
  Size size;
  ColourModel model = ColourModel::rgb;
  AlphaKind alpha = AlphaKind::none;
  int sample_bytes = 1;           // or 2, in this machine's byte order
  Bytes samples;                  // a pixel's colours and then its alpha; rows are not padded
  Bytes profile;                  // ICC; none for sRGB
  std::optional<CodePoints> hdr;  // no profile fits those, and a Developer leaves their values
  Orientation orientation;
  Flaws flaws;

  int colours() const { return model == ColourModel::grey ? 1 : model == ColourModel::rgb ? 3 : 4; }
  int channels() const { return colours() + (alpha == AlphaKind::none ? 0 : 1); }
  std::size_t row_bytes() const { return std::size_t{1} * size.width * channels() * sample_bytes; }
  std::uint8_t* row(int y) { return samples.data() + row_bytes() * y; }
  const std::uint8_t* row(int y) const { return samples.data() + row_bytes() * y; }
  void allocate() { samples.resize(row_bytes() * size.height); }
  // For rows that come in bands, since new memory is slow to touch. What is there stays.
  void allocate_rows(int rows) {
    samples.reserve(row_bytes() * size.height);
    if (rows == size.height || samples.size() < row_bytes() * rows)
      samples.resize(row_bytes() * rows);
  }

  // Back to the defaults, but keeps the memory of the samples.
  void reset() { *this = {.samples = std::move(samples)}; }
};

}  // namespace flipbook::core
