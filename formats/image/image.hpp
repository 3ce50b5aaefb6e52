// Decoded pictures, and reading them from PNG, JPEG, BMP and TGA.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "formats/error.hpp"
#include "formats/file_source.hpp"
#include "formats/geometry.hpp"

namespace flipbook::core {

// 8-bit RGBA with straight alpha, top row first, no padding between rows.
class Image {
 public:
  Image() = default;
  explicit Image(Size size) { resize(size); }

  // Leaves the pixels unset, and keeps the buffer when it is large enough.
  void resize(Size size) {
    size_ = size;
    if (byte_count() <= capacity_) return;
    capacity_ = byte_count();
    bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(capacity_);
  }

  Size size() const { return size_; }
  std::span<std::uint8_t> bytes() { return {bytes_.get(), byte_count()}; }
  std::span<const std::uint8_t> bytes() const { return {bytes_.get(), byte_count()}; }
  std::uint8_t* row(int y) { return bytes_.get() + row_bytes() * y; }
  const std::uint8_t* row(int y) const { return bytes_.get() + row_bytes() * y; }

  bool opaque = false;  // true only when every alpha is known to be 255

 private:
  std::size_t row_bytes() const { return static_cast<std::size_t>(size_.width) * 4; }
  std::size_t byte_count() const { return row_bytes() * size_.height; }

  Size size_;
  std::size_t capacity_ = 0;
  std::unique_ptr<std::uint8_t[]> bytes_;
};

// Holds the scratch memory of decoding, so that a run of frames allocates once. One per thread.
class ImageReader {
 public:
  ImageReader();
  ~ImageReader();

  // The format is told by content. Errors name `path`.
  Status read(const FileSource& files, const std::string& path, Image& into);
  Status decode(std::span<const std::uint8_t> file, const std::string& path, Image& into);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

// From the header alone.
Result<Size> read_image_size(const FileSource& files, const std::string& path);

// An RGBA PNG of exactly these pixels.
Result<Bytes> encode_png(const Image& image);

}  // namespace flipbook::core
