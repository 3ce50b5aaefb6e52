#include "formats/write/png/rgb_matcher.hpp"

#include <algorithm>
#include <cstring>

namespace flipbook::core::deflating {
namespace {

constexpr int pair_slot_bits = 14;
constexpr int pixel_slot_bits = 13;
constexpr int position_bits = 20;
static_assert(no_match + RgbMatcher::most_bytes <= 1 << position_bits);

constexpr std::uint32_t too_far = no_match + 1;
constexpr int long_match = 6;  // from here on, a match is measured to see if it goes further

std::uint64_t load_eight(const std::uint8_t* at) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// Finds how many bytes back each pixel was last seen: alone, and followed by the same pixel.
//
// Multiplying by an odd number loses nothing, and the low half of the product depends on the first
// pixel alone. So a slot's number and the rest of the product, which the slot holds above a
// position, tell the pixels exactly. Subtracting what was there then gives the distance if they are
// the same, and else something outside the window.
void look_back(const std::uint8_t* pixels, std::uint64_t position, std::size_t width,
               std::uint64_t* __restrict seen_pairs, std::uint32_t* __restrict seen_pixels,
               std::uint32_t* __restrict to_pair, std::uint32_t* __restrict to_pixel) {
#pragma GCC unroll 4
  for (std::size_t x = 0; x < width; ++x, position += 3) {
    const std::uint64_t hash = load_eight(pixels + 3 * x) * (0x7F4A7C9E3779ULL << 16);
    const std::uint64_t entry = (hash << (position_bits - 16)) + position;
    const std::size_t pair_slot = hash >> (64 - pair_slot_bits);
    const std::size_t pixel_slot = (hash >> (40 - pixel_slot_bits)) % (1 << pixel_slot_bits);
    to_pair[x] =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(entry - seen_pairs[pair_slot], too_far));
    to_pixel[x] = static_cast<std::uint32_t>(entry) - seen_pixels[pixel_slot];
    seen_pairs[pair_slot] = entry;
    seen_pixels[pixel_slot] = static_cast<std::uint32_t>(entry);
  }
  to_pair[width - 1] = too_far;  // no pair may reach past the end of the row
}

// The step that each pixel would start: to its pair, or else to itself.
void make_offers(const std::uint32_t* to_pair, const std::uint32_t* to_pixel, std::uint32_t width,
                 Step* __restrict offers) {
  for (std::uint32_t x = 0; x < width; ++x) {
    const std::uint32_t alone = to_pixel[x];
    offers[x] = make_step(x, std::min((to_pair[x] == too_far ? alone : to_pair[x]) - 1, no_match));
  }
}

// The first, third, fifth and so on of each run of ones.
BitMask every_other(BitMask runs) {
  constexpr BitMask even = 0x5555555555555555;
  const BitMask odd_starts = runs & ~(runs << 1) & ~even;
  const BitMask even_runs = runs & (runs + odd_starts);  // the carry clears the other runs
  return (even_runs & even) | (runs & ~even_runs & ~even);
}

// Where steps start when each takes a pair if it can, and then goes on for as long as the
// overlapping pairs lie as far back.
BitMask greedy_starts(const std::uint32_t* to_pair) {
  const BitMask pairs = ~mask_where([&](std::size_t x) { return to_pair[x] == too_far; });
  const BitMask alike = mask_where([&](std::size_t x) { return to_pair[x] == to_pair[x + 1]; });
  const BitMask later_pixels = (pairs & alike) << 2;
  const BitMask second_pixels = every_other(pairs & ~later_pixels) << 1;
  return ~(second_pixels | later_pixels);
}

std::size_t measure_long_match(const std::uint8_t* here, std::uint32_t gap,
                               std::size_t pixels_left) {
  const std::uint8_t* there = here - gap - 1;
  const std::size_t most = 3 * pixels_left;
  std::size_t same = 3 * long_match;
  for (std::uint64_t difference = 0; difference == 0 && same < most;) {
    difference = load_eight(here + same) ^ load_eight(there + same);
    same += std::countr_zero(difference) / 8;
  }
  return std::min(same, most) / 3;
}

// Each round takes the steps in sight, up to the first long one. Where none is long it leaves the
// last, which may not end in sight.
Step* take_steps(auto processor, const std::uint8_t* pixels, std::size_t width,
                 const std::uint32_t* to_pair, const Step* offers, Step* out) {
  for (std::size_t x = 0; x < width;) {
    const BitMask starts = greedy_starts(to_pair + x);
    BitMask long_starts = starts;
    for (int i = 1; i < long_match; ++i) long_starts &= ~starts >> i;
    const std::size_t last = std::min<std::size_t>(std::bit_width(starts) - 1, width - x);
    const std::size_t stop = long_starts != 0 ? std::countr_zero(long_starts) : last;
    out = processor.keep(offers + x, starts & ((BitMask{1} << stop) - 1), out);
    x += stop;
    if (long_starts == 0) continue;
    const std::uint32_t gap = gap_of(offers[x]);
    const std::size_t end = x + measure_long_match(pixels + 3 * x, gap, width - x);
    for (; x < end; x += longest_match) *out++ = make_step(x, gap);
    x = end;
  }
  *out++ = make_step(width, no_match);
  return out;
}

}  // namespace

void RgbMatcher::match(const std::uint8_t* rows, Size size) {
  const std::size_t width = size.width;
  seen_pairs_.assign(1 << pair_slot_bits, 0);
  seen_pixels_.assign(1 << pixel_slot_bits, 0);
  to_pair_.assign(width + mask_items, too_far);
  to_pixel_.resize(width);
  offers_.resize(width + mask_items);
  steps_.resize(std::max(steps_.size(), (width + 1) * size.height + mask_items));
  row_starts_.assign(size.height + 1, steps_.data());

  run_with(vectors_, [&](auto processor) {
    for (int y = 0; y < size.height; ++y) {
      const std::size_t start = y * (3 * width + 1) + 1;
      // Positions start past the window, so that an empty slot is never in reach.
      look_back(rows + start, no_match + start, width, seen_pairs_.data(), seen_pixels_.data(),
                to_pair_.data(), to_pixel_.data());
      make_offers(to_pair_.data(), to_pixel_.data(), size.width, offers_.data());
      row_starts_[y + 1] = take_steps(processor, rows + start, width, to_pair_.data(),
                                      offers_.data(), row_starts_[y]);
    }
  });
}

}  // namespace flipbook::core::deflating
