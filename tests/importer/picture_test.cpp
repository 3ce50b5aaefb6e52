// A frame is what a good player shows.
#include <cmath>

#include <fmt/core.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

constexpr std::size_t colour_type_offset = 25;

// Writes a, b, c and d of the matrix in an MP4's track header.
void set_display_matrix(const Studio& studio, const std::string& file, std::array<int, 4> matrix) {
  std::string bytes = read_text(studio / file);
  const std::size_t start = bytes.find("tkhd") + 44;
  for (int i = 0; const int offset : {0, 4, 12, 16}) {
    const int value = matrix[i++];
    bytes.replace(start + offset, 4,
                  {static_cast<char>(value >> 8), static_cast<char>(value), 0, 0});
  }
  studio.write(file, bytes);
}

// An ffmpeg input whose samples are exactly these, in 4:4:4.
std::string flat_yuv(const std::string& size, int bits, double y, double u, double v) {
  return fmt::format(
      "-f lavfi -i "
      "nullsrc=s=2x2:d=0.04,format=yuv444p{},geq={}:{}:{},scale={}:flags=neighbor,setsar=1",
      bits == 8 ? "" : "10le", std::lround(y), std::lround(u), std::lround(v), size);
}

// Orange in a ring of clear black, with alpha 128 in its left half.
std::string orange_badge() {
  return "-f lavfi -i nullsrc=s=64x64:r=10:d=0.2,format=gbrap,geq="
         "r='255*between(X,16,47)*between(Y,16,47)':g='128*between(X,16,47)*between(Y,16,47)':b=0:"
         "a='between(X,16,47)*between(Y,16,47)*(128+127*gte(X,32))'";
}

}  // namespace

TEST_CASE("the display matrix turns and mirrors the picture") {
  const Studio studio;
  studio.ffmpeg(quadrants() + " -pix_fmt yuv420p v.mp4");
  const std::pair<std::array<int, 4>, const char*> cases[] = {
      {{0, 1, -1, 0}, "BRWG"},  {{-1, 0, 0, -1}, "WBGR"}, {{0, -1, 1, 0}, "GWRB"},
      {{-1, 0, 0, 1}, "GRWB"},  {{1, 0, 0, -1}, "BWRG"},  {{0, 1, 1, 0}, "RBGW"},
      {{0, -1, -1, 0}, "WGBR"}, {{0, 0, 0, 0}, "RGBW"}};
  for (const auto& [matrix, expected] : cases) {
    set_display_matrix(studio, "v.mp4", matrix);
    studio.must("v.mp4 --force");
    CHECK(corners(studio.frame("v")) == expected);
    CHECK(studio.frame("v").size() == (matrix[1] != 0 ? Size{32, 64} : Size{64, 32}));
  }
}

TEST_CASE("pixels are made square before the picture is turned and cropped") {
  const Studio studio;
  studio.ffmpeg(quadrants() + ",setsar=2 -pix_fmt yuv420p v.mp4");
  CHECK(field(*studio.report("v.mp4").find("source"), "width") == 128);
  set_display_matrix(studio, "v.mp4", {0, 1, -1, 0});
  studio.must("v.mp4 --force");
  CHECK(studio.frame("v").size() == Size{32, 128});
  CHECK(corners(studio.frame("v")) == "BRWG");
  studio.must("v.mp4 --id part --crop 32x60+0+68 --scale 0.5");
  CHECK(studio.frame("part").size() == Size{16, 30});
  CHECK(corners(studio.frame("part")) == "WGWG");
}

