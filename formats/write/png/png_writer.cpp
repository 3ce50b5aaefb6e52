#include "formats/write/png/png_writer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "formats/image/png_file.hpp"
#include "formats/write/png/palette.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint8_t filter_none = 0;
constexpr std::uint8_t filter_up = 2;

constexpr std::size_t chunk_overhead = 12;
// Below this, a code from a sample of the rows wastes more than its speed is worth.
constexpr int least_rgb_pixels = 33'000;
constexpr int thorough_level = 7;
// Indices that shrink less than this are a photograph in grey, which a slow search does not help.
constexpr std::size_t drawn_art_ratio = 4;

// Appends a PNG's chunks to memory that is large enough for any.
class ChunkWriter {
 public:
  ChunkWriter(AlignedBuffer& memory, Size size, PngType type)
      : file_(memory.reserve(most_png_bytes(size)), most_png_bytes(size)),
        end_(std::ranges::copy(png_signature, file_.data()).out) {
    begin("IHDR");
    put_number(size.width);
    put_number(size.height);
    put({8, static_cast<std::uint8_t>(type), 0, 0, 0});
    finish();
  }

  void begin(std::string_view type) {
    chunk_ = end_;
    end_ = std::ranges::copy(type, end_ + 4).out;
  }
  void put(std::initializer_list<std::uint8_t> bytes) { end_ = std::ranges::copy(bytes, end_).out; }
  void finish() {
    store(static_cast<std::uint32_t>(end_ - chunk_ - 8), chunk_);
    put_number(libdeflate_crc32(0, chunk_ + 4, end_ - chunk_ - 4));
  }

  // Returns the whole file. `deflate` is given room for the pixels, and says how much it took.
  std::span<const std::uint8_t> end_with_pixels(const auto& deflate) {
    begin("IDAT");
    end_ += deflate(std::span(end_, file_.data() + file_.size() - 2 * chunk_overhead));
    finish();
    begin("IEND");
    finish();
    return {file_.data(), end_};
  }

 private:
  static void store(std::uint32_t number, std::uint8_t* at) {
    for (int i = 0; i < 4; ++i) at[i] = static_cast<std::uint8_t>(number >> (24 - 8 * i));
  }
  void put_number(std::uint32_t number) { store(number, std::exchange(end_, end_ + 4)); }

  std::span<std::uint8_t> file_;
  std::uint8_t* end_;
  std::uint8_t* chunk_ = nullptr;
};

void put_palette(const std::vector<Color>& palette, ChunkWriter& png) {
  png.begin("PLTE");
  for (const Color colour : palette) png.put({colour.r, colour.g, colour.b});
  png.finish();
  if (palette.front().a == 255) return;
  png.begin("tRNS");
  for (const Color colour : palette) {
    if (colour.a < 255) png.put({colour.a});
  }
  png.finish();
}

using RowSet = std::array<const std::uint8_t*, 4>;

template <int Channels>
void subtract_rows(RowSet row, RowSet above, int width, std::uint8_t* __restrict out) {
  for (int x = 0; x < width; ++x) {
    for (int c = 0; c < Channels; ++c) {
      out[Channels * x + c] = static_cast<std::uint8_t>(row[c][x] - above[c][x]);
    }
  }
}

// Moves each sample, by at most `error`, to where its residual is a multiple of 2 * error + 1.
// `above` is the row as it was written, so errors do not add up down the picture.
void round_residuals(std::uint8_t* __restrict row, const std::uint8_t* above, int width,
                     int error) {
  const auto step = static_cast<std::uint16_t>(2 * error + 1);
  const auto reciprocal = static_cast<std::uint16_t>(65535 / step + 1);  // exact up to error 64
  for (int x = 0; x < width; ++x) {
    const std::uint8_t high = std::max(row[x], above[x]);
    const auto distance = static_cast<std::uint16_t>(high - std::min(row[x], above[x]) + error);
    const auto steps = static_cast<std::uint16_t>((std::uint32_t{distance} * reciprocal) >> 16);
    const auto move = static_cast<std::int16_t>(steps * step);
    const auto moved = static_cast<std::int16_t>(above[x] + (row[x] == high ? move : -move));
    row[x] = static_cast<std::uint8_t>(std::clamp<std::int16_t>(moved, 0, 255));
  }
}

}  // namespace

std::uint64_t most_png_bytes(Size size) {
  const std::uint64_t rows = (4ULL * size.width + 1) * size.height;
  return rows + rows / 256 + 2048;  // deflate's stored blocks; the chunks and a palette
}

PngWriter::PngWriter(int max_error, Vectors vectors)
    : max_error_(max_error),
      vectors_(vectors),
      rgb_(vectors),
      thorough_(nullptr, libdeflate_free_compressor) {}

std::span<const std::uint8_t> PngWriter::encode(Planes& picture) {
  const Size size = picture.size();
  const std::vector<Color> palette = index_colours(picture, indices_);
  const PngType direct = picture.has_alpha() ? PngType::rgba : PngType::rgb;
  ChunkWriter png(file_, size, palette.empty() ? direct : PngType::palette);
  if (!palette.empty()) put_palette(palette, png);
  return png.end_with_pixels([&](std::span<std::uint8_t> room) {
    return palette.empty() ? deflate_colours(picture, room) : deflate_indices(size, room);
  });
}

