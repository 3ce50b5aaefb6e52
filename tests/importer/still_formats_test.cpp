// Every picture format, by itself and in a folder. Other makers' programs write the files.
#include <fmt/core.h>
#include <lcms2.h>

#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

Image gradient(bool alpha, int shift = 0) {
  return filled({40, 24}, [&](int x, int y) {
    return Color{static_cast<std::uint8_t>(30 + 4 * x + shift),
                 static_cast<std::uint8_t>(200 - 5 * y), 90,
                 static_cast<std::uint8_t>(alpha ? 255 - 3 * x : 255)};
  });
}

// The picture, once it is known to be the same by itself and in a folder.
Image baked_both_ways(const Studio& studio, const std::string& file) {
  fs::remove_all(studio / "folder");
  fs::create_directory(studio / "folder");
  fs::copy_file(studio / file, studio / "folder" / file);
  studio.must(file + " --id alone --force");
  studio.must("folder --force");
  CHECK(read_text(studio / "clips/alone/000000.png") ==
        read_text(studio / "clips/folder/000000.png"));
  return studio.frame("alone");
}

std::vector<double> durations_ms(const Clip& clip) {
  const std::vector<Time> starts = frame_starts(clip);
  std::vector<double> durations;
  for (std::size_t i = 1; i < starts.size(); ++i)
    durations.push_back(to_ms(starts[i] - starts[i - 1]));
  return durations;
}

void save_adobe_rgb_profile(const fs::path& file) {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  cmsToneCurve* curve = cmsBuildGamma(nullptr, 563.0 / 256);
  cmsHPROFILE profile =
      cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data());
  CHECK(cmsSaveProfileToFile(profile, file.string().c_str()) != 0);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
}

}  // namespace

TEST_CASE("a picture is the same by itself, in a folder and in the player") {
  const Studio studio;
  studio.save("art.png", gradient(true));
  for (const std::string output :
       {"-depth 16 png64:v.png", "-set gamma 1 png32:v.png", "-interlace png png8:v.png",
        "-sampling-factor 2x2 v.jpg", "-colorspace cmyk v.jpg", "v.bmp",
        "-alpha off -colors 16 -compress rle bmp3:v.bmp", "-compress rle v.tga"}) {
    INFO(output);
    studio.tool("convert art.png " + output);
    const std::string file = output.substr(output.rfind("v."));
    CHECK(largest_difference(baked_both_ways(studio, file), studio.image(file)) == 0);
  }
}

TEST_CASE("frames that ffmpeg took from a video and tagged like it keep their values") {
  const std::string tags = GENERATE("bt709", "smpte170m");
  const Studio studio;
  studio.save("art.png", gradient(false));
  studio.ffmpeg(
      fmt::format("-i art.png -color_trc {0} -color_primaries {0} -vf "
                  "setparams=color_trc={0}:color_primaries={0} -update 1 v.png",
                  tags));
  REQUIRE_THAT(read_text(studio / "v.png"), has_text("gAMA") && has_text("cHRM"));
  CHECK(largest_difference(baked_both_ways(studio, "v.png"), gradient(false)) == 0);
}

TEST_CASE("a TIFF of any layout gives the picture that was saved in it") {
  const auto [alpha, options, tolerance] = GENERATE(table<bool, std::string, int>(
      {{false, "-compress none", 0},
       {true, "-compress lzw -define tiff:rows-per-strip=5", 0},
       {true, "-depth 16 -compress zip -define tiff:endian=msb", 0},
       {true, "-depth 12 -compress rle", 0},
       {false, "-depth 32", 0},
       {true, "-interlace plane -depth 16", 0},
       {true, "-define tiff:tile-geometry=16x16", 0},
       {false, "-define tiff:tile-geometry=32x16 -interlace plane", 0},
       {true, "-define quantum:format=floating-point -depth 32 -compress zip", 0},
       {false, "-define quantum:format=floating-point -depth 16 -compress zip", 1},
       {true, "-depth 16 -define tiff:alpha=associated", 0},
       {true, "-define tiff:alpha=unspecified", 0},
       {false, "-colorspace cmyk", 2},
       {false, "-alpha off -colorspace ycbcr -sampling-factor 1x1 -compress none", 3},
       {false, "-compress jpeg -quality 100", 3}}));
  INFO(options);
  const Studio studio;
  studio.save("art.png", gradient(alpha));
  studio.tool("convert art.png " + options + " v.tif");
  CHECK(largest_difference(baked_both_ways(studio, "v.tif"), gradient(alpha)) <= tolerance);
}

