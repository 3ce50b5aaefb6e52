// Every picture decoder, and the fast PNG path against libpng. Checksums and deflate would stop
// nearly every mutation of a PNG at the door, so the first are mended, and input that is no PNG
// becomes the rows of one.
#include <algorithm>

#include <libdeflate.h>

#include "formats/image/apng.hpp"
#include "formats/image/bytes.hpp"
#include "formats/image/developer.hpp"
#include "formats/image/png.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace flipbook::test {
namespace {

using core::Bytes;

void store_32(std::uint8_t* at, std::size_t value) {
  for (int i = 0; i < 4; ++i) at[i] = static_cast<std::uint8_t>(value >> (24 - 8 * i));
}

void mend_checksums(Bytes& file) {
  for (std::size_t at = core::png_signature.size(); at + 12 <= file.size();) {
    const std::size_t length = core::big_endian_32(&file[at]);
    if (length > file.size() - at - 12) return;
    store_32(&file[at + 8 + length], libdeflate_crc32(0, &file[at + 4], 4 + length));
    at += 12 + length;
  }
}

void add_chunk(Bytes& file, std::string_view type, core::ByteView data) {
  file.resize(file.size() + 4);
  store_32(&file[file.size() - 4], data.size());
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), data.begin(), data.end());
  file.resize(file.size() + 4);
}

Bytes deflate_rows(const Bytes& rows) {
  static const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
      libdeflate_alloc_compressor(0), libdeflate_free_compressor);
  Bytes packed(libdeflate_zlib_compress_bound(deflater.get(), rows.size()));
  packed.resize(libdeflate_zlib_compress(deflater.get(), rows.data(), rows.size(), packed.data(),
                                         packed.size()));
  return packed;
}

// The first six bytes choose the kind, width, height, colours, alphas and where IDAT is split.
Bytes png_from_recipe(Bytes recipe) {
  recipe.resize(std::max<std::size_t>(recipe.size(), 7));
  constexpr std::array<std::uint8_t, 3> color_types{2, 6, 3}, channels{3, 4, 1};
  const int kind = recipe[0] % 3;
  const auto width = static_cast<std::uint8_t>(1 + recipe[1] % 70);
  const auto height = static_cast<std::uint8_t>(1 + recipe[2] % 8);
  std::size_t next = 0;
  const auto take = [&](std::size_t count) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = recipe[6 + next++ % (recipe.size() - 6)];
    return bytes;
  };
  const std::size_t stride = 1 + width * channels[kind];
  Bytes rows = take(stride * height);
  for (std::size_t at = 0; at < rows.size(); at += stride) rows[at] %= 6;  // 5 is no filter

  Bytes file(core::png_signature.begin(), core::png_signature.end());
  add_chunk(file, "IHDR", Bytes{0, 0, 0, width, 0, 0, 0, height, 8, color_types[kind], 0, 0, 0});
  if (recipe[3] > 0) add_chunk(file, "PLTE", take(3 * recipe[3]));
  if (recipe[4] > 0) add_chunk(file, "tRNS", take(recipe[4]));
  const Bytes packed = deflate_rows(rows);
  const std::size_t split = recipe[5] % packed.size();
  add_chunk(file, "IDAT", std::span(packed).first(split));
  add_chunk(file, "IDAT", std::span(packed).subspan(split));
  add_chunk(file, "IEND", {});
  return file;
}

// A few bytes can be a valid picture of a gigabyte.
bool is_small(core::Size size) {
  return size.width * size.height <= 256 * 256;
}

}  // namespace

void fuzz_png(std::string_view input) {
  Bytes file(input.begin(), input.end());
  if (!input.starts_with("\x89PNG\r\n\x1a\n")) file = png_from_recipe(std::move(file));
  mend_checksums(file);
  fuzz_still(core::as_letters(file));
  const auto png = core::read_png_chunks(file);
  if (!png || !is_small(png->header.size)) return;
  core::Image ours, theirs;
  core::Raster raster;
  if (core::FastPngDecoder().decode(*png, ours) && core::decode_any_png(*png, png->still, raster)) {
    expect(core::Developer().develop(raster, theirs) &&
               std::ranges::equal(ours.bytes(), theirs.bytes()),
           "both decoders give the same pixels");
  }
  auto animation = core::ApngDecoder::open(file, "fuzz.png");
  for (std::size_t i = 0; animation && i < animation->durations().size(); ++i) {
    if (!animation->compose(i, raster)) return;
    expect(core::Developer().develop(raster, ours) && ours.size() == animation->size(),
           "a frame is as large as its animation");
  }
}

void fuzz_still(std::string_view input) {
  const Bytes file(input.begin(), input.end());
  const auto outline = core::outline_image(file, "fuzz");
  if (outline && !is_small(outline->size)) return;
  core::Image image;
  if (!core::ImageReader().decode(file, "fuzz", image)) return;
  expect(outline && outline->size == image.size(), "a picture is as large as its outline says");
  for (std::size_t i = 3; image.opaque && i < image.bytes().size(); i += 4) {
    expect(image.bytes()[i] == 255, "an image that is called opaque is");
  }
}

}  // namespace flipbook::test
