#include <bit>
#include <csetjmp>
#include <cstring>
#include <string>

#include <png.h>

#include "formats/image/png.hpp"

namespace flipbook::core {
namespace {

struct PngInput {
  ByteView rest;
  std::int64_t pixels_left = 0;
  bool ran_out = false;
  std::string failure = "out of memory";
};

void append_32(Bytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

// libpng knows no APNG, so it is given each frame as a PNG that stops after its pixels. The CRCs,
// which were judged as the chunks were read, are left at 0.
Bytes frame_as_png(const PngFile& png, const PngFrame& frame) {
  Bytes file(png_signature.begin(), png_signature.end()), header;
  const auto pass_on = [&](std::string_view type, ByteView data) {
    append_32(file, data.size());
    for (const char letter : type) file.push_back(letter);
    file.insert(file.end(), data.begin(), data.end());
    append_32(file, 0);
  };
  for (const int side : {frame.size.width, frame.size.height}) append_32(header, side);
  for (const int byte :
       {png.header.depth, static_cast<int>(png.header.type), 0, 0, +png.header.interlaced})
    header.push_back(static_cast<std::uint8_t>(byte));
  pass_on("IHDR", header);
  if (png.header.type == PngType::palette) pass_on("PLTE", png.palette);
  if (!png.transparency.empty()) pass_on("tRNS", png.transparency);
  for (const ByteView piece : frame.deflated) pass_on("IDAT", piece);
  return file;
}

PngInput& input_of(png_structp png) {
  return *static_cast<PngInput*>(png_get_io_ptr(png));
}

void on_png_error(png_structp png, png_const_charp message) {
  static_cast<PngInput*>(png_get_error_ptr(png))->failure = message;
  png_longjmp(png, 1);
}

void on_png_read(png_structp png, png_bytep into, std::size_t count) {
  PngInput& input = input_of(png);
  input.ran_out = count > input.rest.size();
  if (input.ran_out) png_error(png, "pixels are missing");
  std::memcpy(into, input.rest.data(), count);
  input.rest = input.rest.subspan(count);
}

void on_png_row(png_structp png, png_row_infop row, png_bytep) {
  input_of(png).pixels_left -= row->width;
}

// libpng leaves this function by longjmp, so nothing in it may have a destructor.
bool run_libpng(png_structp png, png_infop info, Raster& into) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_option(png, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);  // some writers understate it
  png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  png_read_info(png, info);
  png_set_expand(png);
  if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
  png_set_read_user_transform_fn(png, on_png_row);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  into.alpha = png_get_channels(png, info) % 2 ? AlphaKind::none : AlphaKind::straight;
  into.sample_bytes = png_get_bit_depth(png, info) / 8;
  into.allocate();
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < into.size.height; ++y) png_read_row(png, into.row(y), nullptr);
  }
  return true;
}

struct Libpng {
  png_structp png = nullptr;
  png_infop info = nullptr;

  ~Libpng() { png_destroy_read_struct(&png, &info, nullptr); }
};

}  // namespace

Status decode_any_png(const PngFile& png, const PngFrame& frame, Raster& into) {
  if (png.header.type == PngType::palette && png.palette.empty()) {
    return damaged_png("it has no palette");
  }
  into.size = frame.size;
  into.model = png.header.model();
  const Bytes file = frame_as_png(png, frame);
  PngInput input{file, std::int64_t{frame.size.width} * frame.size.height};
  Libpng libpng;
  libpng.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, on_png_error,
                                      [](png_structp, png_const_charp) {});
  libpng.info = png_create_info_struct(libpng.png);
  png_set_read_fn(libpng.png, &input, on_png_read);
  if (libpng.info && run_libpng(libpng.png, libpng.info, into)) return {};
  if (input.ran_out && input.pixels_left == 0) return {};  // only zlib's ending is missing
  return damaged_png(input.ran_out && !png.ended ? "the file is cut short" : input.failure);
}

}  // namespace flipbook::core
