#include "formats/write/png/rgb_deflater.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "formats/base/limits.hpp"

namespace flipbook::core::deflating {
namespace {

constexpr int end_of_block = 256;
constexpr std::size_t bytes_a_band = 768 * 1024;  // which share a Huffman code and a hash table
constexpr int rows_a_sample = 16;                 // of those, to count symbols in
static_assert(bytes_a_band + 3 * max_image_side + 1 <= RgbMatcher::most_bytes);

// Writes a whole word each time, so it needs 8 bytes to spare.
struct BitWriter {
  bool has_room(std::uint64_t count) const { return filled + count < 64; }
  void add(std::uint64_t bits, std::uint64_t count) {
    pending |= bits << filled;
    filled += count;
  }
  void flush() {  // which leaves room for 56
    std::memcpy(at, &pending, sizeof pending);
    at += filled / 8;
    pending >>= filled & 56;
    filled &= 7;
  }
  void put(std::uint64_t bits, std::uint64_t count) {
    add(bits, count);
    flush();
  }

  std::uint8_t* at;
  std::uint64_t pending = 0;
  std::uint64_t filled = 0;
};

// Deflate writes a gap as one of 30 symbols, and then this many plain bits.
int distance_bits(int symbol) {
  return std::max(0, symbol / 2 - 1);
}

// For a gap of 2 or more. The symbol tells the highest bit and the one after it, as a float does.
constexpr std::uint32_t distance_symbol(std::uint32_t gap) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(gap))) >> 22) - 2 * 127;
}

int length_symbol(int pixels) {
  if (pixels == longest_match) return 285;
  const auto less_three = static_cast<unsigned>(3 * pixels - 3);
  const int bits = static_cast<int>(std::bit_width(less_three | 4)) - 3;
  return 257 + 4 * bits + static_cast<int>(less_three >> bits);
}

// Each step becomes a kind and a value, so that writing need not ask whether it is a match. The
// kind of a match is its length and its distance symbol, and its value is its gap. The lowest kinds
// are for bare pixels: that many bits, which are the value.
constexpr std::uint32_t match_kind(std::uint32_t length, std::uint32_t symbol) {
  return (1 + length) * 32 + symbol;
}
constexpr std::uint32_t uncoded_pixel = match_kind(1, distance_symbol(no_match));
constexpr std::uint32_t kind_count = match_kind(longest_match + 1, 0);

void classify(const Step* steps, std::size_t count, std::uint32_t* __restrict kinds,
              std::uint64_t* __restrict values) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t gap = gap_of(steps[i]);
    kinds[i] = match_kind(column_of(steps[i + 1]) - column_of(steps[i]), distance_symbol(gap));
    values[i] = gap;
  }
  std::fill_n(kinds + count, mask_items, 0);
  values[count] = 0;
}

}  // namespace

// Fits a Huffman code to some rows, and writes rows in it.
class StepWriter {
 public:
  void set_width(std::size_t width) {
    kinds_.resize(width + mask_items);
    values_.resize(width + 1);
  }

  void count_row(const std::uint8_t* row, std::span<const Step> steps) {
    ++byte_counts_[*row];
    classify_row(row, steps,
                 [&](std::size_t /*step*/, auto... bytes) { (++byte_counts_[bytes], ...); });
    for (const std::uint32_t kind : std::span(kinds_).first(steps.size() - 1)) ++kind_counts_[kind];
  }

  // ISA-L gives every symbol a code, short enough that any step fits one `put`.
  void fit_code() {
    std::ranges::fill(symbols_.lit_len_histogram, 1);
    std::ranges::fill(symbols_.dist_histogram, 1);
    for (int byte = 0; byte < 256; ++byte) {
      symbols_.lit_len_histogram[byte] += rows_a_sample * byte_counts_[byte];
    }
    for (int length = 1; length <= longest_match; ++length) {
      for (int symbol = 0; symbol < ISAL_DEF_DIST_SYMBOLS; ++symbol) {
        const std::uint32_t count = rows_a_sample * kind_counts_[match_kind(length, symbol)];
        symbols_.lit_len_histogram[length_symbol(length)] += count;
        symbols_.dist_histogram[symbol] += count;
      }
    }
    byte_counts_.fill(0);
    kind_counts_.fill(0);
    isal_create_hufftables(&code_, &symbols_);
    tabulate_kinds();
  }

  void begin_block(bool last, BitWriter& out) const {
    out.put((code_.deflate_hdr[0] & ~1U) | (last ? 1 : 0), 8);
    for (std::uint32_t i = 1; i < code_.deflate_hdr_count; ++i) out.put(code_.deflate_hdr[i], 8);
    const std::uint32_t rest = code_.deflate_hdr_extra_bits;
    out.put(code_.deflate_hdr[code_.deflate_hdr_count] & ((1U << rest) - 1), rest);
  }

  void write_symbol(int symbol, BitWriter& out) const {
    out.put(code_.lit_table[symbol], code_.lit_table_sizes[symbol]);
  }

  void write_row(const std::uint8_t* row, std::span<const Step> steps, BitWriter& out) {
    std::uint32_t* const kinds = kinds_.data();
    std::uint64_t* const values = values_.data();
    const auto& bits = code_.lit_table;
    const auto& sizes = code_.lit_table_sizes;
    classify_row(row, steps, [&](std::size_t step, std::size_t r, std::size_t g, std::size_t b) {
      const std::uint32_t size = sizes[r] + sizes[g] + sizes[b];
      values[step] = bits[r] | (bits[g] | std::uint64_t{bits[b]} << sizes[g]) << sizes[r];
      kinds[step] = size;
    });
    write_symbol(*row, out);
    out = write_steps(kinds, values, steps.size() - 1, out);
  }

