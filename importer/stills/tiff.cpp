#include <algorithm>
#include <array>
#include <bit>
#include <cstdarg>
#include <cstdio>

#include <Imath/half.h>
#include <fmt/core.h>
#include <tiffio.h>

#include "formats/base/names.hpp"
#include "formats/image/samples.hpp"
#include "importer/stills/formats.hpp"
#include "importer/stills/library_file.hpp"

namespace flipbook::core::importer {
namespace {

// How the samples of a page lie in the file. A strip counts as a tile that is as wide as the page.
struct TiffLayout {
  Size tile;
  int bits = 0;
  int samples = 0;  // of a pixel
  int format = SAMPLEFORMAT_UINT;
  bool planar = false;
};

std::uint16_t from_fraction(double value) {
  return static_cast<std::uint16_t>(value > 0 ? std::min(value, 1.0) * 65535 + 0.5 : 0);
}

// Whole bytes are in this machine's order by now, and other widths are packed from the top bit.
std::uint32_t whole_sample(const std::uint8_t* row, std::size_t index, int bits) {
  if (bits == 8) return row[index];
  if (bits == 16) return load_sample<std::uint16_t>(row, index);
  if (bits == 32) return load_sample<std::uint32_t>(row, index);
  std::uint32_t value = 0;
  for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
    value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
  }
  return value;
}

// From 0 to 65535.
std::uint16_t scaled_sample(const std::uint8_t* row, std::size_t index, const TiffLayout& layout) {
  if (layout.format != SAMPLEFORMAT_IEEEFP) {
    const std::uint64_t top = (std::uint64_t{1} << layout.bits) - 1;
    return static_cast<std::uint16_t>(rescale(whole_sample(row, index, layout.bits), top, 65535));
  }
  if (layout.bits == 64) return from_fraction(load_sample<double>(row, index));
  if (layout.bits == 32) return from_fraction(load_sample<float>(row, index));
  return from_fraction(imath_half_to_float(load_sample<std::uint16_t>(row, index)));
}

void put_sample(Raster& raster, std::uint8_t* row, std::size_t index, std::uint16_t value) {
  if (raster.sample_bytes == 1) {
    row[index] = static_cast<std::uint8_t>((value + 128) / 257);
  } else {
    store_sample<std::uint16_t>(row, index, value);
  }
}

struct TiffSource : LibraryFile {
  static TiffSource& of(thandle_t handle) { return *static_cast<TiffSource*>(handle); }

  static tmsize_t read(thandle_t handle, void* into, tmsize_t wanted) {
    TiffSource& self = of(handle);
    const std::size_t given = self.content->read(
        self.position, {static_cast<std::uint8_t*>(into), static_cast<std::size_t>(wanted)});
    self.position += given;
    return static_cast<tmsize_t>(given);
  }
  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    TiffSource& self = of(handle);
    return self.position = offset + (from == SEEK_CUR   ? self.position
                                     : from == SEEK_END ? self.size
                                                        : 0);
  }
  static tmsize_t write(thandle_t /*handle*/, void* /*from*/, tmsize_t /*bytes*/) { return -1; }
  static int close(thandle_t /*handle*/) { return 0; }
  static toff_t length(thandle_t handle) { return of(handle).size; }

  std::uint64_t position = 0;
};

class TiffFile final : public PictureFile {
 public:
  Status open(const fs::path& file);
  Status decode(std::size_t frame, Decoding& decoding) override;

 private:
  template <class T>
  T field(std::uint32_t tag, T absent = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), tag, &absent);
    return absent;
  }
  int short_field(std::uint32_t tag) const { return field<std::uint16_t>(tag); }
  std::uint32_t long_field(std::uint32_t tag) const { return field<std::uint32_t>(tag); }
  Error damage() const;

  Status turn_to(std::size_t page, Raster& raster);  // and describes it
  Result<TiffLayout> layout() const;
  Status read_samples(Raster& into, bool indexed);
  void copy_row(const std::uint8_t* in, const TiffLayout& layout, int plane, bool indexed,
                Region part, Raster& into) const;
  Status read_ycbcr(Raster& into);

  TiffSource source_;
  std::string complaint_;  // libtiff's first
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  std::vector<std::uint64_t> pages_;  // where each one's directory is
  Bytes tile_;
};

Error TiffFile::damage() const {
  // libtiff has several ways to say that it met the end of the file.
  const std::string lower = to_lower(complaint_);
  const bool ended =
      std::ranges::any_of(std::array{"read error", "not read", "seek error"},
                          [&](auto words) { return lower.find(words) != std::string::npos; });
  return damaged("TIFF", ended ? "the file is cut short" : complaint_);
}

