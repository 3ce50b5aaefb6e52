#include "importer/pixels/png_writer.hpp"

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

std::uint8_t byte(std::size_t value) {
  return static_cast<std::uint8_t>(value);
}

// Bands of noise, slopes, flat colour and tiles, which call for every kind of match.
Image mixed_picture(Size size, bool alpha, unsigned seed) {
  std::mt19937 random(seed);
  return filled(size, [&](int x, int y) -> Color {
    const std::uint8_t a = alpha ? byte(x % 7 == 0 ? 0 : x + y) : 255;
    if (a == 0) return transparent;
    switch ((x / 300 + y / 23) % 4) {
      case 0:
        return {byte(random()), byte(random()), byte(random()), a};
      case 1:
        return {byte(x + random() % 3), byte(y + random() % 2), byte(x + y), a};
      case 2:
        return {250, 3, 77, a};
      default:
        return {byte(x % 11 * y), byte(x % 11 * 40), byte(y * y), a};
    }
  });
}

std::string encoded(const Image& image, int max_error) {
  importer::Planes picture;
  picture.assign(image);
  tidy_alpha(picture);
  importer::PngWriter writer(max_error);
  const auto png = writer.encode(picture);
  CHECK(png.size() <= importer::most_png_bytes(image.size()));
  return {png.begin(), png.end()};
}

Image decoded(const std::string& png) {
  Image image;
  REQUIRE_OK(ImageReader().decode(Bytes(png.begin(), png.end()), "frame.png", image));
  return image;
}

}  // namespace

TEST_CASE("a written PNG holds exactly its pixels") {
  const Size size =
      GENERATE(Size{1, 1}, Size{1, 16000}, Size{3, 16384}, Size{16384, 20}, Size{701, 401});
  const bool alpha = GENERATE(false, true);
  const Image original = mixed_picture(size, alpha, 1);
  CHECK(largest_difference(decoded(encoded(original, 0)), original) == 0);
}

TEST_CASE("another decoder agrees and checks the checksums") {
  const Studio studio;
  const Image original = mixed_picture({701, 401}, false, 2);
  studio.write("ours.png", encoded(original, 0));
  studio.ffmpeg("-err_detect crccheck+explode -i ours.png -f rawvideo -pix_fmt rgba raw");
  CHECK(
      (read_text(studio / "raw") == std::string(original.bytes().begin(), original.bytes().end())));
}

TEST_CASE("pure noise still fits") {
  std::mt19937 random(3);
  const Image noise = filled(
      {300, 300}, [&](int, int) { return Color{byte(random()), byte(random()), byte(random())}; });
  CHECK(largest_difference(decoded(encoded(noise, 0)), noise) == 0);
}

TEST_CASE("max-error bounds every colour and leaves alpha alone") {
  const int error = GENERATE(1, 2, 7, 64);
  const bool alpha = GENERATE(false, true);
  const Image original = mixed_picture({400, 100}, alpha, 4);
  const std::string png = encoded(original, error);
  const Image result = decoded(png);
  CHECK(largest_difference(result, original) == error);
  if (error > 1) CHECK(png.size() < encoded(original, 0).size());
  int wrong = 0;
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 400; ++x) {
      const Color colour = pixel_at(result, x, y);
      if (colour.a != pixel_at(original, x, y).a || (colour.a == 0 && colour != transparent))
        ++wrong;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("256 colours get a palette and 257 do not") {
  const int colours = GENERATE(256, 257);
  const Image original = filled({300, 3}, [&](int x, int) {
    return Color{byte(x % colours), byte(x % colours / 256), 9,
                 byte(x % colours % 5 == 0 ? 100 : 255)};
  });
  const std::string png = encoded(original, 0);
  CHECK((png.find("PLTE") != std::string::npos) == (colours == 256));
  CHECK(largest_difference(decoded(png), original) == 0);
}

TEST_CASE("pixel art is no larger than ffmpeg makes it") {
  const Studio studio;
  studio.ffmpeg(
      "-f lavfi -i life=s=80x60:seed=1:mold=20:life_color=orange:death_color=navy:mold_color=teal,"
      "trim=end_frame=8,scale=320:240:flags=neighbor v.gif");
  studio.ffmpeg("-i v.gif -start_number 0 %06d.png");
  studio.must("v.gif");
  CHECK(largest_difference(studio.frame("v", 7), studio.image("000007.png")) == 0);
  CHECK(fs::file_size(studio / "clips/v/000007.png") < fs::file_size(studio / "000007.png"));
}

}  // namespace flipbook::test
