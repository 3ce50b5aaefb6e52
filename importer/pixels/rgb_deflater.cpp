#include "importer/pixels/rgb_deflater.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

namespace flipbook::core::importer {
namespace {

constexpr int pair_hash_bits = 13;
constexpr int pixel_hash_bits = 12;
constexpr std::uint32_t deflate_window = 32768;
constexpr int longest_match = 258 / 3;  // in pixels, as are all lengths here
constexpr int long_match = 4;           // from here on, a match is measured rather than looked up
constexpr int end_of_block = 256;
constexpr int pixels_a_block = 128 * 1024;  // which share a Huffman code and a hash table
constexpr int rows_a_sample = 8;            // of those, to count symbols in

// Each step along a row writes three words: a pixel's bytes, or a length, a distance and nothing.
// They are numbered together, so that writing need not ask which kind of step it is.
constexpr int first_length_word = 256;  // that of length 0, which stands for nothing
constexpr int first_distance_word = first_length_word + longest_match + 1;  // that of distance 1
constexpr int word_count = first_distance_word + deflate_window;

}  // namespace

// The bits of each word, and how many they are.
struct DeflateCode {
  isal_hufftables tables;
  std::array<std::uint32_t, word_count> bits;
  std::array<std::uint8_t, word_count> sizes;
};

namespace {

// For each pixel of a row, the step to take from it.
struct Steps {
  std::uint16_t* __restrict first;
  std::uint16_t* __restrict second;
  std::uint16_t* __restrict third;
  std::uint8_t* __restrict pixels;
};

std::uint64_t load_eight(const std::uint8_t* at) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// Writes a whole word each time, so it needs 8 bytes to spare.
struct BitWriter {
  void put(std::uint64_t bits, std::uint64_t count) {  // at most 56
    pending |= bits << filled;
    filled += count;
    std::memcpy(at, &pending, sizeof pending);
    at += filled / 8;
    pending >>= filled & 56;
    filled &= 7;
  }

