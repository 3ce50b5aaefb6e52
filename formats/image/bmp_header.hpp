// What the headers of a BMP say, whichever of Windows' and OS/2's versions they are.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "formats/image/raster.hpp"

namespace flipbook::core {

struct BmpHeader {
  Size size;
  bool top_down = false;
  int bits = 0;                          // of a pixel
  bool run_length = false;               // RLE4, RLE8 or RLE24, by `bits`
  std::array<std::uint32_t, 4> masks{};  // of red, green, blue and alpha, above 8 bits
  bool declares_alpha = false;           // as against having a byte to spare
  ByteView palette;                      // blue, green and red
  std::size_t palette_stride = 4;
  ByteView pixels;  // and whatever follows them
};

// Errors name no file.
Result<BmpHeader> read_bmp_header(ByteView file);

// Sets the profile from a version 4 or 5 header, or adds a flaw.
void read_bmp_colour_space(ByteView file, Raster& into);

Error damaged_bmp(std::string_view cause);

}  // namespace flipbook::core
