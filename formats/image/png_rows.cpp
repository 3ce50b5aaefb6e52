#include "formats/image/png_rows.hpp"

#include <cstdlib>
#include <cstring>

#include "formats/base/processor.hpp"

#ifdef FLIPBOOK_SSSE3
#include <tmmintrin.h>
#endif

namespace flipbook::core {
namespace {

int paeth(int left, int up, int corner) {
  const int to_left = std::abs(up - corner);
  const int to_up = std::abs(left - corner);
  const int to_corner = std::abs(left + up - 2 * corner);
  const int nearer = to_up <= to_corner ? up : corner;
  const int its_distance = to_up <= to_corner ? to_up : to_corner;
  return to_left <= its_distance ? left : nearer;
}

// The pixel to the left stays in registers: each depends on the last.
template <int Channels, class Predict>
void unfilter_serially(const std::uint8_t* __restrict above, std::uint8_t* __restrict row,
                       std::size_t width, Predict predict) {
  std::array<int, Channels> left{};
  std::array<int, Channels> corner{};
  for (std::size_t x = 0; x < width; ++x, row += Channels, above += Channels) {
    for (int c = 0; c < Channels; ++c) {
      left[c] = (row[c] + predict(left[c], above[c], corner[c])) & 0xff;
      corner[c] = above[c];
      row[c] = static_cast<std::uint8_t>(left[c]);
    }
  }
}

template <int Channels>
bool unfilter(PngFilter filter, const std::uint8_t* __restrict above, std::uint8_t* __restrict row,
              std::size_t width) {
  switch (filter) {
    case PngFilter::none:
      return true;
    case PngFilter::up:
      for (std::size_t i = 0; i < width * Channels; ++i) row[i] += above[i];
      return true;
    case PngFilter::sub:
      unfilter_serially<Channels>(above, row, width, [](int left, int, int) { return left; });
      return true;
    case PngFilter::average:
      unfilter_serially<Channels>(above, row, width,
                                  [](int left, int up, int) { return (left + up) / 2; });
      return true;
    case PngFilter::paeth:
      unfilter_serially<Channels>(
          above, row, width, [](int left, int up, int corner) { return paeth(left, up, corner); });
      return true;
  }
  return false;
}

#ifdef FLIPBOOK_SSSE3
// Returns how many pixels it did. It leaves the last few, since each load reads 4 bytes too many.
[[FLIPBOOK_SSSE3]] std::size_t expand_rgb_ssse3(const std::uint8_t* rgb, std::uint8_t* rgba,
                                                std::size_t width) {
  const __m128i spread = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
  const __m128i alpha = _mm_slli_epi32(_mm_set1_epi32(0xff), 24);
  std::size_t x = 0;
  for (; x + 6 <= width; x += 4) {
    const __m128i four = _mm_loadu_si128(reinterpret_cast<const __m128i*>(rgb + 3 * x));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(rgba + 4 * x),
                     _mm_or_si128(_mm_shuffle_epi8(four, spread), alpha));
  }
  return x;
}
#endif

}  // namespace

bool unfilter_row(PngFilter filter, int channels, const std::uint8_t* above, std::uint8_t* row,
                  std::size_t width) {
  if (channels == 3) return unfilter<3>(filter, above, row, width);
  if (channels == 4) return unfilter<4>(filter, above, row, width);
  return unfilter<1>(filter, above, row, width);
}

void expand_rgb_row(const std::uint8_t* rgb, std::uint8_t* rgba, std::size_t width) {
  std::size_t x = 0;
#ifdef FLIPBOOK_SSSE3
  if (has_ssse3()) x = expand_rgb_ssse3(rgb, rgba, width);
#endif
  // Four bytes are one move, where three are two.
  for (; x + 1 < width; ++x) {
    std::memcpy(rgba + 4 * x, rgb + 3 * x, 4);
    rgba[4 * x + 3] = 0xff;
  }
  if (x < width) {
    std::memcpy(rgba + 4 * x, rgb + 3 * x, 3);
    rgba[4 * x + 3] = 0xff;
  }
}

void expand_palette_row(const std::uint8_t* indices, const PngPalette& palette, std::uint8_t* rgba,
                        std::size_t width) {
  for (std::size_t x = 0; x < width; ++x) std::memcpy(rgba + 4 * x, palette[indices[x]].data(), 4);
}

bool all_opaque(const std::uint8_t* rgba, std::size_t pixels) {
  std::uint32_t common = ~0U;
  for (std::size_t i = 0; i < pixels; ++i) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, rgba + 4 * i, 4);
    common &= pixel;
  }
  std::array<std::uint8_t, 4> channels{};
  std::memcpy(channels.data(), &common, 4);
  return channels[3] == 0xff;
}

}  // namespace flipbook::core
