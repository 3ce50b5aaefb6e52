#include <zlib.h>

#include "formats/image/crc.hpp"
#include "formats/image/png.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

constexpr Size three_bands{331, 401};

Bytes large_png(PngKind kind, const Bytes& before = {}) {
  const Bytes rows = noisy_png_rows(three_bands, kind, 1);
  const auto middle = rows.begin() + std::ssize(rows) / 3;
  return png_of(three_bands, kind,
                joined({before, kind.type == 3 ? png_palette_and_key(kind) : Bytes(),
                        chunk("IDAT", {rows.begin(), middle}), chunk("IDAT", {}),
                        chunk("IDAT", {middle, rows.end()})}));
}

}  // namespace

TEST_CASE("a large PNG of any kind is read in pieces") {
  const PngKind kind = GENERATE(PngKind{2}, PngKind{6}, PngKind{3}, PngKind{0, 2}, PngKind{4, 16},
                                PngKind{2, 8, true});
  const Bytes file = large_png(kind);
  const InPieces read(file);
  REQUIRE_OK(read.result);
  CHECK(read.pieces >= 5);  // the file, its chunks and three bands
  CHECK(std::ranges::equal(read.image.bytes(), by_stb(file), [](int ours, int theirs) {
    return std::abs(257 * ours - theirs) <= 128;
  }));
}

TEST_CASE("an ordinary PNG needs no second reading after its pieces, unless it ends wrongly") {
  const auto decodes = [](const Bytes& rows, Size size) {
    const Bytes file = png_of(size, {}, chunk("IDAT", rows));
    Image image;
    FastPngDecoder fast;
    return bool(finish(fast.begin(*read_png_chunks(file), image)));
  };
  Bytes rows = noisy_png_rows(three_bands, {}, 1);
  CHECK(decodes(rows, three_bands));
  CHECK_FALSE(decodes(rows, {three_bands.width, three_bands.height - 1}));
  CHECK_FALSE(decodes(rows, {three_bands.width, three_bands.height + 1}));
  rows.back() ^= 1;
  CHECK_FALSE(decodes(rows, three_bands));
}

TEST_CASE("a large picture is stood upright in pieces") {
  const Loaded stored = load(large_png({}));
  const Loaded turned = load(large_png({}, chunk("eXIf", exif_with_orientation(6, true))));
  for (const int y : {0, 200, 400}) CHECK(turned.pixel(400 - y, 7) == stored.pixel(7, y));
}

TEST_CASE("a large JPEG is read in pieces") {
  const std::string options = GENERATE("", "-progressive");
  const Bytes file = output_of("cjpeg " + options + " in",
                               joined({letters("P6 331 401 255\n"), noise(331 * 401 * 3)}));
  const InPieces read(file);
  REQUIRE_OK(read.result);
  CHECK(read.pieces >= (options.empty() ? 6 : 20));
  CHECK(distance(read.image.bytes(), by_magick("jpeg", file)) == 0);
}

TEST_CASE("the CRC for WebAssembly is zlib's at any length and offset") {
  const Bytes bytes = noise(20'000);
  for (const unsigned length : {0, 1, 2399, 2400, 2401, 2407, 5295, 5296, 5300, 9392, 19'999}) {
    CAPTURE(length);
    CHECK(folded_crc32_of({&bytes[1], length}) == crc32(0, &bytes[1], length));
    CHECK(folded_crc32_of({bytes.data(), length}, 0x1234abcd) ==
          crc32(0x1234abcd, bytes.data(), length));
  }
}
