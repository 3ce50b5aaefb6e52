// The one-pass conversion of ordinary video, against zimg's.
#include <algorithm>
#include <random>

#include "importer/pixels/colour_converter.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

Planes random_planes(Size size) {
  std::mt19937 random(1);
  Planes planes;
  planes.reset(size, false);
  std::generate_n(planes.row(0, 0), 3 * planes.stride() * size.height,
                  [&] { return static_cast<std::uint8_t>(random()); });
  return planes;
}

int rows_that_differ(const Planes& a, const Planes& b) {
  REQUIRE(a.size() == b.size());
  int count = 0;
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < a.size().height; ++y) {
      count += !std::equal(a.row(plane, y), a.row(plane, y) + a.size().width, b.row(plane, y));
    }
  }
  return count;
}

zimg_image_format screen_format(Size size) {
  zimg_image_format format = importer::rgb_format(size, false);
  importer::set_colour_space(format, {});
  return format;
}

}  // namespace

TEST_CASE("video gets the very pixels that zimg gives it") {
  const Size size = GENERATE(Size{2, 2}, Size{34, 6}, Size{128, 4}, Size{1000, 600});
  const Planes stored = random_planes(size);
  importer::ZimgPicture picture{screen_format(size), importer::zimg_input(stored)};
  zimg_image_format& format = picture.format;
  format.color_family = ZIMG_COLOR_YUV;
  format.subsample_w = format.subsample_h = 1;
  format.pixel_range = ZIMG_RANGE_LIMITED;
  format.matrix_coefficients = ZIMG_MATRIX_BT709;
  Size output = size;
  bool dither = false;

  SECTION("as it mostly is") {}
  SECTION("in BT.601") {
    format.matrix_coefficients = ZIMG_MATRIX_ST170_M;
  }
  SECTION("in BT.2020") {
    format.matrix_coefficients = ZIMG_MATRIX_BT2020_NCL;
  }
  SECTION("with wide primaries") {
    format.color_primaries = ZIMG_PRIMARIES_ST432_1;
  }
  SECTION("of full range") {
    format.pixel_range = ZIMG_RANGE_FULL;
  }
  SECTION("with centred chroma") {
    format.chroma_location = ZIMG_CHROMA_CENTER;
  }
  SECTION("in 4:2:2") {
    format.subsample_h = 0;
  }
  SECTION("of an odd width") {
    format.active_region.width = --output.width;
  }
  SECTION("scaled") {
    output.height /= 2;
  }
  SECTION("dithered") {
    dither = true;
  }

  Planes ours;
  Planes theirs;
  REQUIRE_OK(importer::ColourConverter(dither).convert(picture, output, ours));
  REQUIRE_OK(importer::ZimgGraph(dither).convert(picture, screen_format(output), theirs));
  CHECK(rows_that_differ(ours, theirs) == 0);
}

}  // namespace flipbook::test
