#include "importer/pack/pictures/tile.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "formats/write/png/planes.hpp"

namespace flipbook::core::importer {
namespace {

// Black and white footage has no more than 256 colours either.
bool is_palette_art(const Image& picture) {
  constexpr std::size_t most_greys = 64;
  std::vector<std::uint32_t> colours;  // sorted
  const ByteView bytes = picture.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    if (at > 0 && std::memcmp(&bytes[at], &bytes[at - 4], 4) == 0) continue;
    const std::uint32_t colour =
        bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | std::uint32_t{bytes[at + 3]} << 24;
    const auto place = std::ranges::lower_bound(colours, colour);
    if (place != colours.end() && *place == colour) continue;
    if (colours.size() == 256) return false;
    colours.insert(place, colour);
  }
  const auto is_grey = [](std::uint32_t colour) {
    return colour == (0xff000000 | (colour & 255) * 0x10101);
  };
  return colours.size() <= most_greys || !std::ranges::all_of(colours, is_grey);
}

FLIPBOOK_VECTORISED void cut_tile(const Image& picture, TileGrid::Area area, Tile& tile) {
  // Beyond the picture, its last row and column repeat.
  std::array<std::uint8_t, std::size_t{4} * tile_pixels> rgba;
  for (int y = 0; y < tile_side; ++y) {
    const std::uint8_t* from = picture.row(area.y + std::min(y, area.height - 1)) + 4 * area.x;
    std::uint8_t* to = &rgba[4 * tile_side * y];
    if (area.width == tile_side) std::memcpy(to, from, std::size_t{4} * tile_side);
    for (int x = 0; x < tile_side && area.width < tile_side; ++x)
      std::memcpy(to + 4 * x, from + 4 * std::min(x, area.width - 1), 4);
  }
  std::uint8_t least_alpha = 255, hidden_colour = 0;
  for (int i = 0; i < tile_pixels; ++i) {
    for (int c = 0; c < 3; ++c) tile.colours[c][i] = rgba[4 * i + c];
    tile.alpha[i] = rgba[4 * i + 3];
  }
  for (int i = 0; i < tile_pixels; ++i) {
    const std::uint8_t colour = tile.colours[0][i] | tile.colours[1][i] | tile.colours[2][i];
    least_alpha = std::min(least_alpha, tile.alpha[i]);
    hidden_colour |= static_cast<std::uint8_t>(colour & -int{tile.alpha[i] == 0});
  }
  tile.opaque = least_alpha == 255;
  tile.cutout = !tile.opaque && hidden_colour == 0;

  const std::uint8_t when_clear = tile.cutout ? 0 : 255;
  for (int i = 0; i < tile_pixels; ++i) tile.matters[i] = tile.alpha[i] == 0 ? when_clear : 255;
  for (int i = 0; i < tile_pixels && area.width * area.height < tile_pixels; ++i) {
    if (i % tile_side >= area.width || i / tile_side >= area.height) tile.matters[i] = 0;
  }
  int pixels = 0;
  for (const std::uint8_t matters : tile.matters) pixels += matters & 1;
  tile.pixels = pixels;
}

FLIPBOOK_VECTORISED int peak_of(const Tile& tile) {
  std::uint8_t peak = 0;
  for (const TilePlane& plane : tile.colours) {
    for (const std::uint8_t sample : plane) peak = std::max(peak, sample);
  }
  return peak;
}

}  // namespace

void cut_into_tiles(const Image& picture, TiledPicture& into) {
  const TileGrid grid(picture.size());
  into.tiles.resize(grid.count);
  into.peak = 0;
  for (std::uint32_t i = 0; i < grid.count; ++i) {
    cut_tile(picture, grid.area_of(i), into.tiles[i]);
    into.peak = std::max(into.peak, peak_of(into.tiles[i]));
  }
  into.is_palette_art = is_palette_art(picture);
}

FLIPBOOK_VECTORISED void copy_colours(const std::uint8_t* rgba, std::size_t stride,
                                      TileColours& into) {
  std::array<std::uint8_t, std::size_t{4} * tile_pixels> all;
  for (int y = 0; y < tile_side; ++y)
    std::memcpy(&all[4 * tile_side * y], rgba + y * stride, std::size_t{4} * tile_side);
  for (int i = 0; i < tile_pixels; ++i) {
    for (int c = 0; c < 3; ++c) into[c][i] = all[4 * i + c];
  }
}

