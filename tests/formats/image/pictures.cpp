#include "tests/formats/image/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <sstream>

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>
#include <stb/stb_image.h>
#include <zlib.h>

#include "formats/image/developer.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {
namespace {

Bytes saved(cmsHPROFILE profile) {
  cmsUInt32Number length = 0;
  REQUIRE(cmsSaveProfileToMem(profile, nullptr, &length));
  Bytes bytes(length);
  REQUIRE(cmsSaveProfileToMem(profile, bytes.data(), &length));
  cmsCloseProfile(profile);
  return bytes;
}

auto gamma_curve(double gamma) {
  return std::unique_ptr<cmsToneCurve, void (*)(cmsToneCurve*)>(cmsBuildGamma(nullptr, gamma),
                                                                cmsFreeToneCurve);
}

}  // namespace

Bytes noise(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Bytes bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

Bytes letters(std::string_view text) {
  return {text.begin(), text.end()};
}

Bytes joined(std::initializer_list<Bytes> parts) {
  Bytes all;
  for (const Bytes& part : parts) std::ranges::copy(part, std::back_inserter(all));
  return all;
}

Bytes little(int bytes_each, std::initializer_list<std::int64_t> numbers) {
  Bytes bytes;
  for (const std::int64_t number : numbers) {
    for (int i = 0; i < bytes_each; ++i)
      bytes.push_back(static_cast<std::uint8_t>(number >> 8 * i));
  }
  return bytes;
}

Bytes big(int bytes_each, std::initializer_list<std::int64_t> numbers) {
  Bytes bytes = little(bytes_each, numbers);
  for (auto at = bytes.begin(); at != bytes.end(); at += bytes_each) {
    std::reverse(at, at + bytes_each);
  }
  return bytes;
}

Rgba Loaded::pixel(int x, int y) const {
  const std::uint8_t* at = &rgba.at(4 * (y * size.width + x));
  return {at[0], at[1], at[2], at[3]};
}

InPieces::InPieces(ByteView file) {
  MemoryFiles files;
  files.put("clips/a/7", Bytes(file.begin(), file.end()));
  core::ImageReader reader;
  result = core::finish([&, work = reader.begin_reading(files, "clips/a/7", image)] {
    ++pieces;
    return work();
  });
}

Loaded load(ByteView file) {
  core::ImageReader reader;
  core::Image image;
  REQUIRE_OK(reader.decode(file, "a", image));
  Loaded loaded{image.size(), Bytes(image.bytes().begin(), image.bytes().end())};
  for (const std::string& flaw : reader.flaws()) loaded.flaws += flaw + "\n";
  bool opaque = true;
  for (std::size_t i = 3; i < loaded.rgba.size(); i += 4) opaque = opaque && loaded.rgba[i] == 255;
  CHECK(image.opaque == opaque);

  const InPieces pieced(file);
  REQUIRE_OK(pieced.result);
  CHECK(distance(pieced.image.bytes(), loaded.rgba) == 0);
  CHECK(pieced.image.opaque == opaque);

  const auto outline = core::outline_image(file, "a");
  REQUIRE_OK(outline);
  CHECK(outline->size == loaded.size);

  core::Raster raster;
  core::Developer developer;
  core::DeepImage deep;
  REQUIRE_OK(reader.decode_raster(file, "a", raster));
  REQUIRE_OK(developer.develop(raster, image));
  REQUIRE_OK(developer.develop(raster, deep));
  CHECK(distance(image.bytes(), loaded.rgba) == 0);
  CHECK(developer.flaws() == reader.flaws());
  const int margin = raster.profile.empty() ? 128 : 2 * 257;
  CHECK(std::ranges::equal(deep.samples(), loaded.rgba, [&](int wide, int narrow) {
    return std::abs(wide - 257 * narrow) <= margin;
  }));
  return loaded;
}

std::string refusal(ByteView file) {
  core::Image image;
  const core::Status status = core::ImageReader().decode(file, "clips/a/7", image);
  REQUIRE_FALSE(status);
  CHECK(status.error().file == "clips/a/7");
  const InPieces pieced(file);
  REQUIRE_FALSE(pieced.result);
  CHECK(pieced.result.error() == status.error());
  return status.error().message;
}

Bytes output_of(const std::string& command, ByteView input) {
  const TempDir folder;
  folder.write("in", std::string(input.begin(), input.end()));
  if (command.find("srgb.icc") != std::string::npos) {
    const Bytes srgb = srgb_profile();
    folder.write("srgb.icc", std::string(srgb.begin(), srgb.end()));
  }
  std::istringstream words(command);
  const Outcome outcome = run({{std::istream_iterator<std::string>(words), {}}, folder.path()});
  CAPTURE(command, outcome.err);
  REQUIRE(outcome.status == 0);
  return letters(outcome.out);
}

Bytes by_magick(const std::string& format, ByteView file, const std::string& options) {
  return output_of("convert " + format + ":in -auto-orient " + options + " -depth 8 rgba:-", file);
}

Bytes by_ffmpeg(const std::string& codec, ByteView file) {
  const std::string input = codec == "apng" ? "-f apng" : "-f image2 -c:v " + codec;
  return output_of(
      "ffmpeg -v error " + input + " -i in -fps_mode passthrough -pix_fmt rgba -f rawvideo -",
      file);
}

std::vector<std::uint16_t> by_stb(ByteView file) {
  Size size;
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(file.data(), static_cast<int>(file.size()), &size.width,
                               &size.height, nullptr, 4),
      stbi_image_free);
  REQUIRE(pixels);
  return {pixels.get(), pixels.get() + 4 * size.width * size.height};
}

