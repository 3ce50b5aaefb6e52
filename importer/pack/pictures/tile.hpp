// A picture cut into tiles, and how far two tiles are apart.
#pragma once

#include <array>

#include "formats/pack/sheet.hpp"

namespace flipbook::core::importer {

using packed::tile_pixels;
using packed::tile_side;
using packed::TileGrid;

using TilePlane = std::array<std::uint8_t, tile_pixels>;
using TileColours = std::array<TilePlane, 3>;  // red, green, blue

struct Tile {
  TileColours colours;
  TilePlane alpha;
  // 255 for a pixel whose colour the player shows as it was coded, and 0 for one that is outside
  // the picture or cut out.
  TilePlane matters;
  int pixels = 0;  // that matter
  bool opaque = true;
  bool cutout = false;  // it is not opaque, and all that is transparent is black
};

struct TiledPicture {
  std::vector<Tile> tiles;
  bool is_palette_art = false;
  int peak = 0;  // its highest sample of any colour
};

void cut_into_tiles(const Image& picture, TiledPicture& into);
void copy_colours(const std::uint8_t* rgba, std::size_t stride, TileColours& into);

// Summed over the three channels of the pixels that matter.
std::uint32_t squared_error(const Tile& tile, const TileColours& shown);
// What that would be if each square of four pixels shared one hue.
double error_of_subsampling(const Tile& tile);

// Whether a viewer could take one for the other: they differ by no more than `drift`, which is a
// mean squared error, and by nothing that draws the eye.
bool looks_alike(const Tile& earlier, const Tile& later, double drift);

// Like a sky, where nothing would hide the edges of blocks.
bool is_smooth(const Tile& tile);

// About what it takes to store the tile exactly, and rather more.
float exact_bits(const Tile& tile);

}  // namespace flipbook::core::importer
