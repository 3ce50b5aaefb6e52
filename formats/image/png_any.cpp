#include <csetjmp>
#include <cstring>
#include <string>

#include <png.h>

#include "formats/image/decoders.hpp"
#include "formats/image/png_rows.hpp"

namespace flipbook::core {
namespace {

struct PngInput {
  ByteView rest;
  std::string failure = "out of memory";
};

void on_png_error(png_structp png, png_const_charp message) {
  static_cast<PngInput*>(png_get_error_ptr(png))->failure = message;
  png_longjmp(png, 1);
}

void on_png_read(png_structp png, png_bytep into, std::size_t count) {
  ByteView& rest = static_cast<PngInput*>(png_get_io_ptr(png))->rest;
  if (count > rest.size()) png_error(png, "the file is cut short");
  std::memcpy(into, rest.data(), count);
  rest = rest.subspan(count);
}

// libpng leaves this function by longjmp, so nothing in it may have a destructor.
bool run_libpng(png_structp png, png_infop info, Size size, Image& into) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // all that isn't pixels
  png_read_info(png, info);
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < size.height; ++y) png_read_row(png, into.row(y), nullptr);
  }
  png_read_end(png, nullptr);
  return true;
}

}  // namespace

Status decode_any_png(ByteView file, Size size, Image& into) {
  into.resize(size);  // first, since it may throw
  PngInput input{file};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, on_png_error,
                                           [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &input, on_png_read);
  const bool decoded = info && run_libpng(png, info, size, into);
  png_destroy_read_struct(&png, &info, nullptr);
  if (!decoded) return Error{.message = "the PNG is damaged (" + input.failure + ")"};
  into.opaque = all_opaque(into.row(0), into.bytes().size() / 4);
  return {};
}

}  // namespace flipbook::core
