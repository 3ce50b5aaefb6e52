// The vector loops that libjpeg-turbo lacks in WebAssembly. They give its pixels, bit for bit.
//
// They are written for SSE2 so that lint can read them with no Emscripten, which makes one
// WebAssembly instruction of each intrinsic here. build_jpeg in recipes.sh joins them to the
// library.
#include <emmintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define JPEG_INTERNALS
#include <jpeglib.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE __m128i load(const void* from) {
  return _mm_loadu_si128((const __m128i*)from);
}

// Eight bytes, as 16 bits each.
ALWAYS_INLINE __m128i load_widened(const JSAMPLE* from) {
  return _mm_unpacklo_epi8(_mm_loadu_si64(from), _mm_setzero_si128());
}

// Eight lanes of 32 bits: sums, or pairs of 16 bits that are to be weighed.
typedef struct {
  __m128i low, high;
} Wide;

ALWAYS_INLINE Wide pair(__m128i a, __m128i b) {
  return (Wide){_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)};
}

ALWAYS_INLINE Wide weigh(Wide pairs, short a, short b) {
  const __m128i weights = _mm_setr_epi16(a, b, a, b, a, b, a, b);
  return (Wide){_mm_madd_epi16(pairs.low, weights), _mm_madd_epi16(pairs.high, weights)};
}

ALWAYS_INLINE Wide all(int value) {
  return (Wide){_mm_set1_epi32(value), _mm_set1_epi32(value)};
}

ALWAYS_INLINE Wide add(Wide a, Wide b) {
  return (Wide){_mm_add_epi32(a.low, b.low), _mm_add_epi32(a.high, b.high)};
}

ALWAYS_INLINE Wide subtract(Wide a, Wide b) {
  return (Wide){_mm_sub_epi32(a.low, b.low), _mm_sub_epi32(a.high, b.high)};
}

ALWAYS_INLINE __m128i narrow(Wide sums, int fraction_bits) {
  return _mm_packs_epi32(_mm_srai_epi32(sums.low, fraction_bits),
                         _mm_srai_epi32(sums.high, fraction_bits));
}

// ---- The inverse DCT
// -----------------------------------------------------------------------------

// Down each column. The weights are those of the library's "islow" transform with its butterflies
// multiplied out, in 13 bits of fraction.
ALWAYS_INLINE void transform(__m128i rows[8], int offset, int fraction_bits) {
  const Wide r04 = pair(rows[0], rows[4]), r26 = pair(rows[2], rows[6]);
  const Wide r13 = pair(rows[1], rows[3]), r57 = pair(rows[5], rows[7]);
  const Wide bias = all((2 * offset + 1) << (fraction_bits - 1));
  const Wide sum = add(weigh(r04, 8192, 8192), bias), gap = add(weigh(r04, 8192, -8192), bias);
  const Wide outer = weigh(r26, 10703, 4433), inner = weigh(r26, 4433, -10704);
  const Wide even[4] = {add(sum, outer), add(gap, inner), subtract(gap, inner),
                        subtract(sum, outer)};
  const Wide odd[4] = {add(weigh(r13, 11363, 9633), weigh(r57, 6437, 2260)),
                       add(weigh(r13, 9633, -2259), weigh(r57, -11362, -6436)),
                       add(weigh(r13, 6437, -11362), weigh(r57, 2261, 9633)),
                       add(weigh(r13, 2260, -6436), weigh(r57, 9633, -11363))};
  for (int i = 0; i < 4; ++i) {
    rows[i] = narrow(add(even[i], odd[i]), fraction_bits);
    rows[7 - i] = narrow(subtract(even[i], odd[i]), fraction_bits);
  }
}

// Three perfect shuffles.
ALWAYS_INLINE void transpose(__m128i rows[8]) {
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    Wide mixed[4];
    for (int i = 0; i < 4; ++i) mixed[i] = pair(rows[i], rows[i + 4]);
    for (int i = 0; i < 4; ++i) {
      rows[2 * i] = mixed[i].low;
      rows[2 * i + 1] = mixed[i].high;
    }
  }
}

