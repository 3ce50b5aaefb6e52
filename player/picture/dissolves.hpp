#pragma once

#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/recent.hpp"

namespace flipbook::core {

// The masks of dissolves. Their grain is fixed to the stage, so that what goes and what comes are
// each other's complement, wherever the two lie.
class Dissolves {
 public:
  void begin_picture() { textures_.begin_picture(); }
  Quad mask(double shown, bool is_going, Size stage, bool pixel_art);

 private:
  Recent<Frame> textures_{2 * mebibyte};
  Size grain_size_;
  std::vector<std::uint8_t> grain_;  // when each texel's turn comes; all turns are equally common
};

}  // namespace flipbook::core
