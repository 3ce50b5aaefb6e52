// Hot loops that are written once, and compiled both for any processor and for AVX2.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "formats/base/processor.hpp"

#ifdef FLIPBOOK_AVX2
#include <immintrin.h>
#endif

namespace flipbook::core {

enum class Vectors { portable, avx2 };

inline Vectors best_vectors() {
#ifdef FLIPBOOK_AVX2
  if (has_avx2()) return Vectors::avx2;
#endif
  return Vectors::portable;
}

using BitMask = std::uint64_t;  // a bit for each of some items, with the first in the lowest
inline constexpr int mask_items = 64;

// Asks about items 0 to 63, in a way that a compiler turns into vector code.
template <class Condition>
BitMask mask_where(Condition holds) {
  static constexpr auto bits = [] {
    std::array<std::uint32_t, 32> ones{};
    for (unsigned i = 0; i < ones.size(); ++i) ones[i] = 1U << i;
    return ones;
  }();
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  for (std::size_t i = 0; i < 32; ++i) {
    low |= bits[i] & -std::uint32_t{holds(i)};
    high |= bits[i] & -std::uint32_t{holds(i + 32)};
  }
  return low | BitMask{high} << 32;
}

// What no compiler turns into vector code is spelled out for each kind of processor.
struct Portable {
  // Copies the items that are in `mask`, and returns their end. It may read all `mask_items`, and
  // write as many.
  static std::uint32_t* keep(const std::uint32_t* items, BitMask mask, std::uint32_t* out) {
    for (; mask != 0; mask &= mask - 1) *out++ = items[std::countr_zero(mask)];
    return out;
  }
};

#ifdef FLIPBOOK_AVX2

struct Avx2 {
  [[FLIPBOOK_AVX2]] static std::uint32_t* keep(const std::uint32_t* items, BitMask mask,
                                               std::uint32_t* out) {
    static constexpr auto places_of_ones = [] {
      std::array<std::array<std::uint8_t, 8>, 256> places{};
      for (unsigned byte = 0; byte < places.size(); ++byte) {
        for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1) {
          places[byte][i++] = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
      }
      return places;
    }();
    for (int i = 0; i < mask_items; i += 8) {
      const auto wanted = static_cast<std::uint8_t>(mask >> i);
      const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(&places_of_ones[wanted]));
      const __m256i eight = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(items + i));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out),
                          _mm256_permutevar8x32_epi32(eight, order));
      out += std::popcount(wanted);
    }
    return out;
  }
};

template <class Work>
[[FLIPBOOK_AVX2, FLIPBOOK_INLINE_ALL]] void run_with_avx2(const Work& work) {
  work(Avx2{});
}

#endif

// Calls `work` with one of those structs. It is compiled for that processor, and so is all that it
// calls in the same file.
template <class Work>
void run_with([[maybe_unused]] Vectors vectors, const Work& work) {
#ifdef FLIPBOOK_AVX2
  if (vectors == Vectors::avx2) return run_with_avx2(work);
#endif
  work(Portable{});
}

}  // namespace flipbook::core
