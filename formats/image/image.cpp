#include "formats/image/image.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/edition.hpp"
#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/developer.hpp"
#include "formats/image/png.hpp"

namespace flipbook::core {
namespace {

// A thread that has once read a huge picture should not hold on to room for another.
constexpr std::size_t most_kept_raster_bytes = 64 * mebibyte;

Result<ImageFormat> format_of(ByteView file) {
  if (file.empty()) return Error{.message = "the file is empty"};
  if (const auto format = format_by_signature(file)) return *format;
  if (looks_like_tga(file)) return ImageFormat::tga;
  return Error{.message = "the file is not a PNG, JPEG, BMP or TGA image"};
}

Result<ImageOutline> outline_of(ByteView file) {
  const Result<ImageFormat> format = format_of(file);
  if (!format) return format.error();
  if (*format == ImageFormat::png) {
    Result<PngFile> png = read_png_chunks(file);
    if (!png) return png.error();
    return ImageOutline{png->orientation.apply(png->header.size),
                        png->claimed_frames > 1 || png->frames.size() > 1, std::move(png->flaws)};
  }
  if (plays_only_packs && *format != ImageFormat::jpeg) return not_as_packed();
  const Result<Size> size = *format == ImageFormat::jpeg  ? jpeg_size(file)
                            : *format == ImageFormat::bmp ? bmp_size(file)
                                                          : tga_size(file);
  if (!size) return size.error();
  return ImageOutline{*size};
}

Status decode_any(ByteView file, FastPngDecoder& fast, Raster& into) {
  const Result<ImageFormat> format = format_of(file);
  if (!format) return format.error();
  if (*format == ImageFormat::png) {
    const Result<PngFile> png = read_png_chunks(file);
    return png ? decode_png(*png, fast, into) : png.error();
  }
  into.reset();
  if (*format == ImageFormat::jpeg) return finish(begin_jpeg(file, into));
  if (plays_only_packs) return not_as_packed();
  return *format == ImageFormat::bmp ? decode_bmp(file, into) : decode_tga(file, into);
}

}  // namespace

struct ImageReader::Scratch {
  Bytes file;
  FastPngDecoder fast;
  Raster raster;
  Developer developer;
  Flaws flaws;

  // Whether a PNG needs no developing, and so can go straight into the Image.
  bool is_plain(const PngFile& png) {
    if (!png.still_is_first || png.orientation != Orientation{}) return false;
    flaws = png.flaws;
    const PngColours colours = png_colours(png, flaws);
    return !colours.narrow_range && !colours.hdr &&
           developer.is_srgb(colours.profile, png.header.model());
  }

  // Of `file`. It fails at once, with no message, for the rare kinds that cannot pause.
  Pieces begin_decoding(Image& into) {
    raster.reset();
    if (format_by_signature(file) == ImageFormat::jpeg)
      return then(begin_jpeg(file, raster), [&] { return developer.begin(raster, into); });
    if (format_by_signature(file) != ImageFormat::png) return ended(Error());
    const Result<PngFile> png = read_png_chunks(file);
    if (!png || !png->still_is_first || !check_png_frame(*png, png->still)) return ended(Error());
    if (Pieces quick = is_plain(*png) ? fast.begin(*png, into) : nullptr) return quick;
    return then(begin_any_png(*png, png->still, raster), [this, png, &into] {
      describe_png_raster(*png, png_colours(*png, flaws), raster);
      return developer.begin(raster, into);
    });
  }

  void trim() {
    if (raster.samples.capacity() > most_kept_raster_bytes) raster = {};
  }
};

ImageReader::ImageReader() : scratch_(std::make_unique<Scratch>()) {}
ImageReader::~ImageReader() = default;

Status ImageReader::read(const FileSource& files, const std::string& path, Image& into) {
  if (Status read = read_file(files, path, max_image_file_bytes, scratch_->file); !read)
    return read;
  return decode(scratch_->file, path, into);
}

Status ImageReader::decode(ByteView file, const std::string& path, Image& into) {
  Scratch& scratch = *scratch_;
  if (format_by_signature(file) == ImageFormat::png) {
    const Result<PngFile> png = read_png_chunks(file);
    if (png && scratch.is_plain(*png) && scratch.fast.decode(*png, into)) return {};
  }
  if (Status decoded = decode_raster(file, path, scratch.raster); !decoded) return decoded;
  const Status developed = scratch.developer.develop(scratch.raster, into);
  scratch.flaws = scratch.developer.flaws();
  scratch.trim();
  return developed ? developed : of_file(path, developed.error());
}

Pieces ImageReader::begin_reading(const FileSource& files, const std::string& path, Image& into) {
  const auto begin_decoding = [this, path, &into]() -> Pieces {
    return [this, path, &into, work = scratch_->begin_decoding(into)] {
      std::optional<Status> result = work();
      if (result) scratch_->trim();
      // That reads every kind, forgives what can be, and else says what is wrong.
      if (result && !*result) result = decode(scratch_->file, path, into);
      return result;
    };
  };
  return then(ended(read_file(files, path, max_image_file_bytes, scratch_->file)), begin_decoding);
}

const Flaws& ImageReader::flaws() const {
  return scratch_->flaws;
}

Status ImageReader::decode_raster(ByteView file, const std::string& path, Raster& into) {
  const Status decoded = decode_any(unwrap_bmp(file), scratch_->fast, into);
  return decoded ? decoded : of_file(path, decoded.error());
}

std::optional<ImageFormat> format_by_signature(ByteView start) {
  const std::string_view letters = as_letters(start);
  if (letters.starts_with(as_letters(png_signature))) return ImageFormat::png;
  if (letters.starts_with("\xff\xd8\xff")) return ImageFormat::jpeg;
  // Two letters say little, but the length of the header that follows is a small number.
  const std::uint32_t header_bytes = little_endian_at(start, 14, 4);
  if (letters.starts_with("BM") && header_bytes >= 12 && header_bytes <= 124) {
    return ImageFormat::bmp;
  }
  return {};
}

Result<ImageOutline> outline_image(ByteView file, const std::string& path) {
  const Result<ImageOutline> outline = outline_of(unwrap_bmp(file));
  return outline ? outline : of_file(path, outline.error());
}

Result<Size> read_image_size(const FileSource& files, const std::string& path) {
  // What turns a picture on its side may lie behind any amount of other data.
  Bytes file;
  if (Status read = read_file(files, path, max_image_file_bytes, file); !read) return read.error();
  const Result<ImageOutline> outline = outline_image(file, path);
  if (!outline) return outline.error();
  return outline->size;
}

Result<Size> checked_image_size(std::int64_t width, std::int64_t height, const std::string& path) {
  if (width <= 0 || height <= 0) return Error{.file = path, .message = "the image has no pixels"};
  if (std::max(width, height) > max_image_side) {
    return Error{
        ErrorCode::limit, path, "",
        fmt::format("the image is {}x{}, over the limit of 16,384 pixels a side", width, height)};
  }
  return Size{static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace flipbook::core