Status TiffFile::open(const fs::path& file) {
  const auto listen = [](TIFF*, void* user, const char*, const char* format, std::va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    auto* complaint = static_cast<std::string*>(user);
    if (complaint != nullptr && complaint->empty()) *complaint = text.data();
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), listen, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), listen, nullptr);
  if (Status opened = source_.open(file); !opened) return opened;
  // Not mapped, since a renderer that rewrites the file would then end this program.
  tiff_.reset(TIFFClientOpenExt(file.string().c_str(), "rm", &source_, TiffSource::read,
                                TiffSource::write, TiffSource::seek, TiffSource::close,
                                TiffSource::length, nullptr, nullptr, options.get()));
  if (!tiff_) return damage();
  if (field<const std::uint8_t*>(TIFFTAG_DNGVERSION) != nullptr) {
    return unsupported_error(
        "this is a camera's raw picture; develop it, and export it as TIFF or PNG");
  }
  complaint_.clear();
  // A texture's further pages are its smaller copies.
  const bool is_texture = field<const char*>(TIFFTAG_PIXAR_TEXTUREFORMAT) != nullptr;
  do {
    const bool is_page =
        (long_field(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
    if (is_page) pages_.push_back(TIFFCurrentDirOffset(tiff_.get()));
  } while (!is_texture && TIFFReadDirectory(tiff_.get()) != 0);
  if (!complaint_.empty()) flaws.emplace_back("the file is damaged, so pages may be missing");
  if (pages_.empty()) return Error{.message = "this TIFF holds only a thumbnail"};
  frames = pages_.size();

  Raster first;
  if (Status turned = turn_to(0, first); !turned) return turned;
  upright = first.orientation.apply(first.size);
  return {};
}

Status TiffFile::turn_to(std::size_t page, Raster& raster) {
  if (TIFFSetSubDirectory(tiff_.get(), pages_[page]) == 0) return damage();
  const auto size = checked_size(long_field(TIFFTAG_IMAGEWIDTH), long_field(TIFFTAG_IMAGELENGTH));
  if (Status sized = assign(raster.size, size); !sized) return sized;
  raster.orientation = Orientation::of_exif_code(short_field(TIFFTAG_ORIENTATION));
  std::uint32_t length = 0;
  const std::uint8_t* profile = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &length, &profile);
  raster.profile.assign(profile, profile + length);
  return {};
}

Status TiffFile::decode(std::size_t frame, Decoding& decoding) {
  Raster& into = decoding.raster;
  complaint_.clear();
  if (Status turned = turn_to(frame, into); !turned) return turned;
  const int compression = short_field(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(compression)) == 0) {
    return unsupported_error(
        fmt::format("libtiff cannot read its compression (number {}); save it with "
                    "LZW or ZIP",
                    compression));
  }
  const int photometric = short_field(TIFFTAG_PHOTOMETRIC);
  if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
    TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  } else if (photometric == PHOTOMETRIC_YCBCR) {
    return read_ycbcr(into);
  } else if (photometric > PHOTOMETRIC_SEPARATED) {
    return unsupported_error(
        "its colours are Lab, or of another kind that is not read; save it as RGB");
  }
  into.model = photometric == PHOTOMETRIC_SEPARATED    ? ColourModel::cmyk
               : photometric <= PHOTOMETRIC_MINISBLACK ? ColourModel::grey
                                                       : ColourModel::rgb;
  if (Status read = read_samples(into, photometric == PHOTOMETRIC_PALETTE); !read) return read;
  if (photometric != PHOTOMETRIC_MINISWHITE) return {};
  const std::size_t pixel_bytes = std::size_t{1} * into.channels() * into.sample_bytes;
  for (std::size_t pixel = 0; pixel < into.samples.size(); pixel += pixel_bytes) {
    for (int byte = 0; byte < into.sample_bytes; ++byte) into.samples[pixel + byte] ^= 0xff;
  }
  return {};
}