FLIPBOOK_VECTORISED std::uint32_t squared_error(const Tile& tile, const TileColours& shown) {
  int sum = 0;
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < tile_pixels; ++i) {
      const auto off = static_cast<std::int16_t>((tile.colours[c][i] & tile.matters[i]) -
                                                 (shown[c][i] & tile.matters[i]));
      sum += off * off;
    }
  }
  return sum;
}

FLIPBOOK_VECTORISED double error_of_subsampling(const Tile& tile) {
  using Shorts = std::array<std::int16_t, tile_pixels + tile_side>;
  const auto& [red, green, blue] = tile.colours;
  Shorts luma{}, hue{}, across{}, down{};  // the last two mask the pairs within a square
  for (int i = 0; i < tile_pixels; ++i)
    luma[i] = static_cast<std::int16_t>((77 * red[i] + 150 * green[i] + 29 * blue[i] + 128) >> 8);
  for (int i = 0; i < tile_pixels - 1; ++i)
    across[i] = static_cast<std::int16_t>(-(~i & tile.matters[i] & tile.matters[i + 1] & 1));
  for (int i = 0; i < tile_pixels - tile_side; ++i) {
    down[i] = static_cast<std::int16_t>(
        -(~(i / tile_side) & tile.matters[i] & tile.matters[i + tile_side] & 1));
  }
  // The variance of four values follows from the differences of neighbours, near enough.
  int sum = 0;
  for (const TilePlane& channel : tile.colours) {
    for (int i = 0; i < tile_pixels; ++i) hue[i] = static_cast<std::int16_t>(channel[i] - luma[i]);
    for (int i = 0; i < tile_pixels; ++i) {
      const auto right = static_cast<std::int16_t>((hue[i] - hue[i + 1]) & across[i]);
      const auto below = static_cast<std::int16_t>((hue[i] - hue[i + tile_side]) & down[i]);
      sum += right * right + below * below;
    }
  }
  return sum / 2.0;
}

FLIPBOOK_VECTORISED bool looks_alike(const Tile& earlier, const Tile& later, double drift) {
  if (earlier.matters != later.matters) return false;
  const std::uint32_t error = squared_error(later, earlier.colours);
  if (error == 0) return true;
  if (error > drift * 3 * later.pixels) return false;

  // A spark in a calm tile, or one step of a fade, hardly moves the mean squared error.
  const double most_peak = 5 * std::sqrt(drift), most_shift = 0.9 * later.pixels;
  int texture = 0;
  for (int c = 0; c < 3; ++c) {
    const TilePlane &was = earlier.colours[c], &now = later.colours[c];
    std::uint8_t peak = 0;
    int shift = 0;
    for (int i = 0; i < tile_pixels; ++i) {
      peak = std::max<std::uint8_t>(peak, std::max(was[i], now[i]) - std::min(was[i], now[i]));
      shift += now[i] - was[i];
    }
    if (peak > most_peak || std::abs(shift) > most_shift) return false;
    for (int i = tile_side; i < tile_pixels; ++i) texture += std::abs(now[i] - now[i - tile_side]);
  }
  // Texture hides a change, and a smooth tile is cheap to code again.
  return error <= drift * (3 * later.pixels + texture) / 4;
}

// A gradient of any slope is smooth, so it is the bends that count: one level each, on average.
FLIPBOOK_VECTORISED bool is_smooth(const Tile& tile) {
  const TilePlane& green = tile.colours[1];
  const auto bend = [&](int i, int apart) {
    return std::abs(green[i] - 2 * green[i + apart] + green[i + 2 * apart]);
  };
  constexpr int each_way = tile_pixels - 4 * tile_side;
  int bends = 0;
  for (int i = 0; i < each_way; ++i) bends += bend(i, 2 * tile_side);
  for (int i = 0; i < tile_pixels - 4; ++i) bends += bend(i, 2) * (i % tile_side < tile_side - 4);
  return bends <= 2 * each_way;
}

// Deflate needs next to nothing for a pixel that is like the one above or the one to the left.
FLIPBOOK_VECTORISED float exact_bits(const Tile& tile) {
  const auto& [red, green, blue] = tile.colours;
  const auto differs = [&](int i, int j) -> int {
    return ((red[i] ^ red[j]) | (green[i] ^ green[j]) | (blue[i] ^ blue[j])) != 0;
  };
  int count = 1;
  for (int i = 1; i < tile_side; ++i) count += differs(i, i - 1);
  for (int i = tile_side; i < tile_pixels; ++i)
    count += differs(i, i - 1) & differs(i, i - tile_side);
  return static_cast<float>(100 + 12 * count);
}

}  // namespace flipbook::core::importer
