#include "formats/image/bmp_header.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "formats/image/decoders.hpp"
#include "formats/image/profiles.hpp"

namespace flipbook::core {
namespace {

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

Error unsupported_bmp(std::string_view kind) {
  return {.code = ErrorCode::unsupported,
          .message = fmt::format("the BMP {}, which cannot be read; save it as a PNG", kind)};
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

}  // namespace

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
    Result<Bytes> profile = calibrated_bmp_profile(info);
    if (profile) into.profile = std::move(*profile);
    if (!profile) into.flaws.emplace_back(damaged_profile);
  }
}

ByteView unwrap_bmp(ByteView file) {
  if (format_by_signature(file) != ImageFormat::bmp) return file;
  const BmpCompression compression = BmpInfo(file).compression();
  const ByteView inner = part_of(file, bmp_pixels_start(file));
  const auto format = format_by_signature(inner);
  const bool wraps = (compression == BmpCompression::jpeg && format == ImageFormat::jpeg) ||
                     (compression == BmpCompression::png && format == ImageFormat::png);
  return wraps ? inner : file;
}

Error damaged_bmp(std::string_view cause) {
  return {.message = fmt::format("the BMP is damaged ({})", cause)};
}

}  // namespace flipbook::core
