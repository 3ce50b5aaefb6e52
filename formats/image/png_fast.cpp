#include <cstring>

#include <libdeflate.h>

#include "formats/image/png.hpp"

namespace flipbook::core {
namespace {

bool fill_palette(const PngFile& png, PngPalette& palette) {
  const std::size_t count = png.palette.size() / 3;
  if (count == 0 || png.palette.size() % 3 != 0) return false;
  if (count > palette.size() || png.transparency.size() > count) return false;
  palette.fill({0, 0, 0, 0xff});
  for (std::size_t i = 0; i < count; ++i) std::memcpy(palette[i].data(), &png.palette[3 * i], 3);
  for (std::size_t i = 0; i < png.transparency.size(); ++i) palette[i][3] = png.transparency[i];
  return true;
}

// A lone chunk is inflated where it lies.
ByteView join_pieces(const std::vector<ByteView>& pieces, Bytes& joined) {
  if (pieces.size() == 1) return pieces.front();
  joined.clear();
  for (const ByteView piece : pieces) joined.insert(joined.end(), piece.begin(), piece.end());
  return joined;
}

}  // namespace

FastPngDecoder::FastPngDecoder()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {}

bool FastPngDecoder::inflate(const PngFile& png, const PngFrame& frame) {
  const PngHeader& header = png.header;
  if (header.depth != 8 || header.interlaced || header.model() != ColourModel::rgb) return false;
  const bool indexed = header.type == PngType::palette;
  if (indexed ? !fill_palette(png, palette_) : !png.transparency.empty()) return false;
  if (!inflater_ || !check_png_frame(png, frame)) return false;
  channels_ = header.channels();
  width_ = frame.size.width;

  // A row of zeros stands above the first.
  const std::size_t stride = 1 + width_ * channels_;
  const std::size_t inflated = stride * frame.size.height;
  if (rows_.size() < stride + inflated) rows_.resize(stride + inflated);
  std::memset(rows_.data(), 0, stride);
  const ByteView deflated = join_pieces(frame.deflated, joined_);
  return libdeflate_zlib_decompress(inflater_.get(), deflated.data(), deflated.size(),
                                    &rows_[stride], inflated, nullptr) == LIBDEFLATE_SUCCESS;
}

// In rising order. Null for a filter that PNG does not have.
const std::uint8_t* FastPngDecoder::unfiltered_row(int y) {
  const std::size_t stride = 1 + width_ * channels_;
  std::uint8_t* row = &rows_[stride * (y + 1) + 1];
  return unfilter_row(PngFilter{row[-1]}, channels_, row - stride, row, width_) ? row : nullptr;
}

bool FastPngDecoder::decode(const PngFile& png, Image& into) {
  if (!inflate(png, png.still)) return false;
  into.resize(png.still.size);
  into.opaque = true;
  for (int y = 0; y < png.still.size.height; ++y) {
    const std::uint8_t* row = unfiltered_row(y);
    if (!row) return false;
    if (channels_ == 3) {
      expand_rgb_row(row, into.row(y), width_);
      continue;
    }
    if (channels_ == 1) {
      expand_palette_row(row, palette_, into.row(y), width_);
    } else {
      std::memcpy(into.row(y), row, 4 * width_);
    }
    into.opaque = into.opaque && all_opaque(into.row(y), width_);
  }
  return true;
}

bool FastPngDecoder::decode(const PngFile& png, const PngFrame& frame, Raster& into) {
  if (!inflate(png, frame)) return false;
  into.size = frame.size;
  into.alpha = channels_ == 3 ? AlphaKind::none : AlphaKind::straight;
  into.allocate();
  for (int y = 0; y < frame.size.height; ++y) {
    const std::uint8_t* row = unfiltered_row(y);
    if (!row) return false;
    if (channels_ == 1) {
      expand_palette_row(row, palette_, into.row(y), width_);
    } else {
      std::memcpy(into.row(y), row, into.row_bytes());
    }
  }
  return true;
}

}  // namespace flipbook::core
