// One tile as a sheet will hold it. It decodes to the same pixels in any sheet of its recipe.
#pragma once

#include "importer/pack/pictures/tile.hpp"

namespace flipbook::core::importer {

using packed::Coding;

// What the tiles of one sheet have in common.
struct Recipe {
  Coding coding = Coding::jpeg;
  float step = 0;  // of a JPEG's quantiser, in levels
  bool subsampled = false;

  auto operator<=>(const Recipe&) const = default;
};

using Block = std::array<std::int16_t, 64>;  // quantised DCT coefficients, row by row

struct TileCode {
  Recipe recipe;
  std::vector<Block> blocks;      // for a JPEG: four of Y, then one or four each of Cb and Cr
  std::vector<TilePlane> planes;  // for the others

  std::size_t bytes() const {
    return sizeof(TileCode) + blocks.size() * sizeof(Block) + planes.size() * sizeof(TilePlane);
  }
};

struct PlacedCode {
  std::uint32_t tile = 0;
  const TileCode* code = nullptr;
};

}  // namespace flipbook::core::importer
