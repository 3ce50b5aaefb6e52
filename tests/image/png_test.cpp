#include <png.h>
#include <stb/stb_image.h>
#include <zlib.h>

#include "formats/disk.hpp"
#include "formats/image/decoders.hpp"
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

// Random pixels, written by libpng with a gamma that a reader must ignore.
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
  png_set_gAMA(png, info, 1.0);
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
        REQUIRE(decoder.decode(png.file, {width, 9}, image));
        REQUIRE(std::ranges::equal(image.bytes(), png.rgba));
        REQUIRE(image.opaque == (type == PNG_COLOR_TYPE_RGB));
      }
    }
  }
}

TEST_CASE("grey and interlaced PNGs load as their stored values") {
  for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                         PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_PALETTE}) {
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
      CAPTURE(type, interlace);
      const MadePng png = make_png({.color_type = type, .interlace = interlace});
      Image image;
      REQUIRE_OK(ImageReader().decode(png.file, "a.png", image));
      CHECK(std::ranges::equal(image.bytes(), png.rgba));
      CHECK(image.opaque == (type == PNG_COLOR_TYPE_GRAY || type == PNG_COLOR_TYPE_RGB));
    }
  }
}

TEST_CASE("a PNG cut or changed at any byte is an error that names it") {
  const Bytes good = make_png({.color_type = GENERATE(PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_GA)}).file;
  ImageReader reader;
  Image image;
  for (std::size_t at = 0; at < good.size(); ++at) {
    CAPTURE(at);
    Bytes changed = good;
    changed[at] ^= 0x10;
    for (const ByteView damaged : {ByteView(changed), ByteView(good).first(at)}) {
      const Status status = reader.decode(damaged, "clips/a/000007.png", image);
      REQUIRE_FALSE(status);
      REQUIRE(status.error().file == "clips/a/000007.png");
    }
  }
  REQUIRE_OK(reader.decode(good, "a.png", image));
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
  Image read;
  REQUIRE_OK(decode_any_png(*file, {19, 7}, read));
  CHECK(std::ranges::equal(read.bytes(), source.rgba));
}

TEST_CASE("PngSuite loads as stb_image loads it and its corrupt files are refused") {
  if (!media_dir()) SKIP_TEST("no shared media");
  const DiskSource files(*media_dir() / "pngsuite");
  const std::vector<std::string> names = list_stems(files, "", ".png");
  REQUIRE(names.size() > 50);
  ImageReader reader;
  Image image;
  for (const std::string& name : names) {
    CAPTURE(name);
    const Status status = reader.read(files, name + ".png", image);
    REQUIRE(static_cast<bool>(status) == !name.starts_with('x'));
    if (!status) continue;
    Size size;
    const std::string path = *media_dir() / "pngsuite" / (name + ".png");
    const std::unique_ptr<stbi_us, void (*)(void*)> expected(
        stbi_load_16(path.c_str(), &size.width, &size.height, nullptr, 4), stbi_image_free);
    REQUIRE(size == image.size());
    CHECK(std::equal(image.bytes().begin(), image.bytes().end(), expected.get(),
                     [](int ours, int theirs) { return ours == (theirs + 128) / 257; }));
  }
}
