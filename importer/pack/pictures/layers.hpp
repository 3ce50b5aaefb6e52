// Sorts codes into layers. That decides what a clip costs, and nothing about how it looks.
#pragma once

#include <memory>

#include "importer/pack/pictures/tile_code.hpp"

namespace flipbook::core::importer {

// A code, and the pictures that show it.
struct Stay {
  std::uint32_t tile = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::shared_ptr<const TileCode> code;
};

struct LayerPlan {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::vector<std::vector<PlacedCode>> sheets;
};

// In the order of their first pictures. They point into `stays`, all of which lie within the
// longest layer that could begin at `origin`.
std::vector<LayerPlan> plan_layers(const std::vector<Stay>& stays, std::uint32_t origin,
                                   const TileGrid& grid);

}  // namespace flipbook::core::importer
