// The chunks of a PNG or APNG, sorted by what they are for. Views point into the file.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "formats/image/raster.hpp"

namespace flipbook::core {

inline constexpr std::array<std::uint8_t, 8> png_signature{0x89, 'P', 'N', 'G', 13, 10, 26, 10};

enum class PngType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };
enum class PngDispose : std::uint8_t { keep, clear, restore };

struct PngHeader {
  Size size;
  int depth = 8;  // bits a sample
  PngType type = PngType::rgb;
  bool interlaced = false;

  int channels() const;  // as stored: 1 for a palette
  ColourModel model() const;
};

struct PngFrame {
  Size size;
  int x = 0;
  int y = 0;
  int delay_numerator = 0;  // of seconds
  int delay_denominator = 0;
  PngDispose dispose = PngDispose::keep;
  bool blends = false;
  std::vector<ByteView> deflated;  // one zlib stream, in pieces
};

struct PngFile {
  PngHeader header;
  ByteView palette, transparency;
  ByteView cicp, iccp, srgb, gama, chrm;
  Orientation orientation;

  PngFrame still;                // the default image
  std::vector<PngFrame> frames;  // the animation, as far as it goes
  std::uint32_t claimed_frames = 0;
  bool still_is_first = true;  // the animation, if there is one, starts with the default image

  bool ended = false;  // IEND was reached
  std::string damage;  // why the default image cannot be read, if the chunks show it
  Flaws flaws;
};

// Fails only for a bad header. Errors name no file.
Result<PngFile> read_png_chunks(ByteView file);

Error damaged_png(std::string_view cause);

}  // namespace flipbook::core
