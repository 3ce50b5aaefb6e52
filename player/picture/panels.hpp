#pragma once

#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/recent.hpp"

namespace flipbook::core {

// Shows a panel as nine quads of one small texture, whose corners land on the target's own pixels.
class Panels {
 public:
  void begin_picture() { textures_.begin_picture(); }
  void add(const PanelItem& panel, bool pixel_art, Picture& picture);

 private:
  Recent<Frame> textures_{2 * mebibyte};
};

}  // namespace flipbook::core
