// From pixels to JPEG coefficients. libjpeg would only round each one, but many cost more in bits
// than they mend.
#pragma once

#include "importer/pack/pictures/tile_code.hpp"

namespace flipbook::core::importer {

using StepTable = std::array<unsigned, 64>;  // row by row

StepTable step_table(const Recipe& recipe, bool chroma);

class Quantiser {
 public:
  explicit Quantiser(const Recipe& recipe);

  // Returns about how many bits the code takes.
  float code(const Tile& tile, TileCode& into) const;

 private:
  using Floats = std::array<float, 64>;

  struct Channel {
    Floats inverse_steps;
    Floats weights;  // of an error of one step, in bits
  };

  static float quantise(const Floats& coefficients, const Channel& channel, Block& into);

  Recipe recipe_;
  Channel luma_, chroma_;
};

}  // namespace flipbook::core::importer
