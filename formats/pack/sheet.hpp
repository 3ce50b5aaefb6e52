// Some tiles of a packed clip, coded together as one still picture. See docs/packed-clips.md.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "formats/image/image.hpp"

namespace flipbook::core::packed {

inline constexpr int tile_side = 16;
inline constexpr int tile_pixels = tile_side * tile_side;
inline constexpr std::uint32_t most_sheet_tiles = 4096;

// A picture's tiles are numbered row by row. Those at its right and bottom may stick out.
struct TileGrid {
  explicit TileGrid(Size picture)
      : size(picture),
        columns((size.width + tile_side - 1) / tile_side),
        count(columns * ((size.height + tile_side - 1) / tile_side)) {}

  struct Area {
    int x, y, width, height;
  };
  Area area_of(std::uint32_t tile) const {
    const int x = static_cast<int>(tile % columns) * tile_side;
    const int y = static_cast<int>(tile / columns) * tile_side;
    return {x, y, std::min(tile_side, size.width - x), std::min(tile_side, size.height - y)};
  }

  Size size;
  std::uint32_t columns;
  std::uint32_t count;
};

enum class Coding : std::uint8_t {
  jpeg,
  png,
  alpha,
  cutout,  // alpha, and where that is 0 the colour is black
};

constexpr bool holds_alpha(Coding coding) {
  return coding >= Coding::alpha;
}

struct Sheet {
  Coding coding = Coding::jpeg;
  std::uint32_t columns = 1;         // of tiles, in `data`
  std::vector<std::uint32_t> tiles;  // where each goes
  ByteView data;

  Size size() const {
    const auto rows = (tiles.size() + columns - 1) / columns;
    return {static_cast<int>(columns) * tile_side, static_cast<int>(rows) * tile_side};
  }
};

// Takes one sheet off the front of `layer`. Errors here have only a message.
Result<Sheet> take_sheet(ByteView& layer, const TileGrid& grid);

// Gives `take` each tile in turn: its top left sample, and the bytes from row to row. Samples are
// RGBA, or alpha alone where the sheet holds that.
using TakeTile = std::function<void(std::uint32_t tile, const std::uint8_t*, std::size_t stride)>;
Status decode_sheet(const Sheet& sheet, const TakeTile& take);

}  // namespace flipbook::core::packed
