#include <cstring>
#include <memory>

#include <libdeflate.h>
#include <zlib.h>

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

// Inflates a stream a part at a time.
class Inflow {
 public:
  explicit Inflow(const std::vector<ByteView>& pieces) : rest_(pieces.rbegin(), pieces.rend()) {
    inflateInit(&zlib_);  // if this fails, so does all that follows
  }
  Inflow(const Inflow&) = delete;
  Inflow& operator=(const Inflow&) = delete;
  ~Inflow() { inflateEnd(&zlib_); }

  // After the last part the stream must end, and its checksum match.
  bool fill(std::span<std::uint8_t> into, bool is_last) {
    zlib_.next_out = into.data();
    zlib_.avail_out = static_cast<uInt>(into.size());
    int state = Z_OK;
    while (state == Z_OK && (zlib_.avail_out > 0 || is_last)) {
      for (; zlib_.avail_in == 0 && !rest_.empty(); rest_.pop_back()) {
        zlib_.next_in = const_cast<Bytef*>(rest_.back().data());
        zlib_.avail_in = static_cast<uInt>(rest_.back().size());
      }
      state = inflate(&zlib_, Z_NO_FLUSH);
    }
    return zlib_.avail_out == 0 && state == (is_last ? Z_STREAM_END : Z_OK);
  }

 private:
  z_stream zlib_{};
  std::vector<ByteView> rest_;  // the next one last
};

}  // namespace

FastPngDecoder::FastPngDecoder()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {}

bool FastPngDecoder::take_on(const PngFile& png, const PngFrame& frame) {
  const PngHeader& header = png.header;
  if (header.depth != 8 || header.interlaced || header.model() != ColourModel::rgb) return false;
  const bool indexed = header.type == PngType::palette;
  if (indexed ? !fill_palette(png, palette_) : !png.transparency.empty()) return false;
  if (!inflater_ || !check_png_frame(png, frame)) return false;
  channels_ = header.channels();
  width_ = frame.size.width;
  return true;
}

bool FastPngDecoder::inflate(const PngFile& png, const PngFrame& frame) {
  if (!take_on(png, frame)) return false;
  // A row of zeros stands above the first.
  const std::size_t inflated = stride() * frame.size.height;
  if (rows_.size() < stride() + inflated) rows_.resize(stride() + inflated);
  std::memset(rows_.data(), 0, stride());
  const ByteView deflated = join_pieces(frame.deflated, joined_);
  return libdeflate_zlib_decompress(inflater_.get(), deflated.data(), deflated.size(),
                                    &rows_[stride()], inflated, nullptr) == LIBDEFLATE_SUCCESS;
}

// In rising order. Null for a filter that PNG does not have.
const std::uint8_t* FastPngDecoder::unfiltered_row(int y) {
  std::uint8_t* row = &rows_[stride() * (y + 1) + 1];
  return unfilter_row(PngFilter{row[-1]}, channels_, row - stride(), row, width_) ? row : nullptr;
}

// `rows_` starts with row `first`.
bool FastPngDecoder::place_rows(int first, int end, Image& into) {
  for (int y = first; y < end; ++y) {
    const std::uint8_t* row = unfiltered_row(y - first);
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

bool FastPngDecoder::decode(const PngFile& png, Image& into) {
  if (!inflate(png, png.still)) return false;
  into.resize(png.still.size);
  into.opaque = true;
  return place_rows(0, png.still.size.height, into);
}

Pieces FastPngDecoder::begin(const PngFile& png, Image& into) {
  if (!take_on(png, png.still)) return nullptr;
  const Size size = png.still.size;
  into.resize(size);
  into.opaque = true;
  rows_.assign(stride() * (1 + rows_a_piece(size.width)), 0);
  const auto inflow = std::make_shared<Inflow>(png.still.deflated);
  return in_bands(size.width, size.height, [this, inflow, &into](int first, int end) -> Status {
    const std::span band(&rows_[stride()], stride() * (end - first));
    if (!inflow->fill(band, end == into.size().height) || !place_rows(first, end, into))
      return Error();
    std::memcpy(rows_.data(), band.last(stride()).data(), stride());  // to stand above the next
    return {};
  });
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
