#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/profiles.hpp"
#include "formats/image/samples.hpp"

namespace flipbook::core {
namespace {

// What the headers say, whichever of Windows' and OS/2's versions they are.
struct BmpHeader {
  Size size;
  bool top_down = false;
  int bits = 0;                          // of a pixel
  bool run_length = false;               // RLE4, RLE8 or RLE24, by `bits`
  std::array<std::uint32_t, 4> masks{};  // of red, green, blue and alpha, above 8 bits
  bool declares_alpha = false;           // as against having a byte to spare
  ByteView palette;                      // blue, green and red
  std::size_t palette_stride = 4;
  ByteView pixels;  // and whatever follows them
};

constexpr std::size_t bmp_info_start = 14;

enum class BmpCompression : std::uint32_t { none, rle8, rle4, masks, jpeg, png, masks_with_alpha };

// The second header. Versions differ in where it stops, and the fields past that read as 0.
class BmpInfo {
 public:
  explicit BmpInfo(ByteView file)
      : length_(little_endian_at(file, bmp_info_start, 4)),
        bytes_(part_of(file, bmp_info_start, length_)) {}

  std::size_t length() const { return length_; }
  bool is_core() const { return length_ == 12; }  // with 16-bit sides, and no more fields
  bool is_os2() const { return length_ < 108 && length_ != 40 && length_ != 52 && length_ != 56; }
  std::uint32_t field(std::size_t at) const { return little_endian_at(bytes_, at, 4); }

  std::int64_t width() const { return is_core() ? half(4) : std::int32_t(field(4)); }
  std::int64_t height() const { return is_core() ? half(6) : std::int32_t(field(8)); }
  int bits() const { return half(is_core() ? 10 : 14); }
  BmpCompression compression() const { return BmpCompression{field(16)}; }
  std::uint32_t colours_used() const { return field(32); }

 private:
  int half(std::size_t at) const { return static_cast<int>(little_endian_at(bytes_, at, 2)); }

