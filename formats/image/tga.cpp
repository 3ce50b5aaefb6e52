#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/profiles.hpp"
#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

enum class TgaKind { mapped = 1, colour, grey };

// What the extension area of version 2 says of the attribute bits.
enum class TgaAttributes : std::uint8_t { none, junk, undefined, alpha, premultiplied };

struct TgaHeader {
  TgaKind kind = TgaKind::colour;
  bool run_length = false;
  Size size;
  std::size_t pixel_bytes = 0;
  int colour_bits = 0;  // of a pixel, or of an entry in the map
  int attribute_bits = 0;
  int interleave = 1;
  Orientation orientation;
  std::uint32_t first_entry = 0;
  ByteView map;
  ByteView pixels;  // and whatever follows them

  std::size_t colour_bytes() const { return (colour_bits + 7) / 8; }
  bool has_five_bit_colours() const { return kind != TgaKind::grey && colour_bytes() == 2; }
};

struct TgaExtension {
  TgaAttributes attributes = TgaAttributes::undefined;
  double gamma = 1;
};

Error damaged_tga(std::string_view cause) {
  return {.message = fmt::format("the TGA is damaged ({})", cause)};
}

// With no signature to go by, it is a TGA if every field is one that TGA allows.
std::optional<TgaHeader> read_tga_header(ByteView file) {
  constexpr std::size_t header_bytes = 18;
  if (file.size() < header_bytes) return {};
  const auto number = [&](std::size_t at) { return static_cast<int>(little_endian(&file[at], 2)); };
  const int has_map = file[1], type = file[2] & ~8, entry_bits = file[7], bits = file[16];
  const int descriptor = file[17];
  if (has_map > 1 || type < 1 || type > 3) return {};
  const TgaKind kind{type};
  const bool mapped = kind == TgaKind::mapped;
  const auto is_colour = [](int n) { return n == 15 || n == 16 || n == 24 || n == 32; };
  const bool bitmap = file[2] == 3 && bits == 1;
  if (kind == TgaKind::colour ? !is_colour(bits) : bits != 8 && bits != 16 && !bitmap) return {};
  if (mapped && (!has_map || !(is_colour(entry_bits) || entry_bits == 8))) return {};

  const std::size_t map_start = header_bytes + file[0];
  const std::size_t map_bytes = has_map * number(5) * ((entry_bits + 7) / 8);
  return TgaHeader{
      .kind = kind,
      .run_length = (file[2] & 8) != 0,
      .size = {number(12), number(14)},
      .pixel_bytes = (bits + 7U) / 8,
      .colour_bits = mapped ? entry_bits : bits,
      .attribute_bits = descriptor & 0xf,
      .interleave = descriptor >> 6 == 3 ? 1 : 1 << (descriptor >> 6),
      .orientation = {.flip_x = (descriptor & 0x10) != 0, .flip_y = !(descriptor & 0x20)},
      .first_entry = little_endian(&file[3], 2),
      .map = part_of(file, map_start, map_bytes),
      .pixels = part_of(file, map_start + map_bytes)};
}

TgaExtension read_tga_extension(ByteView file) {
  constexpr std::size_t footer_bytes = 26, area_bytes = 495;
  if (file.size() < footer_bytes) return {};
  const ByteView footer = file.last(footer_bytes);
  const std::uint32_t start = little_endian(footer.data(), 4);
  const ByteView area = part_of(file, start, area_bytes);
  if (!as_letters(footer.subspan(8)).starts_with("TRUEVISION-XFILE") || start == 0 ||
      area.size() < area_bytes || little_endian(area.data(), 2) < area_bytes) {
    return {};
  }
  const double numerator = little_endian(&area[478], 2), denominator = little_endian(&area[480], 2);
  TgaExtension extension;
  if (area[494] <= 4) extension.attributes = TgaAttributes{area[494]};
  if (numerator > 0 && denominator > 0) {
    // Writers differ on which way it goes.
    extension.gamma = std::max(numerator / denominator, denominator / numerator);
  }
  return extension;
}

// Calls take(pixels, times) for each packet. False when they are cut short.
template <class Take>
bool follow_tga_packets(const TgaHeader& header, const Take& take) {
  ByteView rest = header.pixels;
  for (std::size_t left = std::size_t{1} * header.size.width * header.size.height; left > 0;) {
    if (rest.empty()) return false;
    const bool repeats = rest[0] >= 0x80;
    const std::size_t count = std::min<std::size_t>((rest[0] & 0x7f) + 1, left);
    const std::size_t bytes = header.pixel_bytes * (repeats ? 1 : count);
    if (rest.size() - 1 < bytes) return false;
    take(rest.subspan(1, bytes), repeats ? count : 1);
    rest = rest.subspan(1 + bytes);
    left -= count;
  }
  return true;
}

ByteView unpack_tga_bitmap(const TgaHeader& header, Bytes& unpacked) {
  const std::size_t width = header.size.width, stride = (width + 7) / 8;
  if (header.pixels.size() < stride * header.size.height) return {};
  unpacked.resize(width * header.size.height);
  for (std::size_t i = 0; i < unpacked.size(); ++i) {
    const std::size_t x = i % width;
    unpacked[i] = header.pixels[i / width * stride + x / 8] & 0x80 >> x % 8 ? 0xff : 0;
  }
  return unpacked;
}