TEST_CASE("a TIFF of few colours, or a turned one, is as ImageMagick reads it") {
  const std::string options =
      GENERATE("-colors 200 -type palette", "-colors 13 -type palette -depth 4",
               "-colorspace gray -depth 2", "-colorspace gray -alpha copy -depth 16",
               "-monochrome -compress group4", "-monochrome -define quantum:polarity=min-is-white",
               "-orient right-top", "-orient left-bottom", "-orient bottom-left");
  INFO(options);
  const Studio studio;
  studio.save("art.png", gradient(false));
  studio.tool("convert art.png " + options + " tiff64:v.tif");
  studio.tool("convert v.tif -auto-orient -strip png32:read.png");
  CHECK(largest_difference(baked_both_ways(studio, "v.tif"), studio.image("read.png")) <= 1);
}

TEST_CASE("WebP and AVIF stills keep their colours and alpha") {
  const auto [command, tolerance] = GENERATE(table<std::string, int>(
      {{"cwebp -lossless art.png -o v.webp", 0},
       {"cwebp -q 100 -sharp_yuv art.png -o v.webp", 8},
       {"avifenc -s 10 --lossless art.png v.avif", 0},
       {"avifenc -s 10 --min 0 --max 0 -d 10 art.png v.avif", 1},
       {"avifenc -s 10 --min 0 --max 0 -d 12 --premultiply art.png v.avif", 1},
       {"avifenc -s 10 --min 0 --max 0 -y 420 -r limited --cicp 1/1/1 art.png v.avif", 6}}));
  INFO(command);
  const Studio studio;
  studio.save("art.png", gradient(true));
  studio.tool(command);
  const Image baked = baked_both_ways(studio, command.substr(command.rfind(' ') + 1));
  CHECK(largest_difference(baked, gradient(true)) <= tolerance);
}

TEST_CASE("an AVIF is cropped, turned and mirrored in that order") {
  const auto [avif, magick] = GENERATE(table<std::string, std::string>(
      {{"--irot 1", "-rotate -90"},
       {"--irot 2", "-rotate 180"},
       {"--imir 0", "-flip"},
       {"--irot 1 --imir 0", "-rotate -90 -flip"},
       {"--crop 4,2,30,20 --irot 3 --imir 1", "-crop 30x20+4+2 +repage -rotate 90 -flop"}}));
  INFO(avif);
  const Studio studio;
  studio.save("art.png", gradient(false));
  studio.tool("avifenc -s 10 --lossless " + avif + " art.png v.avif");
  studio.tool("convert art.png " + magick + " -strip png32:turned.png");
  studio.must("v.avif");
  CHECK(largest_difference(studio.frame("v"), studio.image("turned.png")) == 0);
}

TEST_CASE("an AVIF follows its code points, and is tone-mapped as HDR video is") {
  // Reference white is 0.58 in PQ, and becomes 226; 21.6% of white's light is 128.
  const auto [code_points, stored, shown] = GENERATE(
      table<std::string, std::uint8_t, std::uint8_t>({{"9/16/9", 148, 226}, {"1/8/1", 55, 128}}));
  const Studio studio;
  const Color grey{stored, stored, stored};
  studio.save("art.png", filled({16, 16}, [&](int, int) { return grey; }));
  studio.tool("avifenc -s 10 --min 0 --max 0 -d 10 --cicp " + code_points + " art.png v.avif");
  CHECK(distance(pixel_at(baked_both_ways(studio, "v.avif"), 8, 8), {shown, shown, shown}) <= 2);
}

TEST_CASE("a profile is applied in every format that holds one") {
  const Studio studio;
  save_adobe_rgb_profile(studio / "adobe.icc");
  studio.save("art.png", filled({16, 16}, [](int, int) { return Color{60, 160, 80}; }));
  studio.tool("convert art.png -profile adobe.icc v.tif");
  studio.tool("convert art.png -profile adobe.icc -define webp:lossless=true v.webp");
  studio.tool("avifenc -s 10 --lossless --icc adobe.icc art.png v.avif");
  for (const char* file : {"v.tif", "v.webp", "v.avif"}) {
    INFO(file);
    CHECK(distance(pixel_at(baked_both_ways(studio, file), 8, 8), {0, 161, 73}) <= 1);
  }
}

