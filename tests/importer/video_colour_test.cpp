// What a video's container and options say of its pixels: matrix, curve, crop, alpha and dither.
#include <cmath>

#include <fmt/core.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

std::string big_endian(std::uint32_t value, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

// Puts `boxes` in place of the pasp box, and has those around it grow to fit.
void replace_in_sample_entry(const Studio& studio, const std::string& file,
                             const std::string& boxes) {
  std::string bytes = read_text(studio / file);
  const std::size_t place = bytes.rfind("pasp") - 4;
  bytes.replace(place, 16, boxes);
  for (const char* parent : {"moov", "trak", "mdia", "minf", "stbl", "stsd", "FFV1"}) {
    const std::size_t length = bytes.rfind(parent, place) - 4;
    std::uint32_t size = 0;
    for (int i = 0; i < 4; ++i) size = size << 8 | static_cast<std::uint8_t>(bytes[length + i]);
    bytes.replace(length, 4, big_endian(size + static_cast<std::uint32_t>(boxes.size()) - 16));
  }
  studio.write(file, bytes);
}

std::string clap_box(Size size, int across, int down) {
  std::string box = big_endian(40) + "clap";
  for (const int value : {size.width, size.height, across, down})
    box += big_endian(2 * value) + big_endian(2);
  return box;
}

std::string pasp_box(int across, int down) {
  return big_endian(16) + "pasp" + big_endian(across) + big_endian(down);
}

// 64x48 and black, but for 40x32 of red whose corner is at (16, 4).
const char* const red_window =
    "-f lavfi -i color=red:s=40x32:d=0.08,pad=64:48:16:4,setsar=1 -pix_fmt yuv420p -c:v ffv1 ";

bool is_red_all_over(const Image& picture) {
  const Image red = filled(picture.size(), [](int, int) { return Color{255, 0, 0}; });
  return largest_difference(picture, red) <= 3;
}

double column_mean(const Image& picture, int left, int columns) {
  double sum = 0;
  for (int y = 0; y < picture.size().height; ++y) {
    for (int x = left; x < left + columns; ++x) sum += pixel_at(picture, x, y).g;
  }
  return sum / (columns * picture.size().height);
}

}  // namespace

TEST_CASE("VP8 and Theora are BT.601 at any size unless the container says otherwise") {
  const auto [matrix, output] = GENERATE(table<std::string, std::string>(
      {{"bt601", "-c:v libtheora -q:v 10 -pix_fmt yuv420p v.ogv"},
       {"bt601", "-c:v libvpx -pix_fmt yuv420p v.webm"},
       {"bt601", "-c:v libvpx -auto-alt-ref 0 -pix_fmt yuva420p v.webm"},
       {"bt709", "-c:v libvpx -colorspace bt709 -pix_fmt yuv420p v.webm"},
       {"bt709", "-c:v libvpx -colorspace bt709 -auto-alt-ref 0 -pix_fmt yuva420p v.webm"},
       {"bt709", "-c:v libtheora -q:v 10 -colorspace bt709 -pix_fmt yuv420p v.mkv"},
       {"bt709:out_range=pc",
        "-c:v libvpx -colorspace bt709 -color_range pc -pix_fmt yuv420p v.webm"}}));
  INFO(output);
  const Studio studio;
  studio.ffmpeg(
      "-f lavfi -i color=0x20c040:s=1280x16:d=0.04,format=rgb24 -vf "
      "scale=out_color_matrix=" +
      matrix + " " + output);
  studio.must(output.substr(output.rfind(' ') + 1));
  CHECK(distance(pixel_at(studio.frame("v"), 600, 8), {32, 192, 64}) <= 3);
}

TEST_CASE("linear light is given the curve of sRGB") {
  const Studio studio;
  // 128 is 21.586% of white's light, and 50 is 3.19%.
  studio.ffmpeg(
      "-f lavfi -i nullsrc=s=16x16:d=0.04,format=gbrp16le,geq=r=14146:g=2090:b=65535 "
      "-color_trc linear -c:v ffv1 v.mkv");
  studio.must("v.mkv");
  CHECK(pixel_at(studio.frame("v"), 8, 8) == Color{128, 50, 255});
}

TEST_CASE("QuickTime's clean aperture crops the picture") {
  const Studio studio;
  studio.ffmpeg(std::string(red_window) + "v.mov");
  const std::string clap = clap_box({40, 32}, 4, -4);
  SECTION("before its pixels are made square") {
    replace_in_sample_entry(studio, "v.mov", clap + pasp_box(2, 1));
    studio.must("v.mov");
    CHECK(studio.frame("v").size() == Size{80, 32});
    CHECK(is_red_all_over(studio.frame("v", 1)));
  }
  SECTION("whether or not the track's size allows for it") {
    replace_in_sample_entry(studio, "v.mov", clap);
    std::string bytes = read_text(studio / "v.mov");
    const Size track = GENERATE(Size{64, 48}, Size{40, 32});
    bytes.replace(bytes.find("tkhd") + 80, 8,
                  big_endian(track.width << 16) + big_endian(track.height << 16));
    studio.write("v.mov", bytes);
    studio.must("v.mov");
    CHECK(studio.frame("v").size() == Size{40, 32});
    CHECK(is_red_all_over(studio.frame("v")));
  }
  SECTION("unless it lies outside") {
    replace_in_sample_entry(studio, "v.mov", clap_box({40, 32}, 20, 0));
    studio.must("v.mov");
    CHECK(studio.frame("v").size() == Size{64, 48});
  }
}

