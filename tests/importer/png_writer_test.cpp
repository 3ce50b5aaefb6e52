#include "formats/write/png/png_writer.hpp"

#include <random>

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

// A picture whose rows differ from those above by these amounts, which is what gets compressed.
Image with_residuals(Size size, const std::function<Color(int x, int y)>& residual_at) {
  std::vector<Color> row(size.width, Color{0, 0, 0});
  return filled(size, [&](int x, int y) {
    const Color step = residual_at(x, y);
    return row[x] = {byte(row[x].r + step.r), byte(row[x].g + step.g), byte(row[x].b + step.b)};
  });
}

Color any_colour(std::mt19937& random) {
  return {byte(random()), byte(random()), byte(random())};
}

// As in footage: single pixels, pairs and runs of every length, at every place in a row.
Image grainy_picture(Size size) {
  std::mt19937 random(5);
  Color residual;
  return with_residuals(size, [&](int, int y) {
    if (random() % (1 + y % 40) != 0) return residual;
    const std::uint8_t grey = byte(random() % 9);
    return residual = random() % 8 == 0 ? any_colour(random)
                                        : Color{grey, grey, byte(grey + random() % 2)};
  });
}

std::string encoded(const Image& image, PngWriter& writer) {
  Planes picture;
  picture.assign(image);
  tidy_alpha(picture);
  const auto png = writer.encode(picture);
  CHECK(png.size() <= most_png_bytes(image.size()));
  return {png.begin(), png.end()};
}

std::string encoded(const Image& image, int max_error) {
  PngWriter writer(max_error);
  return encoded(image, writer);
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

TEST_CASE("a PNG has the same bytes on any processor and after any other picture") {
  const int error = GENERATE(0, 2);
  PngWriter used(error);
  for (const Image& original :
       {grainy_picture({16384, 33}), grainy_picture({63, 700}), grainy_picture({128, 300}),
        grainy_picture({641, 450}), grainy_picture({3, 11000}), mixed_picture({701, 401}, false, 6),
        mixed_picture({333, 50}, true, 7)}) {
    CAPTURE(error, original.size().width);
    PngWriter portable(error, Vectors::portable);
    const std::string png = encoded(original, portable);
    CHECK((png == encoded(original, used)));
    CHECK(largest_difference(decoded(png), original) == error);
  }
}

TEST_CASE("what repeats is found as far back as deflate reaches and no further") {
  // 8 rows of 1365 pixels and their filter bytes are the 32768 bytes of the window.
  const int width = GENERATE(1365, 1366);
  std::mt19937 random(8);
  std::vector<Color> tile(8 * width);
  for (Color& colour : tile) colour = any_colour(random);
  const Image original =
      with_residuals({width, 160}, [&](int x, int y) { return tile[y % 8 * width + x]; });
  const std::string png = encoded(original, 0);
  CHECK(largest_difference(decoded(png), original) == 0);
  const std::size_t raw = 3 * width * 160;
  CHECK((width == 1365 ? png.size() < raw / 5 : png.size() > raw * 9 / 10));
}

TEST_CASE("rows unlike those that the code was fitted to are still exact") {
  std::mt19937 random(9);
  const Image original = with_residuals(
      {500, 400}, [&](int, int y) { return y % 16 == 3 ? any_colour(random) : Color{0, 0, 0}; });
  CHECK(largest_difference(decoded(encoded(original, 0)), original) == 0);
}

TEST_CASE("pure noise still fits") {
  std::mt19937 random(3);
  const int error = GENERATE(0, 1);
  // Flat where the code is fitted, so that it suits the noise as badly as can be.
  const Image noise = with_residuals(
      {300, 300}, [&](int, int y) { return y % 16 == 8 ? Color{0, 0, 0} : any_colour(random); });
  CHECK(largest_difference(decoded(encoded(noise, error)), noise) == error);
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
