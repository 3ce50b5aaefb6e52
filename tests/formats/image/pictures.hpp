// Making picture files byte by byte, and asking other readers what they hold.
#pragma once

#include <array>
#include <initializer_list>

#include "formats/image/image.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using core::Bytes;
using core::ByteView;
using core::Size;
using Rgba = std::array<int, 4>;

Bytes noise(std::size_t count, unsigned seed = 1);
Bytes letters(std::string_view text);
Bytes joined(std::initializer_list<Bytes> parts);
Bytes big(int bytes_each, std::initializer_list<std::int64_t> numbers);
Bytes little(int bytes_each, std::initializer_list<std::int64_t> numbers);

struct Loaded {
  Size size;
  Bytes rgba;
  std::string flaws;  // a line each

  Rgba pixel(int x = 0, int y = 0) const;
};

// A file named "clips/a/7", by ImageReader::begin_reading.
struct InPieces {
  explicit InPieces(ByteView file);

  core::Image image;
  core::Status result;
  int pieces = 0;
};

// Also requires that the file's outline, and the routes through a Raster and in pieces, agree.
Loaded load(ByteView file);
std::string refusal(ByteView file);  // the message of the error that is required

// Runs a program on `input`, which is the file "in", and returns what it prints.
Bytes output_of(const std::string& command, ByteView input = {});
Bytes by_magick(const std::string& format, ByteView file, const std::string& options = "");
Bytes by_ffmpeg(const std::string& codec, ByteView file);
std::vector<std::uint16_t> by_stb(ByteView file);  // 16-bit RGBA

int distance(ByteView a, ByteView b);  // the largest between two samples
int distance(Rgba a, Rgba b);

struct PngKind {
  int type = 2;
  int depth = 8;
  bool interlaced = false;
};

Bytes deflated(ByteView bytes);
Bytes chunk(std::string_view type, ByteView data);
Bytes png_of(Size size, PngKind kind, const Bytes& chunks);    // between IHDR and IEND
Bytes noisy_png_rows(Size size, PngKind kind, unsigned seed);  // deflated, with every filter
Bytes png_palette_and_key(PngKind kind);                       // PLTE and tRNS, where they apply
std::vector<PngKind> every_png_kind();

Bytes exif_with_orientation(int code, bool big_endian);

// Made by LittleCMS.
Bytes adobe_rgb_profile();
Bytes srgb_profile();
Bytes linear_grey_profile();
Bytes cmyk_profile();

double srgb_level(double light);  // from 0..1 to 0..255

}  // namespace flipbook::test
