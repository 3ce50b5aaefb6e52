// Decoded pictures, and reading them from PNG, JPEG, BMP and TGA.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/base/error.hpp"
#include "formats/base/file_source.hpp"
#include "formats/base/geometry.hpp"
#include "formats/image/pieces.hpp"

namespace flipbook::core {

struct Raster;

// What is wrong with a file that loads all the same. Each is worded like an Error's message.
using Flaws = std::vector<std::string>;

// RGBA with straight alpha, top row first, no padding between rows.
template <class Sample>
class BasicImage {
 public:
  BasicImage() = default;
  explicit BasicImage(Size size) { resize(size); }

  // Leaves the pixels unset, and keeps the buffer when it is large enough.
  void resize(Size size) {
    size_ = size;
    if (samples_ && sample_count() <= capacity_) return;
    capacity_ = sample_count();
    samples_ = std::make_unique_for_overwrite<Sample[]>(capacity_);
  }

  Size size() const { return size_; }
  std::span<const Sample> samples() const { return {samples_.get(), sample_count()}; }
  Sample* row(int y) { return samples_.get() + row_samples() * y; }
  const Sample* row(int y) const { return samples_.get() + row_samples() * y; }

  // Only for 8 bits a sample.
  std::span<std::uint8_t> bytes() { return {samples_.get(), sample_count()}; }
  std::span<const std::uint8_t> bytes() const { return samples(); }

  bool opaque = false;  // true only when every alpha is known to be full

 private:
  std::size_t row_samples() const { return static_cast<std::size_t>(size_.width) * 4; }
  std::size_t sample_count() const { return row_samples() * size_.height; }

  Size size_;
  std::size_t capacity_ = 0;
  std::unique_ptr<Sample[]> samples_;
};

using Image = BasicImage<std::uint8_t>;
using DeepImage = BasicImage<std::uint16_t>;

// Holds the scratch memory of decoding, so that a run of frames allocates once. One per thread.
class ImageReader {
 public:
  ImageReader();
  ~ImageReader();

  // Upright and in sRGB. The format is told by content, and an APNG gives its first frame. Errors
  // name `path`.
  Status read(const FileSource& files, const std::string& path, Image& into);
  Status decode(ByteView file, const std::string& path, Image& into);
  const Flaws& flaws() const;  // of the last Image that was read

  // The same pixels or error as `read`, a little more slowly, and with no flaws noted. Use this
  // reader for nothing else meanwhile.
  Pieces begin_reading(const FileSource& files, const std::string& path, Image& into);

  // The picture as it is stored, for a Developer. It carries its own flaws.
  Status decode_raster(ByteView file, const std::string& path, Raster& into);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

enum class ImageFormat { png, jpeg, bmp, tga };

// TGA has no signature, so this never names it.
std::optional<ImageFormat> format_by_signature(ByteView start);

// What a file tells without its pixels being decoded.
struct ImageOutline {
  Size size;              // upright
  bool animated = false;  // an APNG that holds, or claims to hold, several frames
  Flaws flaws;            // those of a PNG's chunks, such as a missing IEND
};

Result<ImageOutline> outline_image(ByteView file, const std::string& path);
Result<Size> read_image_size(const FileSource& files, const std::string& path);

// Refuses a picture that has no pixels or is over max_image_side. Errors name `path`.
Result<Size> checked_image_size(std::int64_t width, std::int64_t height, const std::string& path);

// Room for the largest picture stored raw at 16 bits.
inline constexpr std::uint64_t max_image_file_bytes = std::uint64_t{9} << 28;

}  // namespace flipbook::core
