// Every PNG that the tools write: 8 bits, not interlaced, no colour chunks, one IDAT.
#pragma once

#include <memory>
#include <span>

#include "formats/write/png/planes.hpp"
#include "formats/write/png/rgb_deflater.hpp"

struct libdeflate_compressor;

namespace flipbook::core {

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

  // Exact, and RGBA whatever it shows, so that other programs find one format in a run of frames.
  std::span<const std::uint8_t> encode_rgba(const Image& image);

 private:
  void round_colours(Planes& picture) const;
  std::span<const std::uint8_t> filter_colours(const Planes& picture, int top, int count);
  std::span<const std::uint8_t> filter_bytes(const std::uint8_t* row, Size size, bool up);
  std::size_t deflate_fast(std::span<const std::uint8_t> rows, std::span<std::uint8_t> out);
  std::size_t deflate_thoroughly(std::span<const std::uint8_t> rows, int level,
                                 std::span<std::uint8_t> out);
  std::size_t deflate_colours(Planes& picture, std::span<std::uint8_t> out);
  std::size_t deflate_indices(Size size, std::span<std::uint8_t> out);

  int max_error_;
  Vectors vectors_;
  AlignedBuffer indices_;
  AlignedBuffer rows_;
  AlignedBuffer zeros_;
  AlignedBuffer matcher_;
  AlignedBuffer file_;
  deflating::RgbDeflater rgb_;
  int thorough_level_ = 0;
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> thorough_;
};

}  // namespace flipbook::core
