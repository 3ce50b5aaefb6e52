// Finds what repeats in the filtered rows of an RGB picture.
//
// A general compressor spends its time on footage mispredicting whether the next byte starts a
// match. Here matches start and end on whole pixels, which loses nothing and leaves a third of the
// places to try, and all but the long ones are chosen without a branch, 64 pixels at a time.
#pragma once

#include <span>
#include <vector>

#include "formats/base/geometry.hpp"
#include "formats/write/png/vectors.hpp"

namespace flipbook::core::deflating {

// A match, or else one bare pixel. It lasts until the next step starts.
using Step = std::uint32_t;

inline constexpr std::uint32_t no_match = 32768;  // the first gap outside deflate's window
inline constexpr int longest_match = 258 / 3;     // in pixels, as are all lengths here

inline Step make_step(std::size_t column, std::uint32_t gap) {
  return static_cast<Step>(column) << 16 | gap;
}

inline std::uint32_t column_of(Step step) {
  return step >> 16;
}

// How many bytes back the match is, less one; or `no_match`.
inline std::uint32_t gap_of(Step step) {
  return step & 0xFFFF;
}

// Holds the scratch memory of matching. One per thread.
class RgbMatcher {
 public:
  static constexpr std::size_t most_bytes = 960 * 1024;  // of `rows`
  static constexpr std::size_t overread = 8;  // bytes after `rows` that must be set, to anything

  explicit RgbMatcher(Vectors vectors) : vectors_(vectors) {}

  // Each row is a filter byte and then its pixels. No match reaches back before the first.
  void match(const std::uint8_t* rows, Size size);

  // The last of them only marks where the row ends.
  std::span<const Step> steps(int y) const { return {row_starts_[y], row_starts_[y + 1]}; }

 private:
  Vectors vectors_;
  std::vector<std::uint64_t> seen_pairs_;
  std::vector<std::uint32_t> seen_pixels_;

  // For each pixel of one row.
  std::vector<std::uint32_t> to_pair_;
  std::vector<std::uint32_t> to_pixel_;
  std::vector<Step> offers_;

  std::vector<Step> steps_;
  std::vector<Step*> row_starts_;
};

}  // namespace flipbook::core::deflating