 private:
  // Calls `visit` with the number and the bytes of each step that is a bare pixel.
  void classify_row(const std::uint8_t* row, std::span<const Step> steps, auto visit) {
    const std::size_t count = steps.size() - 1;
    classify(steps.data(), count, kinds_.data(), values_.data());
    for (std::size_t first = 0; first < count; first += mask_items) {
      BitMask bare = mask_where([&](std::size_t i) { return kinds_[first + i] == uncoded_pixel; });
      for (; bare != 0; bare &= bare - 1) {
        const std::size_t step = first + std::countr_zero(bare);
        const std::uint8_t* pixel = row + 1 + 3 * std::size_t{column_of(steps[step])};
        visit(step, pixel[0], pixel[1], pixel[2]);
      }
    }
  }

  void tabulate_kinds() {
    static_assert(IGZIP_DECODE_OFFSET == 0);
    for (std::uint32_t kind = 0; kind < match_kind(1, 0); ++kind) {
      scale_[kind] = 1;
      size_[kind] = kind;
    }
    for (int length = 1; length <= longest_match; ++length) {
      const std::uint64_t length_bits = code_.len_table[3 * length - 3] >> 5;
      const std::uint64_t length_size = code_.len_table[3 * length - 3] & 31;
      std::uint64_t first_gap = 0;
      for (int symbol = 0; symbol < ISAL_DEF_DIST_SYMBOLS; ++symbol) {
        const std::uint32_t kind = match_kind(length, symbol);
        const std::uint64_t bits = length_bits | std::uint64_t{code_.dcodes[symbol]} << length_size;
        const std::uint64_t size = length_size + code_.dcodes_sizes[symbol];
        base_[kind] = bits - (first_gap << size);
        scale_[kind] = std::uint64_t{1} << size;
        size_[kind] = size + distance_bits(symbol);
        first_gap += 1U << distance_bits(symbol);
      }
    }
  }

  // Two at a time, which nearly always fit one word.
  BitWriter write_steps(const std::uint32_t* kinds, const std::uint64_t* values, std::size_t count,
                        BitWriter start) const {
    BitWriter out = start;  // a local, which the bytes written cannot alias
    const auto bits = [&](std::size_t i) { return base_[kinds[i]] + values[i] * scale_[kinds[i]]; };
    for (std::size_t i = 0; i < count; i += 2) {
      const std::uint64_t second = bits(i + 1);
      const std::uint64_t second_size = size_[kinds[i + 1]];
      out.add(bits(i), size_[kinds[i]]);
      if (!out.has_room(second_size)) [[unlikely]] {
        out.flush();
      }
      out.put(second, second_size);
    }
    return {out.at, out.pending, out.filled};
  }

  // For each step of one row.
  std::vector<std::uint32_t> kinds_;
  std::vector<std::uint64_t> values_;

  std::array<std::uint32_t, 256> byte_counts_{};
  std::array<std::uint32_t, kind_count> kind_counts_{};
  isal_huff_histogram symbols_{};
  isal_hufftables code_{};

  // For each kind: a step is `size` bits, which are base + value * scale.
  std::array<std::uint64_t, kind_count> base_{};
  std::array<std::uint64_t, kind_count> scale_{};
  std::array<std::uint64_t, kind_count> size_{};
};

RgbDeflater::RgbDeflater(Vectors vectors)
    : vectors_(vectors), matcher_(vectors), writer_(std::make_unique<StepWriter>()) {}
RgbDeflater::~RgbDeflater() = default;

std::size_t RgbDeflater::compress(Size size, const Band& band, std::span<std::uint8_t> out) {
  const std::size_t width = size.width;
  const std::size_t row_bytes = 3 * width + 1;
  const std::size_t room_for_row = 7 * width + ISAL_DEF_MAX_HDR_SIZE + 32;
  if (std::endian::native != std::endian::little || out.size() < room_for_row) return 0;
  if (size.width > max_image_side) return 0;
  const int bands = static_cast<int>(row_bytes * size.height / bytes_a_band) + 1;
  const int band_rows = (size.height + bands - 1) / bands;
  writer_->set_width(width);

  BitWriter bits{out.data()};
  bits.put(0x0178, 16);  // zlib's header
  std::uint32_t checksum = 1;
  for (int top = 0; top < size.height; top += band_rows) {
    const int count = std::min(band_rows, size.height - top);
    const std::uint8_t* rows = band(top, count);
    checksum = libdeflate_adler32(checksum, rows, row_bytes * count);
    matcher_.match(rows, {size.width, count});
    run_with(vectors_, [&](auto) {
      for (int y = std::min(rows_a_sample, count) / 2; y < count; y += rows_a_sample) {
        writer_->count_row(rows + y * row_bytes, matcher_.steps(y));
      }
      writer_->fit_code();
    });
    for (int y = 0; y < count; ++y) {
      if (out.size() - (bits.at - out.data()) < room_for_row) return 0;
      if (y == 0) writer_->begin_block(top + count == size.height, bits);
      run_with(vectors_,
               [&](auto) { writer_->write_row(rows + y * row_bytes, matcher_.steps(y), bits); });
    }
    writer_->write_symbol(end_of_block, bits);
  }
  bits.put(0, -bits.filled % 8);
  for (int shift = 24; shift >= 0; shift -= 8) bits.put(checksum >> shift & 0xFF, 8);
  return bits.at - out.data();
}

}  // namespace flipbook::core::deflating