// The pixels in whole bytes and without compression, or too few.
ByteView unpack_tga(const TgaHeader& header, Bytes& unpacked) {
  if (header.colour_bits == 1) return unpack_tga_bitmap(header, unpacked);
  if (!header.run_length) return header.pixels;
  if (!follow_tga_packets(header, [](auto...) {})) return {};
  unpacked.resize(header.pixel_bytes * header.size.width * header.size.height);
  auto next = unpacked.begin();
  follow_tga_packets(header, [&](ByteView pixels, std::size_t times) {
    for (std::size_t i = 0; i < times; ++i) next = std::ranges::copy(pixels, next).out;
  });
  return unpacked;
}

// From pixels or entries of the map to RGBA, with the attribute bits as alpha.
void convert_tga_colours(const TgaHeader& header, const std::uint8_t* from, std::size_t count,
                         std::uint8_t* rgba) {
  const std::size_t bytes = header.colour_bytes();
  const bool five_bits = header.has_five_bit_colours();
  for (std::size_t i = 0; i < count; ++i, from += bytes, rgba += 4) {
    if (five_bits) {
      const std::uint32_t pixel = little_endian(from, 2);
      for (int c = 0; c < 3; ++c) {
        rgba[c] = static_cast<std::uint8_t>(rescale(pixel >> (10 - 5 * c) & 31, 31, 255));
      }
      rgba[3] = pixel >> 15 ? 0xff : 0;
    } else {
      for (int c = 0; c < 3; ++c) rgba[c] = from[bytes < 3 ? 0 : 2 - c];
      rgba[3] = bytes % 2 ? 0xff : from[bytes - 1];
    }
  }
}

// Whether the attribute bits of `rgba`, which is the picture or its map, are its opacity.
bool tga_has_alpha(const TgaHeader& header, TgaAttributes attributes, ByteView rgba) {
  if (header.colour_bits % 16 != 0) return false;
  if (attributes != TgaAttributes::undefined) return attributes >= TgaAttributes::alpha;
  const bool declared = header.attribute_bits > 0;
  // Many writers fail to declare a byte of alpha, and many declare a bit that they never set.
  if (!header.has_five_bit_colours()) return declared || !alpha_is_all_zero(rgba);
  const auto is_zero = [](std::uint8_t sample) { return sample == 0; };
  return declared && (!alpha_is_all_zero(rgba) || std::ranges::all_of(rgba, is_zero));
}

bool look_up_tga_row(const TgaHeader& header, const std::uint8_t* from, ByteView map,
                     std::uint8_t* rgba) {
  for (int x = 0; x < header.size.width; ++x, from += header.pixel_bytes) {
    const std::size_t entry = little_endian(from, header.pixel_bytes) - header.first_entry;
    if (entry >= map.size() / 4) return false;
    std::copy_n(&map[4 * entry], 4, rgba + 4 * x);
  }
  return true;
}

}  // namespace

bool looks_like_tga(ByteView file) {
  return read_tga_header(file).has_value();
}

Result<Size> tga_size(ByteView file) {
  const Size size = read_tga_header(file)->size;
  return checked_image_size(size.width, size.height, "");
}

Status decode_tga(ByteView file, Raster& into) {
  if (const Result<Size> size = tga_size(file); !size) return size.error();
  const TgaHeader header = *read_tga_header(file);
  const auto [width, height] = header.size;
  Bytes unpacked;
  const ByteView pixels = unpack_tga(header, unpacked);
  const std::size_t row_bytes = header.pixel_bytes * width;
  if (pixels.size() < row_bytes * height) return damaged_tga("the file is cut short");

  const bool mapped = header.kind == TgaKind::mapped;
  Bytes map(mapped ? header.map.size() / header.colour_bytes() * 4 : 0);
  convert_tga_colours(header, header.map.data(), map.size() / 4, map.data());
  into.size = header.size;
  into.alpha = AlphaKind::straight;
  into.orientation = header.orientation;
  into.allocate();
  const std::uint8_t* from = pixels.data();
  for (int pass = 0; pass < header.interleave; ++pass) {
    for (int y = pass; y < height; y += header.interleave, from += row_bytes) {
      if (!mapped) {
        convert_tga_colours(header, from, width, into.row(y));
      } else if (!look_up_tga_row(header, from, map, into.row(y))) {
        return damaged_tga("a pixel is not in its colour map");
      }
    }
  }

  const TgaExtension extension = read_tga_extension(file);
  if (!tga_has_alpha(header, extension.attributes, mapped ? map : into.samples)) {
    make_opaque(into.samples);
  } else if (extension.attributes == TgaAttributes::premultiplied) {
    into.alpha = AlphaKind::premultiplied;
  }
  // To TGA, a gamma of 1 does not mean linear light, but that nothing is to be corrected.
  if (extension.gamma > 1 &&
      !assign(into.profile, profile_of_primaries(srgb_primaries, extension.gamma)))
    into.flaws.emplace_back("its gamma is out of range, and was passed over");
  return {};
}

}  // namespace flipbook::core