Result<TiffLayout> TiffFile::layout() const {
  TiffLayout layout{.bits = short_field(TIFFTAG_BITSPERSAMPLE),
                    .samples = short_field(TIFFTAG_SAMPLESPERPIXEL),
                    .format = short_field(TIFFTAG_SAMPLEFORMAT),
                    .planar = short_field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
  const bool is_float = layout.format == SAMPLEFORMAT_IEEEFP;
  const bool is_whole = layout.format == SAMPLEFORMAT_UINT || layout.format == SAMPLEFORMAT_VOID;
  if (is_float ? layout.bits != 16 && layout.bits != 32 && layout.bits != 64
               : !is_whole || layout.bits < 1 || (layout.bits > 16 && layout.bits != 32)) {
    return unsupported_error(
        fmt::format("its samples are {}{}-bit numbers; save it with 8 or 16 bits",
                    is_float || is_whole ? "" : "signed ", layout.bits));
  }
  const std::uint32_t height = long_field(TIFFTAG_IMAGELENGTH);
  const auto tile =
      TIFFIsTiled(tiff_.get()) != 0
          ? checked_size(long_field(TIFFTAG_TILEWIDTH), long_field(TIFFTAG_TILELENGTH))
          : checked_size(long_field(TIFFTAG_IMAGEWIDTH),
                         std::min(height, field(TIFFTAG_ROWSPERSTRIP, height)));
  if (const Status sized = assign(layout.tile, tile); !sized) return sized.error();
  return layout;
}

Status TiffFile::read_samples(Raster& into, bool indexed) {
  const auto stored = layout();
  if (!stored) return stored.error();
  const int colours = indexed ? 1 : into.colours();
  if (stored->samples < colours || (indexed && stored->bits > 16)) {
    return damaged("TIFF", "its samples do not make up its colours");
  }
  // A channel of no stated meaning is alpha too: that is how Photoshop saves one.
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  const bool associated = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
  into.alpha = stored->samples == colours ? AlphaKind::none
               : associated               ? AlphaKind::premultiplied
                                          : AlphaKind::straight;
  into.sample_bytes = stored->bits > 8 || indexed ? 2 : 1;
  into.allocate();

  TIFF* tiff = tiff_.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::size_t stride = tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
  const auto [width, height] = stored->tile;
  const int planes = stored->planar ? std::min(stored->samples, colours + 1) : 1;
  if (stride * height > max_image_file_bytes) return damaged("TIFF", "it has too many channels");
  tile_.resize(stride * height);
  for (int plane = 0; plane < planes; ++plane) {
    const auto sample = static_cast<std::uint16_t>(plane);
    for (int top = 0; top < into.size.height; top += height) {
      for (int left = 0; left < into.size.width; left += width) {
        const Size part{std::min(width, into.size.width - left),
                        std::min(height, into.size.height - top)};
        const tmsize_t read = tiled
                                  ? TIFFReadTile(tiff, tile_.data(), left, top, 0, sample)
                                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, sample),
                                                         tile_.data(), std::ssize(tile_));
        if (read < static_cast<tmsize_t>(stride) * part.height) return damage();
        for (int y = 0; y < part.height; ++y) {
          copy_row(&tile_[stride * y], *stored, plane, indexed, {left, top + y, part}, into);
        }
      }
    }
  }
  return {};
}

// Into the first row of `part`.
void TiffFile::copy_row(const std::uint8_t* in, const TiffLayout& layout, int plane, bool indexed,
                        Region part, Raster& into) const {
  const int channels = into.channels();
  const int step = layout.planar ? 1 : layout.samples;
  std::uint8_t* out = into.row(part.y) + part.x * channels * into.sample_bytes;
  if (!indexed && step == channels && layout.bits == 8 * into.sample_bytes &&
      layout.format != SAMPLEFORMAT_IEEEFP) {
    std::copy_n(in, part.size.width * channels * into.sample_bytes, out);
    return;
  }
  std::array<const std::uint16_t*, 3> palette{};
  if (indexed) TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]);
  const int skipped = indexed ? 2 : 0;  // channels that are not stored
  for (int sample = plane; sample < std::min(plane + step, channels - skipped); ++sample) {
    for (std::size_t x = 0; std::cmp_less(x, part.size.width); ++x) {
      const std::size_t index = x * step + sample - plane;
      if (!indexed || sample > 0) {
        put_sample(into, out, x * channels + sample + skipped, scaled_sample(in, index, layout));
        continue;
      }
      const std::uint32_t entry = whole_sample(in, index, layout.bits);
      for (int c = 0; c < 3; ++c) put_sample(into, out, x * channels + c, palette[c][entry]);
    }
  }
}

Status TiffFile::read_ycbcr(Raster& into) {
  static_assert(std::endian::native == std::endian::little, "libtiff packs red in the lowest byte");
  into.model = ColourModel::rgb;
  into.alpha = AlphaKind::premultiplied;
  into.sample_bytes = 1;
  into.allocate();
  auto* pixels = reinterpret_cast<std::uint32_t*>(into.row(0));
  const int as_stored = short_field(TIFFTAG_ORIENTATION);
  const int read = TIFFReadRGBAImageOriented(tiff_.get(), into.size.width, into.size.height, pixels,
                                             as_stored, 1);
  return read != 0 ? Status() : damage();
}

}  // namespace

OpenedPicture open_tiff(const fs::path& file) {
  return open_as<TiffFile>(file);
}

}  // namespace flipbook::core::importer