TEST_CASE("what a still says of its alpha yields to --alpha") {
  const Studio studio;
  studio.save("glow.png", filled({4, 4}, [](int, int) { return Color{128, 64, 0, 128}; }));
  studio.must("glow.png --alpha premultiplied");
  CHECK(pixel_at(studio.frame("glow"), 0, 0) == Color{255, 128, 0, 128});
  studio.tool("convert clips/glow/000000.png -define tiff:alpha=associated v.tif");
  studio.must("v.tif --alpha straight");
  CHECK(pixel_at(studio.frame("v"), 0, 0) == Color{128, 64, 0, 128});
}

TEST_CASE("an animated picture keeps each frame's time, and trims to the same pixels") {
  const std::string command =
      GENERATE("img2webp -d 100 0.png -d 250 1.png -d 40 2.png -o v.webp",
               "avifenc -s 6 --lossless --timescale 100 --duration 10 0.png --duration 25 1.png "
               "--duration 4 2.png v.avif");
  INFO(command);
  const Studio studio;
  for (int n = 0; n < 3; ++n) studio.save(fmt::format("{}.png", n), gradient(true, 9 * n));
  studio.tool(command);
  const std::string file = command.substr(command.rfind(' ') + 1);
  studio.must(file);
  CHECK(durations_ms(studio.clip("v")) == std::vector<double>{100, 250, 40});
  for (int n = 0; n < 3; ++n)
    CHECK(largest_difference(studio.frame("v", n), gradient(true, 9 * n)) == 0);
  studio.must(file + " --id end --from 2f --max-disk 1MiB --fit");
  CHECK(largest_difference(studio.frame("end"), gradient(true, 18)) == 0);

  CHECK_THAT(studio.must(file + " --id cells --grid 20x24").err, has_text("only the first"));
  studio.write("stills/" + file, read_text(studio / file));
  CHECK_THAT(studio.must("stills").err, has_text("only the first of its 3 frames"));
}

TEST_CASE("a TIFF's pages are frames at --fps") {
  const Studio studio;
  for (int n = 0; n < 3; ++n) studio.save(fmt::format("{}.png", n), gradient(false, 9 * n));
  studio.tool("convert 0.png 1.png 2.png v.tif");
  studio.must("v.tif --fps 5");
  CHECK(durations_ms(studio.clip("v")) == std::vector<double>{200, 200, 200});
  CHECK(largest_difference(studio.frame("v", 2), gradient(false, 18)) == 0);
  studio.tool("tiffset -s 33302 Plain v.tif");  // as a texture, whose pages are its smaller copies
  CHECK(field(studio.report("v.tif --force"), "frames") == 1);
}

TEST_CASE("a Lab TIFF is refused by name") {
  const Studio studio;
  studio.tool("convert -size 8x8 xc:green -colorspace lab v.tif");
  CHECK_THAT(studio.sceneimport("v.tif").err, has_text("Lab") && has_text("save it as RGB"));
}

TEST_CASE("JPEGs in a row are a video when the file's name says so") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 3) + " -q:v 2 v.mjpeg");
  studio.must("v.mjpeg");
  CHECK(studio.numbers("v") == counting(0, 3));
}

TEST_CASE("a PNG that lacks only its IEND is baked, with a warning") {
  const Studio studio;
  studio.save("whole.png", gradient(true));
  const std::string bytes = read_text(studio / "whole.png");
  studio.write("frames/1.png", bytes.substr(0, bytes.size() - 12));
  for (const std::string input : {"frames", "frames/1.png"}) {
    const Outcome outcome = studio.must(input + " --id v --force");
    CHECK_THAT(outcome.err, has_text("1.png") && has_text("IEND"));
    CHECK(largest_difference(studio.frame("v"), gradient(true)) == 0);
  }
}

TEST_CASE("a picture that is cut short is refused by name, and nothing is written") {
  const std::string command =
      GENERATE("convert art.png v.tif", "cwebp art.png -o v.webp", "avifenc -s 10 art.png v.avif",
               "ffmpeg -i art.png -update 1 v.exr");
  INFO(command);
  const Studio studio;
  studio.save("art.png", gradient(true));
  studio.tool(command);
  const std::string file = command.substr(command.rfind(' ') + 1);
  const std::string bytes = read_text(studio / file);
  studio.write("r/1" + file, bytes);
  studio.write("r/2" + file, bytes.substr(0, bytes.size() * 3 / 4));
  for (const std::string& input : {std::string("r"), "r/2" + file}) {
    const Outcome outcome = studio.sceneimport(input + " --id v");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text("2" + file) && has_text("is damaged"));
    CHECK_FALSE(fs::exists(studio / "clips/v"));
  }
}

}  // namespace flipbook::test
