#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstring>
#include <memory>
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

// libpng leaves `start` and `read_rows` by longjmp, so nothing in them may have a destructor.
class Libpng {
 public:
  Libpng(const PngFile& png, const PngFrame& frame)
      : file_(frame_as_png(png, frame)),
        input_{file_, std::int64_t{frame.size.width} * frame.size.height},
        has_end_(png.ended),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &input_, on_png_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  Libpng(const Libpng&) = delete;
  Libpng& operator=(const Libpng&) = delete;
  ~Libpng() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // Gives the number of passes over the rows, or 0.
  int start(Raster& into) {
    if (!info_) return 0;
    if (setjmp(png_jmpbuf(png_))) return 0;
    png_set_read_fn(png_, &input_, on_png_read);
    png_set_option(png_, PNG_MAXIMUM_INFLATE_WINDOW, PNG_OPTION_ON);  // some writers understate it
    png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_read_info(png_, info_);
    png_set_expand(png_);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
    png_set_read_user_transform_fn(png_, on_png_row);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    into.alpha = png_get_channels(png_, info_) % 2 ? AlphaKind::none : AlphaKind::straight;
    into.sample_bytes = png_get_bit_depth(png_, info_) / 8;
    return passes;
  }

  // They are counted on from pass to pass.
  bool read_rows(int first, int end, Raster& into) {
    into.allocate_rows(std::min(end, into.size.height));
    if (lacks_only_its_ending()) return true;
    if (setjmp(png_jmpbuf(png_))) return lacks_only_its_ending();
    for (int y = first; y < end; ++y) png_read_row(png_, into.row(y % into.size.height), nullptr);
    return true;
  }

  Error failure() const {
    return damaged_png(input_.ran_out && !has_end_ ? "the file is cut short" : input_.failure);
  }

 private:
  bool lacks_only_its_ending() const { return input_.ran_out && input_.pixels_left == 0; }

  Bytes file_;
  PngInput input_;
  bool has_end_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Pieces begin_any_png(const PngFile& png, const PngFrame& frame, Raster& into) {
  if (png.header.type == PngType::palette && png.palette.empty()) {
    return ended(damaged_png("it has no palette"));
  }
  into.size = frame.size;
  into.model = png.header.model();
  const auto libpng = std::make_shared<Libpng>(png, frame);
  const int passes = libpng->start(into);
  if (passes == 0) return ended(libpng->failure());
  return in_bands(frame.size.width, passes * frame.size.height, [libpng, &into](int y, int end) {
    return libpng->read_rows(y, end, into) ? Status() : libpng->failure();
  });
}

}  // namespace flipbook::core
