#include <stb/stb_image_write.h>

#include "tests/formats/image/pictures.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

constexpr Size quarters_size{48, 32};

// Opaque grey quarters: 40 and 100 above, 160 and 220 below.
Bytes quarters() {
  Bytes rgba;
  for (int y = 0; y < quarters_size.height; ++y) {
    for (int x = 0; x < quarters_size.width; ++x) {
      rgba.insert(rgba.end(), 3, static_cast<std::uint8_t>(40 + x / 24 * 60 + y / 16 * 120));
      rgba.push_back(255);
    }
  }
  return rgba;
}

Bytes make_still(std::string_view format) {
  Bytes file;
  const auto append = [](void* to, void* data, int count) {
    std::copy_n(static_cast<std::uint8_t*>(data), count,
                std::back_inserter(*static_cast<Bytes*>(to)));
  };
  const auto [width, height] = quarters_size;
  const Bytes rgba = quarters();
  if (format == "png") stbi_write_png_to_func(append, &file, width, height, 4, rgba.data(), 0);
  if (format == "jpg") stbi_write_jpg_to_func(append, &file, width, height, 4, rgba.data(), 100);
  if (format == "bmp") stbi_write_bmp_to_func(append, &file, width, height, 4, rgba.data());
  if (format == "tga") stbi_write_tga_to_func(append, &file, width, height, 4, rgba.data());
  return file;
}

}  // namespace

TEST_CASE("JPEG and BMP and TGA load whatever their name") {
  MemoryFiles files;
  files.put("still.png", make_still(GENERATE("jpg", "bmp", "tga")));
  Image image;
  REQUIRE_OK(ImageReader().read(files, "still.png", image));
  CHECK(image.size() == quarters_size);
  CHECK(*read_image_size(files, "still.png") == quarters_size);
  CHECK(image.opaque);
  CHECK(std::ranges::equal(image.bytes(), quarters(),
                           [](int a, int b) { return std::abs(a - b) <= 1; }));
}

TEST_CASE("a still that is cut short is an error and not a black picture") {
  const Bytes whole = make_still(GENERATE("jpg", "bmp", "tga"));
  Image image;
  for (const std::size_t kept : {whole.size() / 2, whole.size() - 3}) {
    const Status status = ImageReader().decode(std::span(whole).first(kept), "still", image);
    REQUIRE_FALSE(status);
    CHECK(status.error().file == "still");
  }
}

TEST_CASE("a photo stands the way that its Exif data says") {
  // The stored quarters that each code, from 1 to 8, shows at the top left and the top right.
  constexpr std::array<std::pair<int, int>, 8> top{
      {{40, 100}, {100, 40}, {220, 160}, {160, 220}, {40, 160}, {160, 40}, {220, 100}, {100, 220}}};
  const std::string format = GENERATE("jpg", "png");
  for (int code = 1; code <= 8; ++code) {
    CAPTURE(format, code);
    const Bytes exif = exif_with_orientation(code, code % 2);
    Bytes file = make_still(format);
    const Bytes extra =
        format == "png"
            ? chunk("eXIf", exif)
            : joined({big(2, {0xffe1, 8 + std::ssize(exif)}), letters("Exif"), Bytes(2), exif});
    // ImageMagick puts eXIf after the pixels.
    const std::size_t at = format == "jpg" ? 2 : code % 2 ? 33 : file.size() - 12;
    file.insert(file.begin() + at, extra.begin(), extra.end());
    MemoryFiles files;
    files.put("photo.jpg", file);

    Image image;
    REQUIRE_OK(ImageReader().read(files, "photo.jpg", image));
    CHECK(image.size() == (code < 5 ? quarters_size : Size{32, 48}));
    CHECK(*read_image_size(files, "photo.jpg") == image.size());
    CHECK(image.row(0)[0] == Approx(top[code - 1].first).margin(1));
    CHECK(image.row(0)[4 * image.size().width - 4] == Approx(top[code - 1].second).margin(1));
  }
}

TEST_CASE("a file that is no image says so") {
  MemoryFiles files;
  files.put("a.png", "version https://git-lfs.github.com/spec/v1\n");
  Image image;
  CHECK(describe(ImageReader().read(files, "a.png", image).error()) ==
        "a.png: the file is not a PNG, JPEG, BMP or TGA image");
}
