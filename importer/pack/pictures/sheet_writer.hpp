#pragma once

#include <span>

#include "importer/pack/pictures/tile_code.hpp"

namespace flipbook::core::importer {

enum class Effort { trial, keep };  // the pixels are the same, but a trial is not made small

// Adds one sheet to `layer`. The codes are of one recipe, in the order of their tiles, and there
// are no more than a sheet holds.
void append_sheet(std::span<const PlacedCode> codes, const TileGrid& grid, Effort effort,
                  Bytes& layer);

}  // namespace flipbook::core::importer
