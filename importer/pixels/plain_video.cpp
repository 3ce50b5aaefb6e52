#include "importer/pixels/plain_video.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/write/png/vectors.hpp"

namespace flipbook::core::importer {

#ifdef FLIPBOOK_AVX2

// Each operation below is one of zimg's, in its order, so that each value is rounded alike.
namespace {

constexpr std::size_t pixels_a_turn = 32;
static_assert(row_alignment % pixels_a_turn == 0);  // so the last turn stays inside a row's padding

// With other instructions, zimg may round a few samples in a million the other way.
bool zimg_rounds_alike() {
  unsigned major = 0, minor = 0, micro = 0;
  zimg_get_version_info(&major, &minor, &micro);
  return major == 3 && minor == 0 && best_vectors() == Vectors::avx2 && !has_avx512();
}

bool is_plain(const ZimgPicture& in, const zimg_image_format& to) {
  const zimg_image_format& from = in.format;
  const Size size{static_cast<int>(to.width), static_cast<int>(to.height)};
  const auto matrix = from.matrix_coefficients;
  return from.color_family == ZIMG_COLOR_YUV && from.pixel_type == ZIMG_PIXEL_BYTE &&
         from.subsample_w == 1 && from.subsample_h == 1 &&
         from.chroma_location == ZIMG_CHROMA_LEFT && from.pixel_range == ZIMG_RANGE_LIMITED &&
         (matrix == ZIMG_MATRIX_BT709 || matrix == ZIMG_MATRIX_BT470_BG ||
          matrix == ZIMG_MATRIX_ST170_M) &&
         from.transfer_characteristics == to.transfer_characteristics &&
         from.color_primaries == to.color_primaries && from.width == to.width &&
         from.height == to.height && in.size() == size && to.pixel_type == ZIMG_PIXEL_BYTE;
}

// How much of each chroma channel goes into each colour.
struct ChromaShares {
  ChromaShares(double red, double blue)  // as they count in luma
      : v_in_red(static_cast<float>(2 * (1 - red))),
        u_in_green(static_cast<float>(-2 * blue * (1 - blue) / (1 - red - blue))),
        v_in_green(static_cast<float>(-2 * red * (1 - red) / (1 - red - blue))),
        u_in_blue(static_cast<float>(2 * (1 - blue))) {}

  float v_in_red, u_in_green, v_in_green, u_in_blue;
};

struct ChromaRow {
  float* u;
  float* v;
};

const std::uint8_t* input_row(const ZimgPicture& in, int plane, int y) {
  const auto& [data, stride, mask] = in.planes.plane[plane];
  return static_cast<const std::uint8_t*>(data) + stride * y;
}

// Eight samples, from 0 to 1 for luma and around 0 for chroma.
[[FLIPBOOK_AVX2]] __m256 load_levels(const std::uint8_t* in, double zero, double range) {
  return _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(in))),
                         _mm256_set1_ps(static_cast<float>(1 / range)),
                         _mm256_set1_ps(static_cast<float>(-zero / range)));
}

// Even pixels lie on a sample, and odd ones halfway to the next.
[[FLIPBOOK_AVX2]] void widen_chroma(const std::uint8_t* in, std::size_t width, float* out) {
  const __m256i rotation = _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0);
  __m256 ahead = load_levels(in, 128, 224);
  for (std::size_t x = 0; x < width; x += 16) {
    const __m256 even = ahead;
    if (x + 16 < width) ahead = load_levels(in + x / 2 + 8, 128, 224);
    const __m256 next = _mm256_permutevar8x32_ps(_mm256_blend_ps(even, ahead, 1), rotation);
    const __m256 odd = (even + next) / 2;
    const __m256 low = _mm256_unpacklo_ps(even, odd);
    const __m256 high = _mm256_unpackhi_ps(even, odd);
    _mm256_storeu_ps(out + x, _mm256_permute2f128_ps(low, high, 0x20));
    _mm256_storeu_ps(out + x + 8, _mm256_permute2f128_ps(low, high, 0x31));
  }
  out[width - 1] = out[width - 2];
}

