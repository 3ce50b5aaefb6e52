// Cameras store a photo as the sensor saw it, and note in Exif which way is up.
#include <cstring>

#include "formats/image/decoders.hpp"

namespace flipbook::core {
namespace {

// The TIFF data of the Exif segment, if one comes before the pixels.
ByteView exif_of(ByteView jpeg) {
  constexpr std::uint8_t start_of_image = 0xd8, start_of_scan = 0xda, app1 = 0xe1;
  if (jpeg.size() < 2 || jpeg[0] != 0xff || jpeg[1] != start_of_image) return {};
  ByteView rest = jpeg.subspan(2);
  while (rest.size() >= 4 && rest[0] == 0xff && rest[1] != start_of_scan) {
    const std::size_t length = 2 + (rest[2] << 8 | rest[3]);
    if (length > rest.size()) break;
    if (rest[1] == app1 && length >= 10 && std::memcmp(&rest[4], "Exif\0", 6) == 0) {
      return rest.subspan(10, length - 10);
    }
    rest = rest.subspan(length);
  }
  return {};
}

}  // namespace

Orientation Orientation::of_exif_code(int code) {
  return {.transpose = code >= 5 && code <= 8,
          .flip_x = code == 2 || code == 3 || code == 6 || code == 7,
          .flip_y = code == 3 || code == 4 || code == 7 || code == 8};
}

Orientation orientation_of(ByteView file) {
  const ByteView tiff = exif_of(file);
  const auto number = [&](std::uint64_t at, std::size_t bytes) {
    std::uint64_t value = 0;
    if (at + bytes > tiff.size()) return value;
    for (std::size_t i = 0; i < bytes; ++i) {
      value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr std::uint64_t orientation_tag = 0x0112;
  const std::uint64_t table = number(4, 4);
  for (std::uint64_t i = 0; i < number(table, 2); ++i) {
    const std::uint64_t entry = table + 2 + 12 * i;
    if (number(entry, 2) != orientation_tag) continue;
    return Orientation::of_exif_code(static_cast<int>(number(entry + 8, 2)));
  }
  return {};
}

void copy_upright(const std::uint8_t* stored, Size size, Orientation orientation, Image& into) {
  into.resize(orientation.apply(size));
  const auto [width, height] = into.size();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      std::size_t column = orientation.flip_x ? width - 1 - x : x;
      std::size_t row = orientation.flip_y ? height - 1 - y : y;
      if (orientation.transpose) std::swap(column, row);
      std::memcpy(into.row(y) + 4 * x, stored + 4 * (row * size.width + column), 4);
    }
  }
}

}  // namespace flipbook::core
