#include "importer/pack/pictures/quantiser.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "formats/write/png/planes.hpp"

namespace flipbook::core::importer {
namespace {

using Floats = std::array<float, 64>;
using FloatPlane = std::array<float, tile_pixels>;

constexpr auto zigzag = [] {
  std::array<std::uint8_t, 64> order{};
  for (int diagonal = 0, next = 0; diagonal < 15; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int row = diagonal % 2 == 1 ? i : diagonal - i;
      const int column = diagonal - row;
      if (row < 8 && column < 8) order[next++] = static_cast<std::uint8_t>(8 * row + column);
    }
  }
  return order;
}();

constexpr int waves_of(int coefficient) {  // half waves, across and down together
  return coefficient / 8 + coefficient % 8;
}

struct Tables {
  Tables() noexcept {
    for (int u = 0; u < 8; ++u) {
      for (int x = 0; x < 8; ++x) {
        const double wave = std::cos((2 * x + 1) * u * std::numbers::pi / 16);
        by_sample[8 * x + u] = static_cast<float>(wave * (u == 0 ? std::sqrt(0.125) : 0.5));
      }
    }
    // A rough model of the Huffman codes that footage gets.
    for (int zeros = 0; zeros < 64; ++zeros) {
      for (int size = 1; size < 12; ++size) {
        bits[zeros][size] =
            static_cast<float>(1.6 + 1.5 * size + (0.7 + 0.8 * size) * std::log2(1 + zeros));
      }
    }
  }

  Floats by_sample{};                            // the DCT's basis
  std::array<std::array<float, 12>, 64> bits{};  // by the zeros before a level, and its bit width
};
const Tables tables;

// Gives the pixels that don't matter the colours of their neighbours, so that an edge that is cut
// out costs nothing and leaves no dark fringe.
TileColours spread_colours(const Tile& tile) {
  TileColours colours = tile.colours;
  TilePlane known = tile.matters;
  std::array<int, tile_pixels> queue;
  int queued = 0;
  const auto neighbours = [](int i) {
    const int x = i % tile_side;
    return std::array{x > 0 ? i - 1 : i, x < tile_side - 1 ? i + 1 : i,
                      i >= tile_side ? i - tile_side : i,
                      i < tile_pixels - tile_side ? i + tile_side : i};
  };
  for (int i = 0; i < tile_pixels; ++i) {
    if (known[i]) queue[queued++] = i;
  }
  for (int next = 0; next < queued; ++next) {
    for (const int other : neighbours(queue[next])) {
      if (std::exchange(known[other], 255)) continue;
      for (TilePlane& plane : colours) plane[other] = plane[queue[next]];
      queue[queued++] = other;
    }
  }
  return colours;
}

FLIPBOOK_VECTORISED void to_ycbcr(const TileColours& rgb, bool subsampled,
                                  std::array<FloatPlane, 3>& __restrict into) {
  for (int i = 0; i < tile_pixels; ++i) {
    const float red = rgb[0][i], green = rgb[1][i], blue = rgb[2][i];
    const float luma = 0.299F * red + 0.587F * green + 0.114F * blue;
    into[0][i] = luma - 128;
    into[1][i] = (blue - luma) * (1 / 1.772F);
    into[2][i] = (red - luma) * (1 / 1.402F);
  }
  for (int c = 1; c < 3 && subsampled; ++c) {
    for (int y = 0; y < 8; ++y) {
      const float* from = &into[c][2 * tile_side * y];
      std::array<float, 8> means;
      for (int x = 0; x < 8; ++x, from += 2)
        means[x] = (from[0] + from[1] + from[tile_side] + from[tile_side + 1]) / 4;
      std::ranges::copy(means, &into[c][tile_side * y]);
    }
  }
}

// Of the eight rows of eight that start at `samples` in a plane.
FLIPBOOK_VECTORISED Floats transform(const float* samples) {
  Floats rows, all;
  for (int y = 0; y < 8; ++y) {
    std::array<float, 8> sum{};
    for (int x = 0; x < 8; ++x) {
#pragma GCC unroll 1
      for (int u = 0; u < 8; ++u)
        sum[u] += samples[tile_side * y + x] * tables.by_sample[8 * x + u];
    }
    std::ranges::copy(sum, &rows[8 * y]);
  }
  for (int v = 0; v < 8; ++v) {
    std::array<float, 8> sum{};
    for (int y = 0; y < 8; ++y) {
#pragma GCC unroll 1
      for (int u = 0; u < 8; ++u) sum[u] += rows[8 * y + u] * tables.by_sample[8 * y + v];
    }
    std::ranges::copy(sum, &all[8 * v]);
  }
  return all;
}

}  // namespace