  std::uint8_t* at;
  std::uint64_t pending = 0;
  std::uint64_t filled = 0;
};

// Deflate writes a distance as one of 30 symbols, and then this many plain bits.
int distance_bits(int symbol) {
  return std::max(0, symbol / 2 - 1);
}

int distance_symbol(std::uint32_t less_one) {
  const int bits = static_cast<int>(std::bit_width(less_one | 2)) - 2;
  return 2 * bits + static_cast<int>(less_one >> bits);
}

int length_symbol(int pixels) {
  if (pixels == longest_match) return 285;
  const auto less_three = static_cast<unsigned>(3 * pixels - 3);
  const int bits = static_cast<int>(std::bit_width(less_three | 4)) - 3;
  return 257 + 4 * bits + static_cast<int>(less_three >> bits);
}

// Finds how far back, less one, each pixel was last seen: alone, and followed by the same pixel.
//
// Multiplying by an odd number loses nothing, so a slot's number and the rest of the product, which
// the slot holds above a position, tell the pixels exactly. Subtracting what was there then gives
// the distance if they are the same, and else something far outside the window.
FLIPBOOK_VECTORISED
void find_distances(const std::uint8_t* pixels, std::uint32_t position, int width,
                    std::uint64_t* __restrict pairs, std::uint32_t* __restrict singles,
                    std::uint16_t* __restrict to_pair, std::uint32_t* __restrict to_single) {
  for (int x = 0; x < width; ++x, position += 3) {
    const std::uint64_t bytes = load_eight(pixels + 3 * x);
    const std::uint64_t pair = bytes * (0x9E3779B97F4BULL << 16);
    const std::uint64_t pair_entry = (pair << pair_hash_bits) + position;
    const std::uint64_t gap =
        pair_entry - std::exchange(pairs[pair >> (64 - pair_hash_bits)], pair_entry);
    to_pair[x] = static_cast<std::uint16_t>(std::min<std::uint64_t>(gap - 1, deflate_window));
    const std::uint32_t single = static_cast<std::uint32_t>(bytes) * (0x9E3779U << 8);
    const std::uint32_t entry = (single << pixel_hash_bits) + position;
    to_single[x] = entry - std::exchange(singles[single >> (32 - pixel_hash_bits)], entry) - 1;
  }
  // No pair may reach past the end of the row.
  std::fill_n(to_pair + width - 1, long_match, deflate_window);
}

FLIPBOOK_VECTORISED
void choose_steps(const std::uint8_t* __restrict pixels, int width,
                  const std::uint16_t* __restrict to_pair,
                  const std::uint32_t* __restrict to_single, Steps steps) {
  using Half = std::uint16_t;  // kept narrow throughout, for the most to a vector
  constexpr Half out_of_reach = deflate_window;
  const auto mask = [](bool condition) { return static_cast<Half>(condition ? 0xFFFF : 0); };
  const auto pick = [](Half where, int a, int b) {
    return static_cast<Half>((a & where) | (b & ~where));
  };
  for (int x = 0; x < width; ++x) {
    const Half far = to_pair[x];
    const Half two = mask(far < out_of_reach);
    const Half three = two & mask(to_pair[x + 1] == far);
    const Half four = three & mask(to_pair[x + 2] == far);
    const auto length = static_cast<Half>(1 - two - three - four);
    const Half back = pick(two, far, static_cast<Half>(std::min(to_single[x], deflate_window)));
    const Half matched = mask(back < out_of_reach);
    steps.first[x] = pick(matched, first_length_word + length, pixels[3 * x]);
    steps.second[x] = pick(matched, first_distance_word + back, pixels[3 * x + 1]);
    steps.third[x] = pick(matched, first_length_word, pixels[3 * x + 2]);
    steps.pixels[x] = static_cast<std::uint8_t>(length);
  }
}

// Calls `visit` with the words of each greedy step along a row.
template <class Visit>
[[gnu::always_inline]] inline void walk_row(const std::uint8_t* pixels, Steps steps,
                                            std::size_t width, Visit visit) {
  for (std::size_t x = 0; x < width;) {
    if (steps.pixels[x] < long_match) {
      visit(steps.first[x], steps.second[x], steps.third[x]);
      x += steps.pixels[x];
      continue;
    }
    const std::uint8_t* here = pixels + 3 * x;
    const std::uint8_t* there = here - (steps.second[x] - first_distance_word + 1);
    const std::size_t most = 3 * std::min<std::size_t>(longest_match, width - x);
    std::size_t same = 3 * long_match;
    for (std::uint64_t difference = 0; difference == 0 && same < most;) {
      difference = load_eight(here + same) ^ load_eight(there + same);
      same += std::countr_zero(difference) / 8;
    }
    const std::size_t length = std::min(same, most) / 3;
    visit(first_length_word + length, steps.second[x], steps.third[x]);
    x += length;
  }
}

// ISA-L gives every symbol a code, short enough that any step fits one `put`.
FLIPBOOK_VECTORISED
void make_code(isal_huff_histogram& counts, DeflateCode& code) {
  static_assert(IGZIP_DECODE_OFFSET == 0);
  const isal_hufftables& tables = code.tables;
  isal_create_hufftables(&code.tables, &counts);
  std::copy_n(tables.lit_table, 256, code.bits.begin());
  std::copy_n(tables.lit_table_sizes, 256, code.sizes.begin());
  for (int length = 0; length <= longest_match; ++length) {
    const std::uint32_t packed = length == 0 ? 0 : tables.len_table[3 * length - 3];
    code.bits[first_length_word + length] = packed >> 5;
    code.sizes[first_length_word + length] = packed & 31;
  }
  for (int symbol = 0, word = first_distance_word; word < word_count; ++symbol) {
    const int size = tables.dcodes_sizes[symbol];
    const std::uint32_t prefix = tables.dcodes[symbol];
    const int count = 1 << distance_bits(symbol);
    for (int plain = 0; plain < count; ++plain) code.bits[word + plain] = prefix | plain << size;
    std::fill_n(&code.sizes[word], count, size + distance_bits(symbol));
    word += count;
  }
}

FLIPBOOK_VECTORISED
BitWriter write_row(const std::uint8_t* row, Steps steps, int width, const DeflateCode& code,
                    BitWriter start) {
  BitWriter out = start;  // a local, which the bytes written cannot alias
  out.put(code.bits[*row], code.sizes[*row]);
  walk_row(row + 1, steps, width, [&](std::size_t a, std::size_t b, std::size_t c) {
    const std::uint64_t rest = code.bits[b] | std::uint64_t{code.bits[c]} << code.sizes[b];
    out.put(code.bits[a] | rest << code.sizes[a], code.sizes[a] + code.sizes[b] + code.sizes[c]);
  });
  return {out.at, out.pending, out.filled};
}

void write_block_header(const isal_hufftables& code, bool last, BitWriter& out) {
  out.put((code.deflate_hdr[0] & ~1U) | (last ? 1 : 0), 8);
  for (std::uint32_t i = 1; i < code.deflate_hdr_count; ++i) out.put(code.deflate_hdr[i], 8);
  const std::uint32_t rest = code.deflate_hdr_extra_bits;
  out.put(code.deflate_hdr[code.deflate_hdr_count] & ((1U << rest) - 1), rest);
}

}  // namespace

struct RgbDeflater::Scratch {
  Steps steps_of(int y, std::size_t width) {
    std::uint16_t* words = &step_words[3 * y * width];
    return {words, words + width, words + 2 * width, &lengths[y * width]};
  }

