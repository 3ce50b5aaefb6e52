#include "formats/write/png_write.hpp"

#include <algorithm>
#include <functional>

#include <libdeflate.h>

#include "formats/image/png_file.hpp"
#include "formats/image/png_rows.hpp"

namespace flipbook::core {
namespace {

Bytes filter_up(const Image& image) {
  const std::size_t row_bytes = std::size_t{4} * image.size().width;
  const Bytes zeros(row_bytes);
  Bytes rows((1 + row_bytes) * image.size().height);
  std::uint8_t* out = rows.data();
  for (int y = 0; y < image.size().height; ++y) {
    *out++ = static_cast<std::uint8_t>(PngFilter::up);
    const std::uint8_t* above = y == 0 ? zeros.data() : image.row(y - 1);
    out = std::transform(image.row(y), image.row(y) + row_bytes, above, out,
                         std::minus<std::uint8_t>());
  }
  return rows;
}

}  // namespace

Result<Bytes> encode_png(const Image& image) {
  if (image.bytes().empty()) return Error{ErrorCode::usage, "", "", "the image has no pixels"};
  const Bytes rows = filter_up(image);

  // Small pictures are goldens, kept for good. Large ones come by the hundred, so speed counts.
  const int level = rows.size() < 1'000'000 ? 7 : 1;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!deflater) return Error{ErrorCode::limit, "", "", "out of memory"};
  Bytes deflated(libdeflate_zlib_compress_bound(deflater.get(), rows.size()));
  deflated.resize(libdeflate_zlib_compress(deflater.get(), rows.data(), rows.size(),
                                           deflated.data(), deflated.size()));

  Bytes file = start_png({.size = image.size(), .depth = 8, .type = PngType::rgba});
  append_chunk(file, "IDAT", deflated);
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace flipbook::core
