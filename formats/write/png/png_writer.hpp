// The PNGs of baked frames: 8 bits, not interlaced, no colour chunks, one IDAT.
#pragma once

#include <memory>
#include <span>

#include "importer/pixels/planes.hpp"
#include "importer/pixels/rgb_deflater.hpp"

struct libdeflate_compressor;

namespace flipbook::core::importer {

// No PNG of this size is larger, whatever it shows.
std::uint64_t most_png_bytes(Size size);

// Holds the scratch memory of encoding. One per thread.
class PngWriter {
 public:
  // No colour channel will be off by more than `max_error`. Alpha is always exact. The bytes are
  // the same with any `vectors`.
  explicit PngWriter(int max_error = 0, Vectors vectors = best_vectors());

  // RGB or RGBA with the Up filter, or a palette for a picture of few colours. `picture` is left as
  // the file shows it. The result lasts until the next call.
  std::span<const std::uint8_t> encode(Planes& picture);

 private:
  void round_colours(Planes& picture) const;
  std::span<const std::uint8_t> filter_colours(const Planes& picture, int top, int count);
  std::span<const std::uint8_t> filter_indices(Size size, bool up);
  std::size_t deflate_fast(std::span<const std::uint8_t> rows, std::span<std::uint8_t> out);
  std::size_t deflate_colours(Planes& picture, std::span<std::uint8_t> out);
  std::size_t deflate_indices(Size size, std::span<std::uint8_t> out);

  int max_error_;
  Vectors vectors_;
  AlignedBuffer indices_;
  AlignedBuffer rows_;
  AlignedBuffer zeros_;
  AlignedBuffer matcher_;
  AlignedBuffer file_;
  RgbDeflater rgb_;
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> thorough_;
};

}  // namespace flipbook::core::importer