TEST_CASE("colours follow the matrix and range in the tags or else the size") {
  struct Case {
    double kr, kb;
    bool full;
    int bits;
    const char* size;
    const char* tags;
  };
  const Case test = GENERATE(
      Case{0.299, 0.114, false, 8, "64x720", "-colorspace smpte170m"},
      Case{0.2126, 0.0722, false, 8, "64x32", "-colorspace bt709"},
      Case{0.2126, 0.0722, true, 8, "64x32", "-colorspace bt709 -color_range pc"},
      Case{0.2126, 0.0722, false, 10, "64x32", "-colorspace bt709"},
      Case{0.2627, 0.0593, false, 10, "64x32", "-colorspace bt2020nc"},
      Case{0.299, 0.114, false, 8, "64x576", ""}, Case{0.2126, 0.0722, false, 8, "64x720", ""});
  INFO(test.size << " " << test.tags);
  const Color wanted{200, 60, 30};
  const double luma =
      (test.kr * wanted.r + (1 - test.kr - test.kb) * wanted.g + test.kb * wanted.b) / 255;
  const double cb = (wanted.b / 255.0 - luma) / (2 - 2 * test.kb);
  const double cr = (wanted.r / 255.0 - luma) / (2 - 2 * test.kr);
  const double unit = test.bits == 8 ? 1 : 4;
  const double swing = test.full ? 255 : 224;
  const Studio studio;
  studio.ffmpeg(flat_yuv(test.size, test.bits, unit * (test.full ? 255 * luma : 16 + 219 * luma),
                         unit * (128 + swing * cb), unit * (128 + swing * cr)) +
                " " + test.tags + " -c:v ffv1 v.mkv");
  studio.must("v.mkv");
  CHECK(distance(pixel_at(studio.frame("v"), 30, 16), wanted) <= 2);
}

TEST_CASE("every layout of samples gives the same colours") {
  const Studio studio;
  const std::vector<std::string> formats{
      "bgr24", "gbrp",    "gbrp10le", "rgb48be", "rgb565le", "argb",        "bgr0",
      "nv12",  "uyvy422", "yuv410p",  "yuv411p", "yuv440p",  "yuv422p10le", "yuv444p16be"};
  std::string outputs;
  std::string files;
  for (const std::string& format : formats) {
    outputs += fmt::format(" -pix_fmt {0} -c:v rawvideo {0}.nut", format);
    files += format + ".nut ";
  }
  studio.ffmpeg(quadrants() + outputs + " -c:v mjpeg -pix_fmt yuvj420p -q:v 1 mjpeg.avi");
  studio.must(files + "mjpeg.avi");
  for (const std::string& format : formats) {
    INFO(format);
    CHECK(corners(studio.frame(format)) == "RGBW");
  }
  CHECK(corners(studio.frame("mjpeg")) == "RGBW");
}

TEST_CASE("RGB and grey and palette footage comes through bit for bit") {
  const std::string format = GENERATE("rgb24", "gray", "pal8", "monob");
  const Studio studio;
  studio.ffmpeg("-f lavfi -i testsrc=s=67x35:d=0.04 -c:v png -pix_fmt " + format + " v.mov");
  studio.ffmpeg("-i v.mov -c copy -update 1 first.png");
  studio.must("v.mov");
  CHECK(largest_difference(studio.frame("v"), studio.image("first.png")) == 0);
}

TEST_CASE("chroma is interpolated and not repeated") {
  const Studio studio;
  studio.ffmpeg(
      "-f lavfi -i nullsrc=s=16x16:d=0.04,format=yuv420p,geq=128:96+8*X:128 -c:v ffv1 v.mkv");
  studio.must("v.mkv");
  const Image picture = studio.frame("v");
  for (int x = 2; x < 13; ++x) {
    CHECK(pixel_at(picture, x + 1, 8).b - pixel_at(picture, x, 8).b == Approx(4 * 2.017).margin(1));
  }
}

TEST_CASE("odd and tiny sizes keep their last row and column") {
  const Size size = GENERATE(Size{1, 1}, Size{3, 5}, Size{65, 33});
  const Studio studio;
  studio.ffmpeg(fmt::format(
      "-f lavfi -i nullsrc=s=80x40:d=0.04,format=yuv420p,"
      "geq='16+219*eq(X,{0}-1)*eq(Y,{1}-1)':128:128,crop={0}:{1}:0:0:exact=1 -c:v ffv1 v.mkv",
      size.width, size.height));
  studio.must("v.mkv");
  const Image expected = filled(size, [&](int x, int y) {
    return x == size.width - 1 && y == size.height - 1 ? white : black;
  });
  CHECK(largest_difference(studio.frame("v"), expected) == 0);
}