void jsimd_idct_islow(j_decompress_ptr jpeg, jpeg_component_info* component, JCOEFPTR block,
                      JSAMPARRAY out, JDIMENSION column) {
  (void)jpeg;
  const int16_t* steps = component->dct_table;
  __m128i rows[8];
  for (int y = 0; y < 8; ++y) rows[y] = _mm_mullo_epi16(load(block + 8 * y), load(steps + 8 * y));
  transform(rows, 0, 11);
  transpose(rows);
  transform(rows, CENTERJSAMPLE, 18);
  transpose(rows);
  for (int y = 0; y < 8; ++y) _mm_storeu_si64(out[y] + column, _mm_packus_epi16(rows[y], rows[y]));
}

// ---- Colour
// -------------------------------------------------------------------------------------- The
// library pads the rows that it passes in to 32 bytes, but not those that it has filled.

// What eight pixels' chroma adds to their luma.
typedef struct {
  __m128i red, green, blue;
} Tint;

// JFIF's factors in 16 bits of fraction, less whole numbers so that they fit.
ALWAYS_INLINE Tint tint_of(const JSAMPLE* cb_samples, const JSAMPLE* cr_samples) {
  const __m128i cb = _mm_sub_epi16(load_widened(cb_samples), _mm_set1_epi16(CENTERJSAMPLE));
  const __m128i cr = _mm_sub_epi16(load_widened(cr_samples), _mm_set1_epi16(CENTERJSAMPLE));
  const Wide both = pair(cb, cr), half = all(1 << 15);
  return (Tint){
      _mm_add_epi16(narrow(add(weigh(both, 0, 26345), half), 16), cr),
      _mm_sub_epi16(narrow(add(weigh(both, -22554, 18734), half), 16), cr),
      _mm_add_epi16(narrow(add(weigh(both, -14942, 0), half), 16), _mm_add_epi16(cb, cb))};
}

// The last pixels of a row, or those of any order but RGBA.
static void scatter(j_decompress_ptr jpeg, const JSAMPLE* rgba, JSAMPROW row, JDIMENSION x) {
  const J_COLOR_SPACE order = jpeg->out_color_space;
  if (order == JCS_RGB && x + 16 < jpeg->output_width) {
    for (int i = 0; i < 16; ++i) memcpy(row + 3 * (x + i), rgba + 4 * i, 4);  // they overlap
    return;
  }
  const int red = rgb_red[order], green = rgb_green[order], blue = rgb_blue[order];
  const int size = rgb_pixelsize[order], alpha = size == 4 ? 6 - red - green - blue : red;
  const JDIMENSION end = jpeg->output_width < x + 16 ? jpeg->output_width : x + 16;
  for (JSAMPROW to = row + size * x; x < end; ++x, to += size, rgba += 4) {
    to[alpha] = rgba[3];
    to[red] = rgba[0];
    to[green] = rgba[1];
    to[blue] = rgba[2];
  }
}

// Sixteen pixels, from column `x` on.
ALWAYS_INLINE void paint(j_decompress_ptr jpeg, const JSAMPLE* luma, Tint left, Tint right,
                         JSAMPROW row, JDIMENSION x) {
  const __m128i a = load_widened(luma + x), b = load_widened(luma + x + 8);
  const __m128i red = _mm_packus_epi16(_mm_add_epi16(a, left.red), _mm_add_epi16(b, right.red));
  const __m128i green =
      _mm_packus_epi16(_mm_add_epi16(a, left.green), _mm_add_epi16(b, right.green));
  const __m128i blue = _mm_packus_epi16(_mm_add_epi16(a, left.blue), _mm_add_epi16(b, right.blue));
  const __m128i alpha = _mm_set1_epi8(-1);
  const Wide first = pair(_mm_unpacklo_epi8(red, green), _mm_unpacklo_epi8(blue, alpha));
  const Wide second = pair(_mm_unpackhi_epi8(red, green), _mm_unpackhi_epi8(blue, alpha));

  JSAMPLE spare[64];
  const int fits = jpeg->out_color_space == JCS_EXT_RGBA && x + 16 <= jpeg->output_width;
  __m128i* to = (__m128i*)(fits ? row + 4 * x : spare);
  _mm_storeu_si128(to, first.low);
  _mm_storeu_si128(to + 1, first.high);
  _mm_storeu_si128(to + 2, second.low);
  _mm_storeu_si128(to + 3, second.high);
  if (!fits) scatter(jpeg, spare, row, x);
}

