#include <algorithm>
#include <string_view>

#include <libdeflate.h>

#include "formats/image/decoders.hpp"
#include "formats/image/png_rows.hpp"

namespace flipbook::core {
namespace {

void append_32(Bytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(Bytes& file, std::string_view type, ByteView data) {
  append_32(file, data.size());
  const std::size_t start = file.size();
  for (const char letter : type) file.push_back(letter);
  file.insert(file.end(), data.begin(), data.end());
  append_32(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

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

  Bytes header;
  append_32(header, image.size().width);
  append_32(header, image.size().height);
  header.insert(header.end(), {8, 6, 0, 0, 0});  // 8-bit RGBA

  Bytes file(png_signature.begin(), png_signature.end());
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", deflated);
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace flipbook::core