  void find_steps(const std::uint8_t* rows, Size size) {
    pairs.fill(0);
    singles.fill(0);
    const std::size_t width = size.width;
    to_pair.resize(width + long_match);
    to_single.resize(width);
    step_words.resize(3 * width * size.height);
    lengths.resize(width * size.height);
    for (int y = 0; y < size.height; ++y) {
      const auto start = static_cast<std::uint32_t>(y * (3 * width + 1) + 1);
      // Positions start past the window, so that an empty slot is never in reach.
      find_distances(rows + start, deflate_window + start, size.width, pairs.data(), singles.data(),
                     to_pair.data(), to_single.data());
      choose_steps(rows + start, size.width, to_pair.data(), to_single.data(), steps_of(y, width));
    }
  }

  void fit_code(const std::uint8_t* rows, Size size) {
    const std::size_t width = size.width;
    std::array<std::uint32_t, first_distance_word> words{};
    std::array<std::uint32_t, ISAL_DEF_DIST_SYMBOLS> distances{};
    for (int y = std::min(rows_a_sample, size.height) / 2; y < size.height; y += rows_a_sample) {
      walk_row(rows + y * (3 * width + 1) + 1, steps_of(y, width), width,
               [&](std::size_t a, std::uint32_t b, std::size_t c) {
                 ++words[a];
                 ++words[c];
                 ++(b < first_distance_word ? words[b]
                                            : distances[distance_symbol(b - first_distance_word)]);
               });
    }
    std::ranges::fill(counts.lit_len_histogram, 1);
    counts.lit_len_histogram[*rows] += size.height;
    for (int word = 0; word < first_distance_word; ++word) {
      if (word == first_length_word) continue;
      const int symbol = word < first_length_word ? word : length_symbol(word - first_length_word);
      counts.lit_len_histogram[symbol] += rows_a_sample * words[word];
    }
    std::ranges::transform(distances, counts.dist_histogram,
                           [](std::uint32_t count) { return 1 + rows_a_sample * count; });
    make_code(counts, code);
  }

  std::array<std::uint64_t, 1 << pair_hash_bits> pairs;
  std::array<std::uint32_t, 1 << pixel_hash_bits> singles;
  std::vector<std::uint16_t> to_pair;
  std::vector<std::uint32_t> to_single;
  std::vector<std::uint16_t> step_words;
  std::vector<std::uint8_t> lengths;
  isal_huff_histogram counts;
  DeflateCode code;
};

RgbDeflater::RgbDeflater() : scratch_(std::make_unique<Scratch>()) {}
RgbDeflater::~RgbDeflater() = default;

std::size_t RgbDeflater::compress(const std::uint8_t* rows, Size size,
                                  std::span<std::uint8_t> out) {
  const std::size_t width = size.width;
  const std::size_t row_bytes = 3 * width + 1;
  const std::size_t room_for_row = 7 * width + ISAL_DEF_MAX_HDR_SIZE + 32;
  if (std::endian::native != std::endian::little || out.size() < room_for_row) return 0;
  const int blocks = static_cast<int>(width * size.height / pixels_a_block) + 1;
  const int block_rows = (size.height + blocks - 1) / blocks;

  BitWriter bits{out.data()};
  bits.put(0x0178, 16);  // zlib's header
  const DeflateCode& code = scratch_->code;
  for (int top = 0; top < size.height; top += block_rows) {
    const std::uint8_t* first = rows + top * row_bytes;
    const Size block{size.width, std::min(block_rows, size.height - top)};
    scratch_->find_steps(first, block);
    scratch_->fit_code(first, block);
    for (int y = 0; y < block.height; ++y) {
      if (out.size() - (bits.at - out.data()) < room_for_row) return 0;
      if (y == 0) write_block_header(code.tables, top + block_rows >= size.height, bits);
      bits = write_row(first + y * row_bytes, scratch_->steps_of(y, width), size.width, code, bits);
    }
    bits.put(code.tables.lit_table[end_of_block], code.tables.lit_table_sizes[end_of_block]);
  }
  bits.put(0, -bits.filled % 8);
  const std::uint32_t checksum = libdeflate_adler32(1, rows, row_bytes * size.height);
  for (int shift = 24; shift >= 0; shift -= 8) bits.put(checksum >> shift & 0xFF, 8);
  return bits.at - out.data();
}

}  // namespace flipbook::core::importer