std::span<const std::uint8_t> PngWriter::encode_rgba(const Image& image) {
  const Size size = image.size();
  const auto rows = filter_bytes(image.row(0), {4 * size.width, size.height}, true);
  // Small pictures are goldens, kept for good. Large ones come by the hundred, so speed counts.
  const int level = rows.size() < 1'000'000 ? thorough_level : 1;
  return ChunkWriter(file_, size, PngType::rgba).end_with_pixels([&](std::span<std::uint8_t> room) {
    return deflate_thoroughly(rows, level, room);
  });
}

void PngWriter::round_colours(Planes& picture) const {
  const Size size = picture.size();
  run_with(vectors_, [&](auto) {
    for (int y = 0; y < size.height; ++y) {
      for (int plane = 0; plane < 3 && y > 0; ++plane) {
        round_residuals(picture.row(plane, y), picture.row(plane, y - 1), size.width, max_error_);
      }
      if (picture.has_alpha()) clear_unseen_colour(picture, y);
    }
  });
}

std::span<const std::uint8_t> PngWriter::filter_colours(const Planes& picture, int top, int count) {
  const int width = picture.size().width;
  const std::size_t row_bytes = 1 + static_cast<std::size_t>(width) * picture.count();
  std::uint8_t* out = rows_.reserve(row_bytes * count + deflating::RgbMatcher::overread);
  const auto* zeros = static_cast<std::uint8_t*>(std::memset(zeros_.reserve(width), 0, width));
  const auto row = [&](int y) {
    RowSet planes{};
    for (int i = 0; i < picture.count(); ++i) planes[i] = y < 0 ? zeros : picture.row(i, y);
    return planes;
  };
  run_with(vectors_, [&](auto) {
    for (int y = top; y < top + count; ++y, out += row_bytes) {
      *out = filter_up;
      if (picture.has_alpha()) {
        subtract_rows<4>(row(y), row(y - 1), width, out + 1);
      } else {
        subtract_rows<3>(row(y), row(y - 1), width, out + 1);
      }
    }
  });
  std::memset(out, 0, deflating::RgbMatcher::overread);
  return {rows_.data(), out};
}

// `size` is in bytes, and the rows follow each other from `row` on.
std::span<const std::uint8_t> PngWriter::filter_bytes(const std::uint8_t* row, Size size, bool up) {
  const std::size_t width = size.width;
  std::uint8_t* out = rows_.reserve((width + 1) * size.height);
  for (int y = 0; y < size.height; ++y, row += width) {
    *out++ = up ? filter_up : filter_none;
    out = up && y > 0
              ? std::transform(row, row + width, row - width, out, std::minus<std::uint8_t>())
              : std::copy_n(row, width, out);
  }
  return {rows_.data(), out};
}

std::size_t PngWriter::deflate_fast(std::span<const std::uint8_t> rows,
                                    std::span<std::uint8_t> out) {
  isal_zstream stream{};  // its init leaves the window's size unset, which changes the bytes
  isal_deflate_stateless_init(&stream);
  stream.level = 2;
  stream.level_buf = matcher_.reserve(ISAL_DEF_LVL2_DEFAULT);
  stream.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = const_cast<std::uint8_t*>(rows.data());
  stream.avail_in = static_cast<std::uint32_t>(rows.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<std::uint32_t>(out.size());
  isal_deflate_stateless(&stream);  // cannot fail: there is room to store the rows as they are
  return stream.total_out;
}

std::size_t PngWriter::deflate_thoroughly(std::span<const std::uint8_t> rows, int level,
                                          std::span<std::uint8_t> out) {
  if (std::exchange(thorough_level_, level) != level)
    thorough_.reset(libdeflate_alloc_compressor(level));
  if (!thorough_) return deflate_fast(rows, out);
  return libdeflate_zlib_compress(thorough_.get(), rows.data(), rows.size(), out.data(),
                                  out.size());
}

std::size_t PngWriter::deflate_colours(Planes& picture, std::span<std::uint8_t> out) {
  if (max_error_ > 0) round_colours(picture);
  const Size size = picture.size();
  if (!picture.has_alpha() && size.width * size.height >= least_rgb_pixels) {
    const auto band = [&](int top, int count) {
      return filter_colours(picture, top, count).data();
    };
    if (const std::size_t length = rgb_.compress(size, band, out); length > 0) return length;
  }
  return deflate_fast(filter_colours(picture, 0, size.height), out);
}

// Drawn art repeats whole tiles, which a filter would hide and only a thorough search finds.
std::size_t PngWriter::deflate_indices(Size size, std::span<std::uint8_t> out) {
  const std::size_t unfiltered = deflate_fast(filter_bytes(indices_.data(), size, false), out);
  std::span<const std::uint8_t> rows = filter_bytes(indices_.data(), size, true);
  const std::size_t filtered = deflate_fast(rows, out);
  if (filtered <= unfiltered && filtered * drawn_art_ratio > rows.size()) return filtered;
  if (unfiltered < filtered) rows = filter_bytes(indices_.data(), size, false);
  return deflate_thoroughly(rows, thorough_level, out);
}

}  // namespace flipbook::core
