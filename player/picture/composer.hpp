#pragma once

#include <functional>

#include "player/picture/panels.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/text_tiles.hpp"

namespace flipbook::core {

// Turns draw lists into pictures. It keeps the text it has drawn, but the result depends on the
// arguments alone. One thread at a time.
class Composer {
 public:
  using FrameOf = std::function<const Frame*(const SpriteItem&)>;

  // A sprite whose frame is null is left out. The picture refers to `list`'s params.
  const Picture& compose(const DrawList& list, const FontSet& fonts, const FrameOf& frame_of,
                         Size target);

  std::size_t text_bytes() const { return text_.bytes(); }  // held in layouts and tiles

 private:
  Picture picture_;
  TextTiles text_;
  Panels panels_;
};

}  // namespace flipbook::core
