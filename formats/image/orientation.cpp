// Cameras store a photo as the sensor saw it, and note in Exif which way is up.
#include "formats/image/bytes.hpp"
#include "formats/image/raster.hpp"

namespace flipbook::core {

Orientation Orientation::of_exif_code(int code) {
  return {.transpose = code >= 5 && code <= 8,
          .flip_x = code == 2 || code == 3 || code == 6 || code == 7,
          .flip_y = code == 3 || code == 4 || code == 7 || code == 8};
}

Orientation Orientation::of_exif(ByteView exif) {
  const ByteView tiff = as_letters(exif).starts_with("Exif") ? part_of(exif, 6) : exif;
  const auto number = [&](std::uint64_t at, std::size_t bytes) {
    std::uint64_t value = 0;
    if (at + bytes > tiff.size()) return value;
    for (std::size_t i = 0; i < bytes; ++i) {
      value = value << 8 | tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr std::uint64_t orientation_tag = 0x0112, long_type = 4;
  const std::uint64_t table = number(4, 4);
  for (std::uint64_t i = 0; i < number(table, 2); ++i) {
    const std::uint64_t entry = table + 2 + 12 * i;
    if (number(entry, 2) != orientation_tag) continue;
    const std::size_t bytes = number(entry + 2, 2) == long_type ? 4 : 2;
    return of_exif_code(static_cast<int>(number(entry + 8, bytes)));
  }
  return {};
}

}  // namespace flipbook::core
