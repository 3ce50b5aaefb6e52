#include "formats/image/png.hpp"

#include <png.h>
#include <zlib.h>

#include "formats/image/developer.hpp"
#include "formats/write/png_write.hpp"
#include "player/platform/disk.hpp"
#include "tests/formats/image/pictures.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

struct PngRecipe {
  Size size{19, 7};
  int color_type = PNG_COLOR_TYPE_RGB;
  int filters = PNG_FILTER_UP;
  int interlace = PNG_INTERLACE_NONE;
  std::size_t idat_bytes = 8192;
};

struct MadePng {
  Bytes file;
  Bytes rgba;
};

// Random pixels, written by libpng.
MadePng make_png(const PngRecipe& recipe) {
  MadePng made;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t count) {
    Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(from));
    file.insert(file.end(), data, data + count);
  };
  png_set_write_fn(png, &made.file, append, [](png_structp) {});
  png_set_IHDR(png, info, recipe.size.width, recipe.size.height, 8, recipe.color_type,
               recipe.interlace, 0, 0);
  png_set_filter(png, 0, recipe.filters);
  png_set_compression_buffer_size(png, recipe.idat_bytes);

  std::minstd_rand random(recipe.size.width);
  const auto byte = [&] { return static_cast<png_byte>(random()); };
  std::array<png_color, 256> palette{};
  std::array<png_byte, 100> alphas{};
  std::ranges::generate(palette, [&] { return png_color{byte(), byte(), byte()}; });
  std::ranges::generate(alphas, byte);
  const bool indexed = recipe.color_type == PNG_COLOR_TYPE_PALETTE;
  if (indexed) png_set_PLTE(png, info, palette.data(), palette.size());
  if (indexed) png_set_tRNS(png, info, alphas.data(), alphas.size(), nullptr);
  png_write_info(png, info);

  const int channels = png_get_channels(png, info);
  std::vector<Bytes> rows(recipe.size.height, Bytes(recipe.size.width * channels));
  std::vector<png_bytep> pointers;
  for (Bytes& row : rows) {
    std::ranges::generate(row, byte);
    pointers.push_back(row.data());
    for (const png_byte* p = row.data(); p != row.data() + row.size(); p += channels) {
      std::array<png_byte, 4> pixel{p[0], p[0], p[0],
                                    channels % 2 ? png_byte{255} : p[channels - 1]};
      if (channels >= 3) std::copy_n(p, 3, pixel.begin());
      if (indexed) {
        pixel = {palette[*p].red, palette[*p].green, palette[*p].blue,
                 *p < alphas.size() ? alphas[*p] : png_byte{255}};
      }
      made.rgba.insert(made.rgba.end(), pixel.begin(), pixel.end());
    }
  }
  png_write_image(png, pointers.data());
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return made;
}

Bytes with_size(Bytes file, std::uint32_t width, std::uint32_t height) {
  png_save_uint_32(&file[16], width);
  png_save_uint_32(&file[20], height);
  png_save_uint_32(&file[29], static_cast<png_uint_32>(crc32(0, &file[12], 17)));
  return file;
}

bool is_rounded(int narrow, int wide) {
  return narrow == (wide + 128) / 257;
}

}  // namespace

TEST_CASE("the fast decoder reads every filter at any width and in any number of chunks") {
  FastPngDecoder decoder;
  Image image;
  for (const int type : {PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_PALETTE}) {
    for (const int filters : {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG,
                              PNG_FILTER_PAETH, PNG_ALL_FILTERS}) {
      for (const int width : {67, 1, 2, 5, 6, 7, 9, 10, 32}) {
        CAPTURE(type, filters, width);
        const MadePng png =
            make_png({{width, 9}, type, filters, PNG_INTERLACE_NONE, width % 2 ? 8192U : 50U});
        REQUIRE(decoder.decode(*read_png_chunks(png.file), image));
        REQUIRE(std::ranges::equal(image.bytes(), png.rgba));
        REQUIRE(image.opaque == (type == PNG_COLOR_TYPE_RGB));
      }
    }
  }
}

TEST_CASE("every type and depth of PNG loads as stb_image loads it") {
  for (const PngKind kind : every_png_kind()) {
    for (const Size size : {Size{1, 1}, Size{3, 2}, Size{19, 11}}) {
      for (const bool keyed : {false, true}) {
        CAPTURE(kind.type, kind.depth, kind.interlaced, size.width, keyed);
        const Bytes file =
            png_of(size, kind,
                   joined({keyed || kind.type == 3 ? png_palette_and_key(kind) : Bytes(),
                           chunk("IDAT", noisy_png_rows(size, kind, 1))}));
        const Loaded loaded = load(file);
        CHECK(std::ranges::equal(loaded.rgba, by_stb(file), is_rounded));
        CHECK(loaded.flaws.empty());
      }
    }
  }
}

TEST_CASE("a PNG cut or changed before the end of its pixels is an error that names it") {
  const Bytes good = make_png({.color_type = GENERATE(PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_GA)}).file;
  const std::size_t iend = good.size() - 12, pixels_end = iend - 8;  // two checksums follow them
  for (std::size_t at = 0; at < iend; ++at) {
    CAPTURE(at);
    Bytes changed = good;
    changed[at] ^= 0x10;
    if (at < pixels_end) refusal(ByteView(good).first(at));
    if (at < 33 || at > 36) refusal(changed);  // a longer IDAT is one that is cut after its pixels
  }
  CHECK_THAT(refusal(ByteView(good).first(good.size() / 2)), has_text("cut short"));
}