int distance(ByteView a, ByteView b) {
  REQUIRE(a.size() == b.size());
  int most = 0;
  for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, std::abs(a[i] - b[i]));
  return most;
}

int distance(Rgba a, Rgba b) {
  return distance(Bytes(a.begin(), a.end()), Bytes(b.begin(), b.end()));
}

Bytes deflated(ByteView bytes) {
  const auto size = static_cast<uLong>(bytes.size());
  uLongf length = compressBound(size);
  Bytes packed(length);
  REQUIRE(compress2(packed.data(), &length, bytes.data(), size, 9) == Z_OK);
  packed.resize(length);
  return packed;
}

Bytes chunk(std::string_view type, ByteView data) {
  const Bytes body = joined({letters(type), Bytes(data.begin(), data.end())});
  const auto checksum = static_cast<std::int64_t>(crc32_z(0, body.data(), body.size()));
  return joined({big(4, {std::ssize(data)}), body, big(4, {checksum})});
}

Bytes png_of(Size size, PngKind kind, const Bytes& chunks) {
  const Bytes header = joined(
      {big(4, {size.width, size.height}), big(1, {kind.depth, kind.type, 0, 0, kind.interlaced})});
  return joined({letters("\x89PNG\r\n\x1a\n"), chunk("IHDR", header), chunks, chunk("IEND", {})});
}

Bytes noisy_png_rows(Size size, PngKind kind, unsigned seed) {
  using Pass = std::array<int, 4>;  // the first column and row, and the steps
  const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  const int bits = kind.depth * std::array{1, 0, 3, 1, 2, 0, 4}[kind.type];
  Bytes rows;
  for (const auto [x, top, step_x, step_y] :
       kind.interlaced ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
    const int width = (size.width - x + step_x - 1) / step_x;
    for (int y = top; width > 0 && y < size.height; y += step_y) {
      Bytes row =
          noise(1 + (width * bits + 7) / 8, 1000 * seed + static_cast<unsigned>(rows.size()));
      row[0] %= 5;
      if (rows.empty()) std::ranges::fill(row, 0);  // so that the key of tRNS is met
      std::ranges::copy(row, std::back_inserter(rows));
    }
  }
  return deflated(rows);
}

Bytes png_palette_and_key(PngKind kind) {
  if (kind.type == 3) {
    return joined(
        {chunk("PLTE", noise(3 << kind.depth)), chunk("tRNS", noise(1 << (kind.depth - 1), 2))});
  }
  return kind.type < 3 ? chunk("tRNS", Bytes(kind.type == 0 ? 2 : 6)) : Bytes();
}

std::vector<PngKind> every_png_kind() {
  std::vector<PngKind> kinds;
  for (const int type : {0, 2, 3, 4, 6}) {
    for (int depth = type == 0 || type == 3 ? 1 : 8; depth <= (type == 3 ? 8 : 16); depth *= 2) {
      for (const bool interlaced : {false, true}) kinds.push_back({type, depth, interlaced});
    }
  }
  return kinds;
}

Bytes exif_with_orientation(int code, bool big_endian) {
  const auto put = big_endian ? big : little;
  return joined({letters(big_endian ? "MM" : "II"), put(2, {42}), put(4, {8}),
                 put(2, {1, 0x112, 3}), put(4, {1}), put(2, {code, 0}), put(4, {0})});
}

Bytes adobe_rgb_profile() {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE corners{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
  const auto curve = gamma_curve(563 / 256.0);
  std::array curves{curve.get(), curve.get(), curve.get()};
  return saved(cmsCreateRGBProfile(&white, &corners, curves.data()));
}

Bytes srgb_profile() {
  return saved(cmsCreate_sRGBProfile());
}

Bytes linear_grey_profile() {
  return saved(cmsCreateGrayProfile(cmsD50_xyY(), gamma_curve(1).get()));
}

// Pale inks, well inside sRGB.
Bytes cmyk_profile() {
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 2.4);
  cmsSetDeviceClass(profile, cmsSigInputClass);
  cmsSetColorSpace(profile, cmsSigCmykData);
  cmsSetPCS(profile, cmsSigLabData);
  cmsStage* table = cmsStageAllocCLut16bit(nullptr, 3, 4, 3, nullptr);
  const auto sample = [](const cmsUInt16Number* inks, cmsUInt16Number* lab, void*) {
    const double c = inks[0] / 65535.0, m = inks[1] / 65535.0, y = inks[2] / 65535.0;
    const double light = 1 - inks[3] / 65535.0;
    const cmsCIELab colour{light * (100 - 25 * c - 25 * m - 15 * y), light * 15 * (m - c),
                           light * 15 * (y - c)};
    cmsFloat2LabEncodedV2(lab, &colour);
    return cmsInt32Number{1};
  };
  cmsStageSampleCLut16bit(table, sample, nullptr, 0);
  cmsPipeline* steps = cmsPipelineAlloc(nullptr, 4, 3);
  cmsPipelineInsertStage(steps, cmsAT_END, table);
  cmsWriteTag(profile, cmsSigAToB0Tag, steps);
  cmsPipelineFree(steps);
  return saved(profile);
}

double srgb_level(double light) {
  light = std::clamp(light, 0.0, 1.0);
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055);
}

}  // namespace flipbook::test