// Rounded by itself: a compiler would fuse a plain product with the sum that it goes into.
[[FLIPBOOK_AVX2]] __m256 times(__m256 values, float factor) {
  return _mm256_fmadd_ps(values, _mm256_set1_ps(factor), _mm256_setzero_ps());
}

[[FLIPBOOK_AVX2]] __m256 blend(const float* above, const float* below, float share_below) {
  return _mm256_fmadd_ps(_mm256_loadu_ps(above), _mm256_set1_ps(1 - share_below),
                         times(_mm256_loadu_ps(below), share_below));
}

// Clamps them to bytes.
[[FLIPBOOK_AVX2]] void store_turn(const __m256i (&values)[4], std::uint8_t* out) {
  const __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32(values[0], values[1]),
                                            _mm256_packs_epi32(values[2], values[3]));
  _mm256_storeu_si256(
      reinterpret_cast<__m256i*>(out),
      _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

[[FLIPBOOK_AVX2]] void convert_row(const std::uint8_t* luma, ChromaRow above, ChromaRow below,
                                   float share_below, ChromaShares shares, std::size_t width,
                                   std::array<std::uint8_t*, 3> out) {
  for (std::size_t first = 0; first < width; first += pixels_a_turn) {
    __m256i red[4], green[4], blue[4];
    for (std::size_t i = 0, x = first; i < 4; ++i, x += 8) {
      const __m256 y = load_levels(luma + x, 16, 219);
      const __m256 u = blend(above.u + x, below.u + x, share_below);
      const __m256 v = blend(above.v + x, below.v + x, share_below);
      red[i] = _mm256_cvtps_epi32((y + times(v, shares.v_in_red)) * 255);
      green[i] =
          _mm256_cvtps_epi32((y + times(u, shares.u_in_green) + times(v, shares.v_in_green)) * 255);
      blue[i] = _mm256_cvtps_epi32((y + times(u, shares.u_in_blue)) * 255);
    }
    store_turn(red, out[0] + first);
    store_turn(green, out[1] + first);
    store_turn(blue, out[2] + first);
  }
}

}  // namespace

bool PlainVideoConverter::convert(const ZimgPicture& in, const zimg_image_format& to, Planes& rgb) {
  if (!zimg_rounds_alike() || !is_plain(in, to)) return false;
  const std::size_t width = in.size().width;
  const int height = in.size().height;
  rgb.reset(in.size(), false);
  const ChromaShares shares = in.format.matrix_coefficients == ZIMG_MATRIX_BT709
                                  ? ChromaShares(0.2126, 0.0722)
                                  : ChromaShares(0.299, 0.114);
  const std::size_t stride = rgb.stride();
  auto* const chroma = reinterpret_cast<float*>(chroma_.reserve(4 * stride * sizeof(float)));
  std::fill_n(chroma, 4 * stride, 0.0F);
  ChromaRow above{chroma, chroma + stride};
  ChromaRow below{chroma + 2 * stride, chroma + 3 * stride};
  const auto convert_line = [&](int y, float share_below) {
    convert_row(input_row(in, 0, y), above, below, share_below, shares, width,
                {rgb.row(0, y), rgb.row(1, y), rgb.row(2, y)});
  };
  // Two rows of pixels lie between each row of chroma and the next.
  for (int y = 0; y < height; y += 2) {
    std::swap(above, below);
    widen_chroma(input_row(in, 1, y / 2), width, below.u);
    widen_chroma(input_row(in, 2, y / 2), width, below.v);
    if (y > 0) convert_line(y - 1, 0.25F);
    convert_line(y, y > 0 ? 0.75F : 1);
  }
  convert_line(height - 1, 1);
  return true;
}

#else

bool PlainVideoConverter::convert(const ZimgPicture& /*in*/, const zimg_image_format& /*to*/,
                                  Planes& /*rgb*/) {
  return false;
}

#endif

}  // namespace flipbook::core::importer