TEST_CASE("a PNG with all its pixels loads without its ending") {
  const MadePng png = make_png({.color_type = GENERATE(PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_GA),
                                .interlace = GENERATE(PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7)});
  for (std::size_t missing = 1; missing <= 20; ++missing) {  // IEND and both checksums
    CAPTURE(missing);
    const ByteView cut = ByteView(png.file).first(png.file.size() - missing);
    const Loaded loaded = load(cut);
    CHECK(loaded.rgba == png.rgba);
    CHECK_THAT(loaded.flaws, has_text("no IEND"));
    CHECK(outline_image(cut, "")->flaws.size() == 1);
  }
  Bytes zeroed = png.file;
  std::fill(zeroed.end() - 12, zeroed.end(), 0);
  CHECK(load(zeroed).rgba == png.rgba);
}

TEST_CASE("a PNG with no IEND still takes the fast path") {
  const Bytes file = make_png({}).file;
  Image image;
  CHECK(FastPngDecoder().decode(*read_png_chunks(ByteView(file).first(file.size() - 14)), image));
}

TEST_CASE("what a PNG holds besides its pixels does not stop it loading") {
  const PngKind kind{.depth = GENERATE(8, 16)};
  const Size size{5, 4};
  const Bytes pixels = chunk("IDAT", noisy_png_rows(size, kind, 1));
  const auto with = [&](const Bytes& extra) { return png_of(size, kind, joined({extra, pixels})); };
  const Bytes plain = load(with({})).rgba;
  for (const Bytes& file :
       {with(chunk("sBIT", Bytes{4, 4, 4})), with(chunk("bKGD", noise(6))),
        with(chunk("PLTE", noise(30))), with(chunk("prVt", noise(9))), with(chunk("IDAT", {})),
        joined({with({}), chunk("IDAT", noise(40))})}) {
    CHECK(load(file).rgba == plain);
    CHECK(load(file).flaws.empty());
  }

  Bytes corrupt = chunk("gAMA", big(4, {100'000}));
  corrupt.back() ^= 1;
  CHECK(load(with(corrupt)).rgba == plain);
  CHECK_THAT(load(with(corrupt)).flaws, has_text("gAMA chunk is damaged"));
  CHECK_THAT(refusal(with(chunk("CRIT", {}))), has_text("CRIT"));
}

TEST_CASE("a PNG with too few pixels before its IEND is an error") {
  const PngKind kind{.depth = GENERATE(8, 16)};
  refusal(png_of({5, 5}, kind, chunk("IDAT", noisy_png_rows({5, 4}, kind, 1))));
  CHECK_THAT(refusal(png_of({5, 5}, kind, {})), has_text("pixels are missing"));
}

TEST_CASE("a large PNG that is packed as tightly as deflate can loads") {
  const Bytes rows((1 + 16'384 / 8) * 64);
  Image image;
  const Bytes file = png_of({16'384, 64}, {0, 1}, chunk("IDAT", deflated(rows)));
  REQUIRE_OK(ImageReader().decode(file, "a.png", image));
  CHECK(image.size() == Size{16'384, 64});
}

TEST_CASE("a header is not trusted with memory") {
  const Bytes good = make_png({}).file;
  Image image;
  const Status too_wide = ImageReader().decode(with_size(good, 16'385, 1), "a.png", image);
  REQUIRE_FALSE(too_wide);
  CHECK(too_wide.error().code == ErrorCode::limit);
  CHECK_THAT(too_wide.error().message, has_text("16,384"));
  CHECK_FALSE(ImageReader().decode(with_size(good, 16'384, 16'384), "a.png", image));
  CHECK_FALSE(ImageReader().decode(with_size(good, 0, 7), "a.png", image));
  CHECK(image.bytes().empty());
}

TEST_CASE("a size is read from the header alone") {
  MemoryFiles files;
  Bytes header = make_png({}).file;
  header.resize(40);
  files.put("a.png", header);
  const auto size = read_image_size(files, "a.png");
  REQUIRE_OK(size);
  CHECK(*size == Size{19, 7});
  CHECK(read_image_size(files, "b.png").error().code == ErrorCode::not_found);
}

TEST_CASE("a written PNG holds exactly its pixels") {
  const MadePng source = make_png({.color_type = PNG_COLOR_TYPE_RGBA});
  Image image({19, 7});
  std::ranges::copy(source.rgba, image.row(0));
  const auto file = encode_png(image);
  REQUIRE_OK(file);
  CHECK(std::ranges::equal(source.rgba, by_stb(*file), is_rounded));
}

TEST_CASE("an image whose pixels were moved away gets new ones") {
  Image image({2, 2});
  const Image taken = std::move(image);
  image.resize({2, 2});  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK(image.row(0) != nullptr);
  CHECK(image.row(0) != taken.row(0));
}

TEST_CASE("PngSuite is stored as stb_image reads it and its corrupt files are refused") {
  if (!media_dir()) SKIP_TEST("no shared media");
  const DiskSource files(*media_dir() / "pngsuite");
  const std::vector<std::string> names = list_stems(files, "", ".png");
  REQUIRE(names.size() > 50);
  ImageReader reader;
  Raster raster;
  Image image;
  for (const std::string& name : names) {
    CAPTURE(name);
    const Bytes file = letters(read_text(*media_dir() / "pngsuite" / (name + ".png")));
    const Status status = reader.decode_raster(file, name, raster);
    REQUIRE(static_cast<bool>(status) == !name.starts_with('x'));
    if (!status) continue;
    CHECK(load(file).flaws.empty());
    raster.profile.clear();
    REQUIRE_OK(Developer().develop(raster, image));
    CHECK(std::ranges::equal(image.bytes(), by_stb(file), is_rounded));
  }
}
