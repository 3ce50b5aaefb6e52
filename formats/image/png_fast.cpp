#include <cstring>
#include <string_view>

#include <libdeflate.h>

#include "formats/image/decoders.hpp"
#include "formats/image/png_rows.hpp"

namespace flipbook::core {
namespace {

struct PngChunk {
  std::string_view type;
  ByteView data;
};

struct PngContents {
  int channels = 0;
  ByteView palette;
  ByteView transparency;
  ByteView deflated;
};

// Takes a whole chunk with a good checksum off the front of `rest`.
std::optional<PngChunk> take_chunk(ByteView& rest) {
  constexpr std::size_t framing = 12;  // length, type and checksum
  if (rest.size() < framing) return {};
  const std::size_t length = big_endian_32(rest.data());
  if (length > rest.size() - framing) return {};
  const std::uint8_t* type = rest.data() + 4;
  if (libdeflate_crc32(0, type, 4 + length) != big_endian_32(type + 4 + length)) return {};
  rest = rest.subspan(framing + length);
  return PngChunk{{reinterpret_cast<const char*>(type), 4}, {type + 4, length}};
}

// 0 when the header asks for anything that the fast path leaves out.
int fast_channels(ByteView header) {
  if (header.size() != 13 || header[8] != 8 || header[10] || header[11] || header[12]) return 0;
  const int color_type = header[9];
  return color_type == 2 ? 3 : color_type == 6 ? 4 : color_type == 3 ? 1 : 0;
}

// A lone IDAT chunk is inflated where it lies.
ByteView append_data(ByteView so_far, ByteView more, Bytes& joined) {
  if (so_far.empty()) return more;
  if (so_far.data() != joined.data()) joined.assign(so_far.begin(), so_far.end());
  joined.insert(joined.end(), more.begin(), more.end());
  return joined;
}

std::optional<PngContents> read_chunks(ByteView rest, Bytes& joined) {
  const auto header = take_chunk(rest);
  if (!header) return {};
  PngContents png{.channels = fast_channels(header->data)};
  if (png.channels == 0) return {};
  while (const auto chunk = take_chunk(rest)) {
    if (chunk->type == "IEND") return png;
    if (chunk->type == "IDAT") {
      png.deflated = append_data(png.deflated, chunk->data, joined);
    } else if (chunk->type == "PLTE") {
      png.palette = chunk->data;
    } else if (chunk->type == "tRNS") {
      png.transparency = chunk->data;
    } else if (chunk->type[0] < 'a') {
      return {};  // a capital marks a chunk that may not be ignored
    }
  }
  return {};
}

std::optional<PngPalette> make_palette(const PngContents& png) {
  const std::size_t count = png.palette.size() / 3;
  PngPalette palette;
  if (png.channels == 1 && (count == 0 || png.palette.size() % 3 != 0)) return {};
  if (count > palette.size() || png.transparency.size() > (png.channels == 1 ? count : 0))
    return {};
  palette.fill({0, 0, 0, 0xff});
  for (std::size_t i = 0; i < count; ++i) std::memcpy(palette[i].data(), &png.palette[3 * i], 3);
  for (std::size_t i = 0; i < png.transparency.size(); ++i) palette[i][3] = png.transparency[i];
  return palette;
}

}  // namespace

FastPngDecoder::FastPngDecoder()
    : inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {}

bool FastPngDecoder::decode(ByteView file, Size size, Image& into) {
  const auto png = read_chunks(file.subspan(png_signature.size()), joined_);
  if (!png || !inflater_) return false;
  const auto palette = make_palette(*png);
  if (!palette) return false;

  // A row of zeros stands above the first.
  const std::size_t width = size.width;
  const std::size_t stride = 1 + width * png->channels;
  const std::size_t inflated = stride * size.height;
  if (rows_.size() < stride + inflated) rows_.resize(stride + inflated);
  std::memset(rows_.data(), 0, stride);
  if (libdeflate_zlib_decompress(inflater_.get(), png->deflated.data(), png->deflated.size(),
                                 &rows_[stride], inflated, nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }

  into.resize(size);
  into.opaque = true;
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* row = &rows_[stride * (y + 1) + 1];
    if (!unfilter_row(PngFilter{row[-1]}, png->channels, row - stride, row, width)) return false;
    if (png->channels == 3) {
      expand_rgb_row(row, into.row(y), width);
      continue;
    }
    if (png->channels == 1) {
      expand_palette_row(row, *palette, into.row(y), width);
    } else {
      std::memcpy(into.row(y), row, 4 * width);
    }
    into.opaque = into.opaque && all_opaque(into.row(y), width);
  }
  return true;
}

}  // namespace flipbook::core
