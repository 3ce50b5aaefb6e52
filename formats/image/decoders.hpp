// The decoders behind ImageReader. Their errors name no file, and they trust the caller to have
// checked the size in the header against the limit.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "formats/image/raster.hpp"

struct libdeflate_decompressor;

namespace flipbook::core {

using ByteView = std::span<const std::uint8_t>;

inline constexpr std::array<std::uint8_t, 8> png_signature{0x89, 'P', 'N', 'G', 13, 10, 26, 10};
inline constexpr std::size_t png_header_bytes = 33;  // the signature and the IHDR chunk

inline std::uint32_t big_endian_32(const std::uint8_t* bytes) {
  return std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// For PNGs like baked frames: 8-bit RGB, RGBA or palette, not interlaced.
class FastPngDecoder {
 public:
  FastPngDecoder();

  // False for any other PNG and for a damaged one: decode_any_png then reads it or says why not.
  bool decode(ByteView file, Size size, Image& into);

 private:
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  Bytes joined_;  // the data of several IDAT chunks
  Bytes rows_;    // inflated, each behind its filter byte
};

// Stored values, with no gamma applied.
Status decode_any_png(ByteView file, Size size, Image& into);

Orientation orientation_of(ByteView file);
void copy_upright(const std::uint8_t* stored, Size size, Orientation orientation, Image& into);

// JPEG, BMP and TGA, upright.
std::optional<Size> still_size(ByteView file);
Status decode_still(ByteView file, Image& into);

}  // namespace flipbook::core
