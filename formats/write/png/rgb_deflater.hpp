// Deflate for the filtered rows of an RGB picture, a band at a time so that they stay in the cache.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "formats/write/png/rgb_matcher.hpp"

namespace flipbook::core::deflating {

class StepWriter;

// Holds the scratch memory of compressing. One per thread.
class RgbDeflater {
 public:
  // Gives `count` rows from `top` on, as `RgbMatcher` takes them.
  using Band = std::function<const std::uint8_t*(int top, int count)>;

  explicit RgbDeflater(Vectors vectors);
  ~RgbDeflater();

  // Writes a zlib stream and returns its length, or 0 when `out` might be too small for it.
  std::size_t compress(Size size, const Band& band, std::span<std::uint8_t> out);

 private:
  Vectors vectors_;
  RgbMatcher matcher_;
  std::unique_ptr<StepWriter> writer_;
};

}  // namespace flipbook::core::deflating
