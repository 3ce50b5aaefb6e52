#include "formats/image/image.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "formats/image/decoders.hpp"
#include "formats/limits.hpp"

namespace flipbook::core {
namespace {

// Room for the largest picture stored raw, and still within the `int` that stb_image counts in.
constexpr std::uint64_t max_image_file_bytes = 3 * gibibyte / 2;

bool is_png(ByteView file) {
  return file.size() >= png_signature.size() &&
         std::ranges::equal(file.first(png_signature.size()), png_signature);
}

Result<Size> checked_size(std::int64_t width, std::int64_t height, const std::string& path) {
  if (width <= 0 || height <= 0) return Error{.file = path, .message = "the image has no pixels"};
  if (std::max(width, height) > max_image_side) {
    return Error{
        ErrorCode::limit, path, "",
        fmt::format("the image is {}x{}, over the limit of 16,384 pixels a side", width, height)};
  }
  return Size{static_cast<int>(width), static_cast<int>(height)};
}

Result<Size> header_size(ByteView file, const std::string& path) {
  if (file.empty()) return Error{.file = path, .message = "the file is empty"};
  if (is_png(file)) {
    if (file.size() < png_header_bytes || std::memcmp(&file[12], "IHDR", 4) != 0) {
      return Error{.file = path, .message = "the PNG is damaged (it has no header)"};
    }
    return checked_size(big_endian_32(&file[16]), big_endian_32(&file[20]), path);
  }
  if (const auto size = still_size(file)) return checked_size(size->width, size->height, path);
  return Error{.file = path, .message = "the file is not a PNG, JPEG, BMP or TGA image"};
}

// Keeps a small damaged file from claiming a gigabyte. No format here packs tighter than deflate
// (1,032 to 1) does a PNG of one bit a pixel.
bool could_hold(ByteView file, Size size) {
  const std::uint64_t bits_per_pixel = is_png(file) ? std::max<int>(file[24], 1) : 1;
  return bits_per_pixel * size.width * size.height / 8 <= file.size() * std::uint64_t{1032};
}

}  // namespace

struct ImageReader::Scratch {
  Bytes file;
  FastPngDecoder fast;
};

ImageReader::ImageReader() : scratch_(std::make_unique<Scratch>()) {}
ImageReader::~ImageReader() = default;

Status ImageReader::read(const FileSource& files, const std::string& path, Image& into) {
  if (Status read = read_file(files, path, max_image_file_bytes, scratch_->file); !read)
    return read;
  return decode(scratch_->file, path, into);
}

Status ImageReader::decode(std::span<const std::uint8_t> file, const std::string& path,
                           Image& into) {
  const Result<Size> size = header_size(file, path);
  if (!size) return size.error();
  if (!could_hold(file, *size)) {
    return Error{.file = path, .message = "the image is damaged (the file is cut short)"};
  }
  if (is_png(file) && scratch_->fast.decode(file, *size, into)) return {};
  const Status decoded =
      is_png(file) ? decode_any_png(file, *size, into) : decode_still(file, into);
  if (decoded) return {};
  return Error{.file = path, .message = decoded.error().message};
}

Result<Size> read_image_size(const FileSource& files, const std::string& path) {
  const Result<std::uint64_t> length = files.size(path);
  if (!length) return length.error();
  Bytes bytes(std::min<std::uint64_t>(*length, png_header_bytes));
  if (Status read = files.read(path, 0, bytes); !read) return read.error();
  // A JPEG's size may lie behind any amount of other data.
  if (!is_png(bytes)) {
    if (Status read = read_file(files, path, max_image_file_bytes, bytes); !read) {
      return read.error();
    }
  }
  return header_size(bytes, path);
}

}  // namespace flipbook::core
