#include <algorithm>
#include <bit>

#include "formats/image/bmp_header.hpp"
#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

// Paints pixel `index` of those packed at `from`, for 24 bits or fewer with no masks.
void paint_bmp_pixel(const BmpHeader& header, const std::uint8_t* from, int index,
                     std::uint8_t* rgb) {
  const int bits = header.bits;
  const std::uint8_t* bgr = from + index * bits / 8;
  if (bits <= 8) {
    const unsigned entry = (*bgr >> (8 - bits - index * bits % 8)) & ((1U << bits) - 1);
    const ByteView colour = part_of(header.palette, entry * header.palette_stride, 3);
    static constexpr std::array<std::uint8_t, 3> black{};  // what Windows shows past the palette
    bgr = colour.size() == 3 ? colour.data() : black.data();
  }
  std::reverse_copy(bgr, bgr + 3, rgb);
}

// Calls paint(x, y, from, index) for each pixel that the runs set. False when they are cut short.
template <class Paint>
bool follow_bmp_runs(const BmpHeader& header, const Paint& paint) {
  const auto [width, height] = header.size;
  const int bits = header.bits;
  ByteView rest = header.pixels;
  int x = 0;
  for (int y = 0; y < height;) {
    if (rest.size() < 2) return y == height - 1 && x == width;
    const bool repeats = rest[0] > 0;
    const int count = repeats ? rest[0] : rest[1];
    constexpr int end_of_row = 0, end_of_picture = 1, jump = 2;
    if (repeats || count > jump) {
      const std::size_t start = repeats ? 1 : 2;
      const std::size_t bytes = ((repeats ? 1 : count) * bits + 7) / 8;
      if (rest.size() < start + bytes) return false;
      // A run of 4-bit pixels takes turns between two.
      const int period = !repeats ? count : bits == 4 ? 2 : 1;
      for (int i = 0; i < count && x < width; ++i) paint(x++, y, &rest[start], i % period);
      rest = part_of(rest, start + bytes + (repeats ? 0 : bytes % 2));
    } else if (count == end_of_row) {
      x = 0;
      ++y;
      rest = rest.subspan(2);
    } else if (count == end_of_picture) {
      break;
    } else {
      if (rest.size() < 4) return false;
      x = std::min(x + rest[2], width);
      y += rest[3];
      rest = rest.subspan(4);
    }
  }
  return true;
}

bool decode_bmp_runs(const BmpHeader& header, Raster& into) {
  if (!follow_bmp_runs(header, [](auto...) {})) return false;
  into.allocate();
  // What the runs skip has the palette's first colour, as in a bitmap that starts zeroed.
  const std::array<std::uint8_t, 3> zeros{};
  for (std::size_t i = 0; i < into.samples.size(); i += 3) {
    paint_bmp_pixel(header, zeros.data(), 0, &into.samples[i]);
  }
  return follow_bmp_runs(header, [&](int x, int y, const std::uint8_t* from, int index) {
    paint_bmp_pixel(header, from, index, into.row(y) + 3 * x);
  });
}

template <class Sample>
void unmask_bmp_row(const BmpHeader& header, const std::uint8_t* from, int channels,
                    std::uint8_t* row) {
  const std::size_t pixel_bytes = header.bits / 8, width = header.size.width;
  for (int c = 0; c < channels; ++c) {
    const std::uint32_t mask = header.masks[c];
    const int shift = std::countr_zero(mask) % 32;
    const std::uint32_t full = mask >> shift;
    if (sizeof(Sample) == 1 && full == 0xff && shift % 8 == 0) {
      const std::uint8_t* bytes = from + shift / 8;
      for (std::size_t x = 0; x < width; ++x) row[x * channels + c] = bytes[x * pixel_bytes];
      continue;
    }
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint32_t value =
          (little_endian(from + x * pixel_bytes, pixel_bytes) & mask) >> shift;
      store_sample<Sample>(row, x * channels + c,
                           full ? rescale(value, full, full_sample<Sample>) : 0);
    }
  }
}

bool decode_bmp_rows(const BmpHeader& header, Raster& into) {
  const auto [width, height] = header.size;
  const std::size_t row_bytes = (width * header.bits + 7) / 8, stride = (row_bytes + 3) / 4 * 4;
  if (header.pixels.size() < stride * (height - 1) + row_bytes) return false;
  const auto is_deep = [](std::uint32_t mask) { return std::popcount(mask) > 8; };
  if (header.masks[3]) into.alpha = AlphaKind::straight;
  if (std::ranges::any_of(header.masks, is_deep)) into.sample_bytes = 2;
  into.allocate();
  const auto unmask =
      into.sample_bytes == 1 ? unmask_bmp_row<std::uint8_t> : unmask_bmp_row<std::uint16_t>;
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* from = &header.pixels[stride * y];
    if (header.bits > 8) {
      unmask(header, from, into.channels(), into.row(y));
    } else {
      for (int x = 0; x < width; ++x) paint_bmp_pixel(header, from, x, into.row(y) + 3 * x);
    }
  }
  // The spare byte of a 32-bit pixel is alpha to the programs that write anything but 0 there.
  if (header.masks[3] && !header.declares_alpha && alpha_is_all_zero(into.samples)) {
    make_opaque(into.samples);
  }
  return true;
}

}  // namespace

Result<Size> bmp_size(ByteView file) {
  const Result<BmpHeader> header = read_bmp_header(file);
  if (!header) return header.error();
  return header->size;
}

Status decode_bmp(ByteView file, Raster& into) {
  const Result<BmpHeader> header = read_bmp_header(file);
  if (!header) return header.error();
  into.size = header->size;
  into.orientation.flip_y = !header->top_down;
  if (!(header->run_length ? decode_bmp_runs : decode_bmp_rows)(*header, into)) {
    return damaged_bmp("the file is cut short");
  }
  read_bmp_colour_space(file, into);
  return {};
}

}  // namespace flipbook::core