  std::size_t length_;
  ByteView bytes_;
};

std::uint32_t bmp_pixels_start(ByteView file) {
  return little_endian_at(file, 10, 4);
}

Error damaged_bmp(std::string_view cause) {
  return {.message = fmt::format("the BMP is damaged ({})", cause)};
}

Error unsupported_bmp(std::string_view kind) {
  return unsupported_error(fmt::format("the BMP {}, which cannot be read; save it as a PNG", kind));
}

bool is_one_run_of_bits(std::uint32_t mask) {
  return mask == 0 || std::countl_zero(mask) + std::popcount(mask) + std::countr_zero(mask) == 32;
}

// Returns how many bytes of masks follow the header.
Result<std::size_t> read_bmp_layout(ByteView file, const BmpInfo& info, BmpHeader& header) {
  const int bits = header.bits;
  if (bits != 24 && !(std::has_single_bit<unsigned>(bits) && bits <= 32)) {
    return unsupported_bmp(fmt::format("has {} bits a pixel", bits));
  }
  header.masks = {0xff0000, 0xff00, 0xff, bits == 32 ? 0xff000000 : 0};
  if (bits == 16) header.masks = {0x7c00, 0x3e0, 0x1f, 0};

  const BmpCompression compression = info.compression();
  header.run_length = (compression == BmpCompression::rle8 && bits == 8) ||
                      (compression == BmpCompression::rle4 && bits == 4) ||
                      (compression == BmpCompression::jpeg && bits == 24 && info.is_os2());
  if (header.run_length || compression == BmpCompression::none) return 0;
  if (compression == BmpCompression::masks && bits == 1) {
    return unsupported_bmp("has OS/2's fax compression");
  }
  const bool with_alpha = compression == BmpCompression::masks_with_alpha;
  if ((compression != BmpCompression::masks && !with_alpha) || bits < 16) {
    return unsupported_bmp(
        fmt::format("has compression {} at {} bits", static_cast<unsigned>(compression), bits));
  }
  // They are at the same place, whether the header includes them or stops before them.
  const std::size_t count = with_alpha || info.length() >= 56 ? 4 : 3;
  for (std::size_t i = 0; i < 4; ++i) {
    header.masks[i] = i < count ? little_endian_at(file, bmp_info_start + 40 + 4 * i, 4) : 0;
    if (bits < 32) header.masks[i] &= (1U << bits) - 1;
    if (!is_one_run_of_bits(header.masks[i])) return damaged_bmp("a channel's bits are scattered");
  }
  if (header.masks == std::array<std::uint32_t, 4>{}) return damaged_bmp("it has no channels");
  header.declares_alpha = header.masks[3] != 0;
  return std::max(40 + 4 * count, info.length()) - info.length();
}

// Nothing, if the fields are left at 0, as most writers leave them.
Result<Bytes> calibrated_bmp_profile(const BmpInfo& info) {
  std::array<Chromaticity, 3> corners;
  std::array<double, 3> gammas{}, white{};
  bool normalised = true;
  for (std::size_t i = 0; i < 3; ++i) {
    std::array<double, 3> xyz{};
    for (std::size_t c = 0; c < 3; ++c) {
      xyz[c] = info.field(60 + 12 * i + 4 * c) / double{1 << 30};
      white[c] += xyz[c];
    }
    const double sum = xyz[0] + xyz[1] + xyz[2];
    gammas[i] = info.field(96 + 4 * i) / 65'536.0;
    if (sum == 0 || gammas[i] == 0) return Bytes();
    gammas[i] = std::max(gammas[i], 1 / gammas[i]);  // writers differ on which way it goes
    corners[i] = {xyz[0] / sum, xyz[1] / sum};
    normalised = normalised && std::abs(sum - 1) < 0.01;
  }
  // The corners should be XYZ and add up to white, but are often xyz, which leaves white unsaid.
  const double sum = white[0] + white[1] + white[2];
  const Chromaticity point =
      normalised ? srgb_primaries.white : Chromaticity{white[0] / sum, white[1] / sum};
  return profile_of_primaries({corners[0], corners[1], corners[2], point}, gammas[0], gammas[1],
                              gammas[2]);
}

Result<BmpHeader> read_bmp_header(ByteView file) {
  const BmpInfo info(file);
  if (file.size() < bmp_info_start + info.length()) return damaged_bmp("the file is cut short");
  const Result<Size> size = checked_image_size(info.width(), std::abs(info.height()), "");
  if (!size) return size.error();
  BmpHeader header{.size = *size,
                   .top_down = info.height() < 0,
                   .bits = info.bits(),
                   .palette_stride = info.is_core() ? 3U : 4U};
  const Result<std::size_t> mask_bytes = read_bmp_layout(file, info, header);
  if (!mask_bytes) return mask_bytes.error();

  const std::uint64_t palette_start = bmp_info_start + info.length() + *mask_bytes;
  std::uint64_t colours = info.colours_used();
  if (colours == 0 && header.bits <= 8) colours = 1U << header.bits;
  const std::uint64_t palette_end = palette_start + colours * header.palette_stride;
  const std::uint64_t pixels_start = bmp_pixels_start(file) ? bmp_pixels_start(file) : palette_end;
  if (pixels_start < palette_start) return damaged_bmp("its pixels start inside its header");
  header.palette = part_of(file.first(std::min<std::uint64_t>(pixels_start, file.size())),
                           palette_start, palette_end - palette_start);
  header.pixels = part_of(file, pixels_start);
  if (header.pixels.empty()) return damaged_bmp("the file is cut short");
  if (header.bits <= 8 && header.palette.size() < 3) return damaged_bmp("it has no palette");
  return header;
}

// Sets the profile from a version 4 or 5 header, or adds a flaw.
void read_bmp_colour_space(ByteView file, Raster& into) {
  constexpr std::uint32_t calibrated = 0, embedded = 0x4d424544, linked = 0x4c494e4b;  // MBED, LINK
  const BmpInfo info(file);
  if (info.length() < 108) return;
  const std::uint32_t kind = info.field(56);
  if (kind == embedded) {
    const ByteView profile =
        part_of(file, std::uint64_t{info.field(112)} + bmp_info_start, info.field(116));
    into.profile.assign(profile.begin(), profile.end());
    if (profile.empty()) into.flaws.emplace_back(damaged_profile);
  } else if (kind == linked) {
    into.flaws.emplace_back("its colour profile is in another file, and was passed over");
  } else if (kind == calibrated) {
    if (!assign(into.profile, calibrated_bmp_profile(info)))
      into.flaws.emplace_back(damaged_profile);
  }
}

// Paints pixel `index` of those packed at `from`, for 24 bits or fewer with no masks.
void paint_bmp_pixel(const BmpHeader& header, const std::uint8_t* from, int index,
                     std::uint8_t* rgb) {
  const int bits = header.bits;
  const std::uint8_t* bgr = from + index * bits / 8;
  if (bits <= 8) {
    const unsigned entry = (*bgr >> (8 - bits - index * bits % 8)) & ((1U << bits) - 1);
    const ByteView colour = part_of(header.palette, entry * header.palette_stride, 3);
    static constexpr std::array<std::uint8_t, 3> black{};  // what Windows shows past the palette
    bgr = colour.size() == 3 ? colour.data() : black.data();
  }
  std::reverse_copy(bgr, bgr + 3, rgb);
}

// Calls paint(x, y, from, index) for each pixel that the runs set. False when they are cut short.
template <class Paint>
bool follow_bmp_runs(const BmpHeader& header, const Paint& paint) {
  const auto [width, height] = header.size;
  const int bits = header.bits;
  ByteView rest = header.pixels;
  int x = 0;
  for (int y = 0; y < height;) {
    if (rest.size() < 2) return y == height - 1 && x == width;
    const bool repeats = rest[0] > 0;
    const int count = repeats ? rest[0] : rest[1];
    constexpr int end_of_row = 0, end_of_picture = 1, jump = 2;
    if (repeats || count > jump) {
      const std::size_t start = repeats ? 1 : 2;
      const std::size_t bytes = ((repeats ? 1 : count) * bits + 7) / 8;
      if (rest.size() < start + bytes) return false;
      // A run of 4-bit pixels takes turns between two.
      const int period = !repeats ? count : bits == 4 ? 2 : 1;
      for (int i = 0; i < count && x < width; ++i) paint(x++, y, &rest[start], i % period);
      rest = part_of(rest, start + bytes + (repeats ? 0 : bytes % 2));
    } else if (count == end_of_row) {
      x = 0;
      ++y;
      rest = rest.subspan(2);
    } else if (count == end_of_picture) {
      break;
    } else {
      if (rest.size() < 4) return false;
      x = std::min(x + rest[2], width);
      y += rest[3];
      rest = rest.subspan(4);
    }
  }
  return true;
}

bool decode_bmp_runs(const BmpHeader& header, Raster& into) {
  if (!follow_bmp_runs(header, [](auto...) {})) return false;
  into.allocate();
  // What the runs skip has the palette's first colour, as in a bitmap that starts zeroed.
  const std::array<std::uint8_t, 3> zeros{};
  for (std::size_t i = 0; i < into.samples.size(); i += 3) {
    paint_bmp_pixel(header, zeros.data(), 0, &into.samples[i]);
  }
  return follow_bmp_runs(header, [&](int x, int y, const std::uint8_t* from, int index) {
    paint_bmp_pixel(header, from, index, into.row(y) + 3 * x);
  });
}

template <class Sample>
void unmask_bmp_row(const BmpHeader& header, const std::uint8_t* from, int channels,
                    std::uint8_t* row) {
  const std::size_t pixel_bytes = header.bits / 8, width = header.size.width;
  for (int c = 0; c < channels; ++c) {
    const std::uint32_t mask = header.masks[c];
    const int shift = std::countr_zero(mask) % 32;
    const std::uint32_t full = mask >> shift;
    if (sizeof(Sample) == 1 && full == 0xff && shift % 8 == 0) {
      const std::uint8_t* bytes = from + shift / 8;
      for (std::size_t x = 0; x < width; ++x) row[x * channels + c] = bytes[x * pixel_bytes];
      continue;
    }
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint32_t value =
          (little_endian(from + x * pixel_bytes, pixel_bytes) & mask) >> shift;
      store_sample<Sample>(row, x * channels + c,
                           full ? rescale(value, full, full_sample<Sample>) : 0);
    }
  }
}

bool decode_bmp_rows(const BmpHeader& header, Raster& into) {
  const auto [width, height] = header.size;
  const std::size_t row_bytes = (width * header.bits + 7) / 8, stride = (row_bytes + 3) / 4 * 4;
  if (header.pixels.size() < stride * (height - 1) + row_bytes) return false;
  const auto is_deep = [](std::uint32_t mask) { return std::popcount(mask) > 8; };
  if (header.masks[3]) into.alpha = AlphaKind::straight;
  if (std::ranges::any_of(header.masks, is_deep)) into.sample_bytes = 2;
  into.allocate();
  const auto unmask =
      into.sample_bytes == 1 ? unmask_bmp_row<std::uint8_t> : unmask_bmp_row<std::uint16_t>;
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* from = &header.pixels[stride * y];
    if (header.bits > 8) {
      unmask(header, from, into.channels(), into.row(y));
    } else {
      for (int x = 0; x < width; ++x) paint_bmp_pixel(header, from, x, into.row(y) + 3 * x);
    }
  }
  // The spare byte of a 32-bit pixel is alpha to the programs that write anything but 0 there.
  if (header.masks[3] && !header.declares_alpha && alpha_is_all_zero(into.samples)) {
    make_opaque(into.samples);
  }
  return true;
}

}  // namespace

ByteView unwrap_bmp(ByteView file) {
  if (format_by_signature(file) != ImageFormat::bmp) return file;
  const BmpCompression compression = BmpInfo(file).compression();
  const ByteView inner = part_of(file, bmp_pixels_start(file));
  const auto format = format_by_signature(inner);
  const bool wraps = (compression == BmpCompression::jpeg && format == ImageFormat::jpeg) ||
                     (compression == BmpCompression::png && format == ImageFormat::png);
  return wraps ? inner : file;
}

Result<Size> bmp_size(ByteView file) {
  const Result<BmpHeader> header = read_bmp_header(file);
  if (!header) return header.error();
  return header->size;
}

Status decode_bmp(ByteView file, Raster& into) {
  const Result<BmpHeader> header = read_bmp_header(file);
  if (!header) return header.error();
  into.size = header->size;
  into.orientation.flip_y = !header->top_down;
  if (!(header->run_length ? decode_bmp_runs : decode_bmp_rows)(*header, into)) {
    return damaged_bmp("the file is cut short");
  }
  read_bmp_colour_space(file, into);
  return {};
}

}  // namespace flipbook::core