TEST_CASE("HDR is tone-mapped so that white is bright and highlights stay apart") {
  // Signal levels of black, reference white (203 cd/m²) and two highlights.
  const auto [transfer, levels] = GENERATE(table<std::string, std::array<double, 4>>(
      {{"smpte2084", {0, 0.58, 0.65, 0.75}}, {"arib-std-b67", {0, 0.75, 0.87, 1}}}));
  const Studio studio;
  studio.ffmpeg(
      fmt::format("-f lavfi -i nullsrc=s=64x16:d=0.04,format=yuv420p10le,"
                  "geq='64+876*if(lt(X,32),if(lt(X,16),{},{}),if(lt(X,48),{},{}))':512:512 "
                  "-colorspace bt2020nc -color_primaries bt2020 -color_trc {} -c:v ffv1 v.mkv",
                  levels[0], levels[1], levels[2], levels[3], transfer));
  studio.must("v.mkv");
  const Image picture = studio.frame("v");
  CHECK(pixel_at(picture, 8, 8) == black);
  // Reference white becomes 0.75 of the display's, which is 226 at gamma 2.4.
  CHECK(distance(pixel_at(picture, 24, 8), {226, 226, 226}) <= 4);
  CHECK(pixel_at(picture, 40, 8).g > pixel_at(picture, 24, 8).g + 5);
  CHECK(pixel_at(picture, 56, 8).g > pixel_at(picture, 40, 8).g + 5);
  CHECK(pixel_at(picture, 56, 8).g < 255);
}