void jsimd_ycc_rgb_convert(j_decompress_ptr jpeg, JSAMPIMAGE planes, JDIMENSION y, JSAMPARRAY out,
                           int rows) {
  for (int i = 0; i < rows; ++i, ++y) {
    const JSAMPLE *luma = planes[0][y], *cb = planes[1][y], *cr = planes[2][y];
    for (JDIMENSION x = 0; x < jpeg->output_width; x += 16)
      paint(jpeg, luma, tint_of(cb + x, cr + x), tint_of(cb + x + 8, cr + x + 8), out[i], x);
  }
}

// Two rows, with each chroma sample repeated over its four pixels.
void jsimd_h2v2_merged_upsample(j_decompress_ptr jpeg, JSAMPIMAGE planes, JDIMENSION y,
                                JSAMPARRAY out) {
  const JSAMPLE *upper = planes[0][2 * y], *lower = planes[0][2 * y + 1];
  const JSAMPLE *cb = planes[1][y], *cr = planes[2][y];
  for (JDIMENSION x = 0; x < jpeg->output_width; x += 16) {
    const Tint tint = tint_of(cb + x / 2, cr + x / 2);
    const Wide red = pair(tint.red, tint.red), green = pair(tint.green, tint.green);
    const Wide blue = pair(tint.blue, tint.blue);
    const Tint left = {red.low, green.low, blue.low}, right = {red.high, green.high, blue.high};
    paint(jpeg, upper, left, right, out[0], x);
    paint(jpeg, lower, left, right, out[1], x);
  }
}

ALWAYS_INLINE __m128i three_to_one(__m128i near, __m128i far) {
  return _mm_add_epi16(_mm_add_epi16(near, near), _mm_add_epi16(near, far));
}

// Doubles a plane smoothly, as a still's chroma is: three parts of the nearest sample to one of the
// next, both ways. A row's end stands in for what is beyond it.
void jsimd_h2v2_fancy_upsample(j_decompress_ptr jpeg, jpeg_component_info* component, JSAMPARRAY in,
                               JSAMPARRAY* out) {
  const JDIMENSION width = component->downsampled_width;
  for (int y = 0; y < jpeg->max_v_samp_factor; ++y) {
    const JSAMPLE *near = in[y / 2], *far = in[y / 2 + (y % 2 == 0 ? -1 : 1)];
    JSAMPROW row = (*out)[y];
    for (JDIMENSION x = 0; x < width;) {
      if (x > 0 && x + 8 < width) {
        __m128i sums[3];
        for (int i = 0; i < 3; ++i)
          sums[i] = three_to_one(load_widened(near + x + i - 1), load_widened(far + x + i - 1));
        const __m128i left = _mm_add_epi16(three_to_one(sums[1], sums[0]), _mm_set1_epi16(8));
        const __m128i right = _mm_add_epi16(three_to_one(sums[1], sums[2]), _mm_set1_epi16(7));
        const Wide both = pair(_mm_srli_epi16(left, 4), _mm_srli_epi16(right, 4));
        _mm_storeu_si128((__m128i*)(row + 2 * x), _mm_packus_epi16(both.low, both.high));
        x += 8;
      } else {
        const JDIMENSION before = x > 0 ? x - 1 : x, after = x + 1 < width ? x + 1 : x;
        const int own = 3 * (3 * near[x] + far[x]);
        row[2 * x] = (JSAMPLE)((own + 3 * near[before] + far[before] + 8) >> 4);
        row[2 * x + 1] = (JSAMPLE)((own + 3 * near[after] + far[after] + 7) >> 4);
        ++x;
      }
    }
  }
}
