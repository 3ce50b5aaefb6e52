#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include "formats/image/raster.hpp"
#include "tests/formats/image/pictures.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

namespace {

constexpr Size photo_size{37, 29};

// Slopes, with a little grain.
Bytes photo_samples(int channels) {
  Bytes samples = noise(photo_size.width * photo_size.height * channels);
  for (int i = 0; i < std::ssize(samples); ++i) {
    const int x = i / channels % photo_size.width, y = i / channels / photo_size.width;
    const std::array slopes{40 + 5 * x, 40 + 6 * y, 220 - 2 * x - 3 * y, 130 + 4 * y};
    samples[i] = static_cast<std::uint8_t>(slopes[i % channels] + samples[i] % 4);
  }
  return samples;
}

Bytes by_cjpeg(const std::string& options) {
  return output_of("cjpeg -quality 95 " + options + " in",
                   joined({letters("P6 37 29 255\n"), photo_samples(3)}));
}

// What cjpeg cannot write.
Bytes cmyk_jpeg(J_COLOR_SPACE stored_as) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long length = 0;
  jpeg_mem_dest(&jpeg, &bytes, &length);
  jpeg.image_width = photo_size.width;
  jpeg.image_height = photo_size.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, stored_as);
  jpeg_start_compress(&jpeg, TRUE);
  Bytes samples = photo_samples(4);
  for (int y = 0; y < photo_size.height; ++y) {
    JSAMPROW row = &samples[4 * photo_size.width * y];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  Bytes file(bytes, bytes + length);
  jpeg_destroy_compress(&jpeg);
  std::free(bytes);
  return file;
}

// In two segments, of which `count` are claimed.
Bytes with_profile(const Bytes& jpeg, const Bytes& profile, int count = 2) {
  const auto segment = [&](int number, const Bytes& part) {
    return joined({big(2, {0xffe2, 16 + std::ssize(part)}), letters("ICC_PROFILE"),
                   big(1, {0, number, count}), part});
  };
  const auto middle = profile.begin() + 150;
  return joined({big(2, {0xffd8}), segment(1, Bytes(profile.begin(), middle)),
                 segment(2, Bytes(middle, profile.end())), Bytes(jpeg.begin() + 2, jpeg.end())});
}

// Overwrites bytes of the frame header, counted from its marker.
Bytes with_frame_bytes(Bytes jpeg, int offset, const Bytes& bytes) {
  const auto frame = std::ranges::adjacent_find(jpeg, [](int first, int second) {
    return first == 0xff && second >= 0xc0 && second <= 0xca;
  });
  std::ranges::copy(bytes, frame + offset);
  return jpeg;
}

}  // namespace

TEST_CASE("every coding and subsampling of JPEG loads as other readers load it") {
  for (const std::string options :
       {"", "-progressive", "-arithmetic", "-arithmetic -progressive", "-optimize -restart 1B",
        "-grayscale", "-grayscale -progressive -sample 2x2", "-rgb", "-sample 1x1", "-sample 2x1",
        "-sample 1x2", "-sample 4x1", "-sample 1x4", "-sample 4x2", "-sample 3x2",
        "-sample 2x2,2x1,1x2", "-sample 1x1,2x2,2x2", "-quality 3"}) {
    CAPTURE(options);
    const Bytes file = by_cjpeg(options);
    const Loaded loaded = load(file);
    CHECK(distance(loaded.rgba, by_magick("jpeg", file)) == 0);
    CHECK(loaded.flaws.empty());
    // ImageMagick shares our library, and the picture that went in does not.
    if (options.find("gray") == std::string::npos && options != "-quality 3") {
      CHECK(distance(loaded.pixel(20, 10), {141, 101, 151, 255}) <= 12);
    }
  }
}

TEST_CASE("CMYK and YCCK are converted by their profile or else plainly") {
  const Bytes file = cmyk_jpeg(GENERATE(JCS_CMYK, JCS_YCCK));
  CHECK(distance(load(file).rgba, by_magick("jpeg", file, "-colorspace sRGB")) <= 1);
  CHECK(distance(load(file).pixel(20, 10),
                 {141 * 171 / 255, 101 * 171 / 255, 151 * 171 / 255, 255}) <= 4);
  const Bytes tagged = with_profile(file, cmyk_profile());
  CHECK(distance(load(tagged).rgba, by_magick("jpeg", tagged, "-profile srgb.icc")) <= 2);
  CHECK(distance(load(tagged).rgba, load(file).rgba) > 20);
}

TEST_CASE("a JPEG's profile is joined from its segments and applied") {
  const Bytes plain = by_cjpeg(""), tagged = with_profile(plain, adobe_rgb_profile());
  const Loaded loaded = load(tagged);
  const Bytes expected = by_magick("jpeg", tagged, "-profile srgb.icc");
  CHECK(distance(loaded.rgba, expected) <= 1);
  CHECK(distance(loaded.rgba, load(plain).rgba) > 20);

  const Loaded broken = load(with_profile(plain, adobe_rgb_profile(), 3));
  CHECK(broken.rgba == load(plain).rgba);
  CHECK_THAT(broken.flaws, has_text("profile is damaged"));
}

TEST_CASE("a JPEG that is cut anywhere is an error or else whole") {
  const std::string options = GENERATE("", "-progressive", "-arithmetic", "-restart 1B");
  const Bytes file = by_cjpeg(options);
  for (std::size_t kept = 3; kept < file.size() - 2; ++kept) {
    CAPTURE(options, kept);
    CHECK_THAT(refusal(ByteView(file).first(kept)), has_text("cut short"));
  }
  if (options != "-arithmetic") {
    CHECK(load(ByteView(file).first(file.size() - 2)).rgba == load(file).rgba);
  }
  CHECK(load(joined({file, noise(99)})).rgba == load(file).rgba);
}

TEST_CASE("a JPEG that ends properly but lacks pixels is an error") {
  Bytes file = by_cjpeg(GENERATE("", "-restart 1B"));
  file.erase(file.end() - 100, file.end() - 2);
  CHECK_THAT(refusal(file), has_text("the JPEG is damaged"));
}

TEST_CASE("a JPEG that cannot be read says what it is") {
  const Bytes file = by_cjpeg("");
  CHECK_THAT(refusal(with_frame_bytes(file, 4, {12})), has_text("has 12 bits a sample"));
  CHECK_THAT(refusal(with_frame_bytes(file, 1, {0xc7})), has_text("is lossless"));
  CHECK_THAT(refusal(with_frame_bytes(file, 1, {0xc5})), has_text("is hierarchical"));
  CHECK_THAT(refusal(with_frame_bytes(file, 5, big(2, {16'385}))), has_text("16,384"));
}

TEST_CASE("a small JPEG that claims a huge picture gets no memory for it") {
  Bytes file = with_frame_bytes(by_cjpeg(GENERATE("", "-progressive", "-arithmetic")), 5,
                                big(2, {16'384, 16'384}));
  file.resize(file.size() - 2);
  Raster raster;
  CHECK_FALSE(ImageReader().decode_raster(file, "", raster));
  CHECK(raster.samples.empty());
}
