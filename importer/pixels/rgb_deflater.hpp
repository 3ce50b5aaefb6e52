// Deflate for the filtered rows of an RGB picture.
//
// A general compressor spends its time on footage mispredicting whether the next byte starts a
// match. Here matches start and end on whole pixels, which loses nothing and leaves a third of the
// places to try, and all but the long ones are found and written without a branch.
#pragma once

#include <span>

#include "importer/pixels/planes.hpp"

namespace flipbook::core::importer {

// Holds the scratch memory of compressing. One per thread.
class RgbDeflater {
 public:
  RgbDeflater();
  ~RgbDeflater();

  static constexpr std::size_t overread = 8;  // bytes after `rows` that must be set, to anything

  // Each row is a filter byte and then its pixels. Writes a zlib stream and returns its length, or
  // 0 when `out` might be too small for it.
  std::size_t compress(const std::uint8_t* rows, Size size, std::span<std::uint8_t> out);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace flipbook::core::importer
