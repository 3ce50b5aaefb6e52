#include "formats/write/png_write.hpp"

#include "formats/write/png/png_writer.hpp"

namespace flipbook::core {

Result<Bytes> encode_png(const Image& image) {
  if (image.bytes().empty()) return usage_error("the image has no pixels");
  PngWriter writer;
  const ByteView file = writer.encode_rgba(image);
  return Bytes(file.begin(), file.end());
}

}  // namespace flipbook::core