TEST_CASE("Matroska's crop is that of the chosen track") {
  const auto [display, shown] = GENERATE(
      table<std::string, Size>({{"", {40, 32}},
                                {"--set display-width=64 --set display-height=48", {40, 32}},
                                {"--set display-width=80 --set display-height=32", {80, 32}}}));
  const Studio studio;
  studio.ffmpeg("-f lavfi -i sine=d=0.08 " + std::string(red_window) +
                "-map 0 -map 1 -map 1 v.mkv");
  studio.tool(
      "mkvpropedit v.mkv --edit track:v2 --set pixel-crop-left=16 --set pixel-crop-top=4 "
      "--set pixel-crop-right=8 --set pixel-crop-bottom=12 --set display-unit=0 " +
      display);
  studio.must("v.mkv --id whole");
  studio.must("v.mkv --video-stream 1");
  CHECK(studio.frame("whole").size() == Size{64, 48});
  CHECK(studio.frame("v").size() == shown);
  CHECK(is_red_all_over(studio.frame("v")));
}

TEST_CASE("a premultiplied video's colours are divided before they are rounded") {
  const Studio studio;
  // (255, 100, 0) under an alpha of 8/255 on the left, and of 128/255 on the right.
  studio.ffmpeg(
      "-f lavfi -i nullsrc=s=16x16:d=0.04,format=gbrap16le,geq=r='257*(8+120*gte(X,8))':"
      "g='257*(8+120*gte(X,8))*100/255':b=0:a='257*(8+120*gte(X,8))' -c:v ffv1 v.mkv");
  studio.must("v.mkv --id plain");
  studio.must("v.mkv --alpha premultiplied");
  CHECK(pixel_at(studio.frame("plain"), 12, 8) == Color{128, 50, 0, 128});
  fs::remove(studio / "clips/v/000000.png");
  studio.must("update");
  CHECK(pixel_at(studio.frame("v"), 12, 8) == Color{255, 100, 0, 128});
  CHECK(pixel_at(studio.frame("v"), 4, 8) == Color{255, 100, 0, 8});
}

TEST_CASE("dither makes the local mean follow a ramp that 8 bits would cut into bands") {
  const auto [output, input] = GENERATE(
      table<std::string, std::string>({{"-c:v ffv1 -pix_fmt yuv444p12le sky.mkv", "sky.mkv"},
                                       {"-pix_fmt rgb48be sky.png", "sky.png"},
                                       {"-pix_fmt rgb48be sky.png", "sky.png --grid 640x32"},
                                       {"-pix_fmt rgb48le sky1.tif", "sky%d.tif"}}));
  const int shrink = GENERATE(1, 2);
  INFO(input << " " << shrink);
  const Studio studio;
  const std::string slope = "'257*(20+X/80)'";
  studio.ffmpeg(
      fmt::format("-f lavfi -i nullsrc=s=640x64:d=0.04,format=gbrp16le,geq=r={0}:g={0}:b={0} {1}",
                  slope, output));
  const std::string size = fmt::format(" --width {}", 640 / shrink);
  studio.must(input + size + " --id banded");
  studio.must(input + size + " --id smooth --dither");
  // Against the ramp's own slope, so that a shift by the encoder's rounding does not count.
  const auto worst_step = [&](const Image& picture) {
    const int columns = 16 / shrink;
    double worst = 0;
    for (int left = columns; left < picture.size().width; left += columns) {
      const double step =
          column_mean(picture, left, columns) - column_mean(picture, left - columns, columns);
      worst = std::max(worst, std::abs(step - 16.0 / 80));
    }
    return worst;
  };
  CHECK(worst_step(studio.frame("banded")) > 0.25);
  CHECK(worst_step(studio.frame("smooth")) < 0.1);
  CHECK(column_mean(studio.frame("smooth"), 0, 640 / shrink) == Approx(24).margin(0.2));
}

TEST_CASE("dither leaves alone what 8 bits hold exactly") {
  const Studio studio;
  const Image art = filled({64, 64}, [](int x, int y) {
    return Color{static_cast<std::uint8_t>(4 * x), static_cast<std::uint8_t>(4 * y + 3), 255,
                 static_cast<std::uint8_t>(255 - x)};
  });
  studio.save("art.png", art);
  studio.ffmpeg("-i art.png -c:v qtrle v.mov");
  studio.must("art.png v.mov --dither");
  CHECK(largest_difference(studio.frame("art"), art) == 0);
  CHECK(largest_difference(studio.frame("v"), art) == 0);
}

}  // namespace flipbook::test
