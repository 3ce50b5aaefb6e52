// What a quality asks of the encoder.
#pragma once

#include "formats/project.hpp"

namespace flipbook::core::importer {

// Errors are mean squared errors of a channel, and steps are those of Recipe. All are 0 for
// `exact`.
struct Standard {
  static constexpr float finest_step = 2;  // below it, a PNG is no larger

  explicit Standard(Quality quality);

  // Tiles that last use only a few steps, so that those of different pictures can share a sheet.
  float rung_below(float step) const;

  // However much of a picture is empty or still, what moves in it is no coarser than this. `peak`
  // is its highest sample, and `moving` the share of its tiles that change.
  float coarsest_step(int peak, double moving) const;

  bool exact;
  double frame_error = 0;
  double tile_error = 0;
  double drift = 0;  // how far a tile may change and keep its code
  float still_step = 0;
  float smooth_step = 0;
};

}  // namespace flipbook::core::importer