// Nearly flat, which is what a squared error asks for. The slowest waves get finer steps, because
// it is their errors that show as blocks. At `high`, a block's mean is right to a level.
StepTable step_table(const Recipe& recipe, bool chroma) {
  const double step = recipe.step * (chroma && recipe.subsampled ? 0.5 : 1);
  StepTable table;
  for (int i = 0; i < 64; ++i) {
    const int waves = waves_of(i);
    const double slow = std::max(1.0, step / 21) * (8 + 3 * waves);
    const double wanted = std::min(step * (0.85 + 0.03 * waves), slow);
    table[i] = static_cast<unsigned>(std::max(1L, std::lround(wanted)));
  }
  return table;
}

Quantiser::Quantiser(const Recipe& recipe) : recipe_(recipe) {
  const float error_a_bit = 0.1F * recipe.step * recipe.step;  // what a coarser step would trade
  constexpr float least_slow_weight = 10;  // which their finer steps would otherwise lose them
  for (const bool chroma : {false, true}) {
    Channel& channel = chroma ? chroma_ : luma_;
    const StepTable steps = step_table(recipe, chroma);
    const float pixels = chroma && recipe.subsampled ? 4 : 1;  // that a sample's error is seen in
    for (int i = 0; i < 64; ++i) {
      const auto step = static_cast<float>(steps[i]);
      channel.inverse_steps[i] = 1 / step;
      channel.weights[i] =
          std::max(pixels * step * step / error_a_bit, waves_of(i) <= 2 ? least_slow_weight : 0);
    }
  }
}

// From the last level to the first, makes each one smaller where that saves more than it spoils.
FLIPBOOK_VECTORISED float Quantiser::quantise(const Floats& coefficients, const Channel& channel,
                                              Block& into) {
  Floats exact;
  Block levels;
  for (int i = 0; i < 64; ++i) {
    exact[i] = std::abs(coefficients[i]) * channel.inverse_steps[i];
    levels[i] = static_cast<std::int16_t>(std::min(exact[i] + 0.5F, 1023.F));
  }
  std::uint64_t left = 1;  // places in the zigzag, with the mean's to stop at
  for (int place = 1; place < 64; ++place)
    left |= std::uint64_t{levels[zigzag[place]] != 0} << place;

  const auto last = [&left] { return 63 - std::countl_zero(left); };
  float total = 0;
  for (int next = 0, next_size = 0; left > 1;) {
    const int place = last();
    left ^= std::uint64_t{1} << place;
    const int i = zigzag[place], zeros = place - last() - 1;
    const auto size_of = [](int level) {
      return static_cast<int>(std::bit_width(unsigned(level)));
    };
    const auto bits_with = [&](int level) {
      return tables.bits[zeros][size_of(level)] +
             (next ? tables.bits[next - place - 1][next_size] : 0);
    };
    const int level = levels[i];
    const float spoilt = (2 * (exact[i] - static_cast<float>(level)) + 1) * channel.weights[i];
    const float fewer = level > 1 ? bits_with(level - 1)
                        : next    ? tables.bits[next - last() - 1][next_size]
                                  : 0;
    levels[i] -= spoilt < bits_with(level) - fewer;
    if (levels[i] == 0) continue;
    next = place;
    next_size = size_of(levels[i]);
    total += tables.bits[zeros][next_size];
  }
  for (int i = 0; i < 64; ++i)
    into[i] = static_cast<std::int16_t>(coefficients[i] < 0 ? -levels[i] : levels[i]);
  return total + 6;  // the mean, and the block's end
}

float Quantiser::code(const Tile& tile, TileCode& into) const {
  std::array<FloatPlane, 3> planes;
  to_ycbcr(tile.pixels == tile_pixels ? tile.colours : spread_colours(tile), recipe_.subsampled,
           planes);
  into.recipe = recipe_;
  into.planes.clear();
  into.blocks.resize(recipe_.subsampled ? 6 : 12);
  float bits = 0;
  for (int c = 0, next = 0; c < 3; ++c) {
    for (int block = 0; block < (c > 0 && recipe_.subsampled ? 1 : 4); ++block) {
      const Floats coefficients = transform(&planes[c][block / 2 * 8 * tile_side + block % 2 * 8]);
      bits += quantise(coefficients, c == 0 ? luma_ : chroma_, into.blocks[next++]);
    }
  }
  return bits;
}

}  // namespace flipbook::core::importer
