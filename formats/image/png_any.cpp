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

// libpng knows no APNG, so it is given each frame as a PNG that stops after its pixels.
Bytes frame_as_png(const PngFile& png, const PngFrame& frame) {
  PngHeader header = png.header;
  header.size = frame.size;
  Bytes file = start_png(header);
  if (header.type == PngType::palette) append_chunk(file, "PLTE", png.palette);
  if (!png.transparency.empty()) append_chunk(file, "tRNS", png.transparency);
  for (const ByteView piece : frame.deflated) append_chunk(file, "IDAT", piece);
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
