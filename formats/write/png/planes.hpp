// A picture on its way to be baked: one plane a channel, which is what both zimg and vector code
// want.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "formats/base/geometry.hpp"
#include "formats/base/processor.hpp"
#include "formats/image/developer.hpp"

namespace flipbook::core {

inline constexpr std::size_t row_alignment = 64;  // zimg's, for 512-bit vectors
inline constexpr int alpha_plane = 3;

// Memory that is aligned for zimg, is not cleared, and only ever grows.
class AlignedBuffer {
 public:
  std::uint8_t* reserve(std::size_t bytes);  // the content is lost
  std::uint8_t* data() const { return reinterpret_cast<std::uint8_t*>(blocks_.get()); }

 private:
  struct alignas(row_alignment) Block {
    std::uint8_t bytes[row_alignment];
  };
  std::unique_ptr<Block[]> blocks_;
  std::size_t count_ = 0;
};

// Red, green, blue and maybe straight alpha; one byte a sample unless reset says otherwise.
class Planes {
 public:
  void reset(Size size, bool alpha, int sample_bytes = 1);  // leaves the samples unset
  void assign(const Image& image);
  void assign(const DeepImage& image);  // in two bytes a sample
  void copy_to(Image& image) const;
  void drop_alpha() { alpha_ = false; }
  std::uint8_t* add_alpha();  // returns the new plane, which is unset

  Size size() const { return size_; }
  bool has_alpha() const { return alpha_; }
  int count() const { return alpha_ ? 4 : 3; }
  std::ptrdiff_t stride() const { return stride_; }
  std::uint8_t* row(int plane, int y) { return buffer_.data() + offset(plane, y); }
  const std::uint8_t* row(int plane, int y) const { return buffer_.data() + offset(plane, y); }

 private:
  std::ptrdiff_t offset(int plane, int y) const { return (plane * size_.height + y) * stride_; }

  Size size_;
  bool alpha_ = false;
  std::ptrdiff_t stride_ = 0;
  AlignedBuffer buffer_;
};

// Zeroes the colour under alpha 0 in row `y`, as premultiplying would.
void clear_unseen_colour(Planes& picture, int y);

// Does that to every row, and drops an alpha plane that is opaque all over.
void tidy_alpha(Planes& picture);

}  // namespace flipbook::core