TEST_CASE("alpha is kept from every format that has it") {
  const std::string output =
      GENERATE("-c:v libvpx -auto-alt-ref 0 -pix_fmt yuva420p v.webm",
               "-c:v libvpx-vp9 -pix_fmt yuva420p v.webm",
               "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le v.mov", "-c:v qtrle v.mov",
               "v.apng", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse v.gif");
  INFO(output);
  const Studio studio;
  studio.ffmpeg(orange_badge() + " " + output);
  studio.must(output.substr(output.rfind(' ') + 1));
  CHECK(studio.clip("v").alpha);
  const Image picture = studio.frame("v", 1);
  CHECK(pixel_at(picture, 2, 2) == transparent);
  CHECK(distance(pixel_at(picture, 40, 32), {255, 128, 0, 255}) <= 6);
  if (!output.ends_with("gif")) CHECK(distance(pixel_at(picture, 24, 32), {255, 128, 0, 128}) <= 6);
}

TEST_CASE("scaling leaves no dark edge around transparency") {
  const Studio studio;
  studio.ffmpeg(orange_badge() + " -c:v qtrle v.mov");
  studio.must("v.mov --scale 0.3");
  const Image picture = studio.frame("v");
  int edge_pixels = 0;
  for (int x = 0; x < picture.size().width; ++x) {
    const Color colour = pixel_at(picture, x, 9);
    CHECK(distance(colour, colour.a == 0 ? transparent : Color{255, 128, 0, colour.a}) <= 3);
    if (colour.a > 0 && colour.a < 120) ++edge_pixels;
  }
  CHECK(edge_pixels >= 2);
}

TEST_CASE("an alpha channel that is opaque all over is dropped") {
  const std::string output = GENERATE("-c:v qtrle -pix_fmt argb v.mov",
                                      "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le v.mov");
  const Studio studio;
  studio.ffmpeg("-f lavfi -i testsrc=s=64x48:d=0.04,noise=alls=20 " + output);
  studio.must("v.mov");
  CHECK_FALSE(studio.clip("v").alpha);
  CHECK(read_text(studio / "clips/v/000000.png")[colour_type_offset] == 2);
}

TEST_CASE("interlaced footage loses its combs and trims to the same pixels") {
  const std::string output = GENERATE("-c:v mpeg2video -g 6 -q:v 1 -flags +ildct+ilme v.ts",
                                      "-c:v libx264 -g 6 -qp 4 -flags +ildct v.mp4");
  const Studio studio;
  studio.ffmpeg(
      "-f lavfi -i nullsrc=s=160x32:r=50:d=0.8,format=yuv420p,"
      "geq='16+219*between(X,3*N,3*N+24)':128:128,tinterlace=interleave_top,setfield=tff " +
      output);
  const std::string file = output.substr(output.rfind(' ') + 1);
  const auto combing = [](const Image& picture) {
    int sum = 0;
    for (int x = 0; x < 160; ++x)
      sum += std::abs(pixel_at(picture, x, 16).g - pixel_at(picture, x, 17).g);
    return sum;
  };
  studio.must(file);
  studio.must(file + " --id raw --deinterlace off");
  studio.must(file + " --id cut --from 12f --count 2");
  CHECK(studio.clip("v").frames.size() == 20);
  CHECK(combing(studio.frame("raw", 12)) > 1200);
  CHECK(combing(studio.frame("v", 12)) < 120);
  CHECK(read_text(studio / "clips/cut/000000.png") == read_text(studio / "clips/v/000012.png"));
}

TEST_CASE("a change of size or format midway is fitted into the first size") {
  const Studio studio;
  studio.ffmpeg(quadrants(10) + " -c:v libx264 -pix_fmt yuv420p a.ts" +
                " -c:v libx264 -pix_fmt yuv444p -s 128x64 b.ts" +
                " -c:v libx264 -pix_fmt yuv420p -vf scale=32:32,setsar=1 c.ts");
  studio.write(
      "v.ts", read_text(studio / "a.ts") + read_text(studio / "b.ts") + read_text(studio / "c.ts"));
  studio.must("v.ts");
  REQUIRE(studio.clip("v").frames.size() == 30);
  CHECK(studio.frame("v", 13).size() == Size{64, 32});
  CHECK(corners(studio.frame("v", 13)) == "RGBW");
  const Image boxed = studio.frame("v", 25);
  CHECK(pixel_at(boxed, 8, 8) == black);
  CHECK(distance(pixel_at(boxed, 22, 6), {255, 0, 0}) <= 10);
}

TEST_CASE("cropping and the nearest filter copy pixels exactly") {
  const Studio studio;
  const auto pattern = [](int x, int y) {
    return Color{static_cast<std::uint8_t>(x * 37), static_cast<std::uint8_t>(y * 91), 7};
  };
  studio.save("art/1.png", filled({20, 10}, pattern));
  studio.must("art --crop 7x5+3+2 --scale 3 --filter nearest");
  studio.must("art --id plain --crop 7x5+3+2");
  CHECK(largest_difference(studio.frame("art"), filled({21, 15}, [&](int x, int y) {
                             return pattern(3 + x / 3, 2 + y / 3);
                           })) == 0);
  CHECK(largest_difference(studio.frame("plain"), filled({7, 5}, [&](int x, int y) {
                             return pattern(3 + x, 2 + y);
                           })) == 0);
}

TEST_CASE("the project's width limits the default size but not a chosen one") {
  const Studio studio;
  studio.write("flipbook.json", R"({"width": 40, "height": 30})");
  studio.ffmpeg(quadrants() + " -pix_fmt yuv420p v.mp4");
  const auto width_with = [&](const std::string& options) {
    return field(studio.report("v.mp4 --estimate " + options), "width");
  };
  CHECK(width_with("") == 40);
  CHECK(width_with("--preset balanced") == 40);
  CHECK(width_with("--preset light") == 32);
  CHECK(width_with("--scale 1") == 64);
  CHECK(field(studio.report("v.mp4 --estimate --width 101"), "height") == 51);
}

TEST_CASE("streams are chosen by number") {
  const Studio studio;
  studio.ffmpeg(quadrants() + " " + numbered("10", 3) +
                " -f lavfi -i sine=r=8000:d=1 -f lavfi -i sine=r=16000:d=1" +
                " -map 0 -map 2 -map 1 -map 3 -c:v ffv1 -c:a flac v.mkv");
  studio.must("v.mkv");
  studio.must("v.mkv --id second --video-stream 1 --audio-stream 1");
  CHECK(corners(studio.frame("v")) == "RGBW");
  CHECK(studio.samples("clips/v/audio.flac").size() == 1600);
  CHECK(studio.numbers("second") == counting(0, 3));
  CHECK(studio.samples("clips/second/audio.flac").size() == 4800);
}

}  // namespace flipbook::test
