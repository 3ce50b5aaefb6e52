#pragma once

#include <functional>
#include <memory>

#include "player/picture/picture.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

class Panels;
class TextTiles;

// Turns draw lists into pictures. It keeps the text it has drawn, but the result depends on the
// arguments alone. One thread at a time.
class Composer {
 public:
  using FrameOf = std::function<const Frame*(const SpriteItem&)>;

  Composer();
  ~Composer();

  // A sprite whose frame is null is left out. The picture refers to `list`'s params.
  const Picture& compose(const DrawList& list, const FontSet& fonts, const FrameOf& frame_of,
                         Size target);

  std::size_t text_bytes() const;  // held in layouts and tiles

 private:
  Picture picture_;
  std::unique_ptr<TextTiles> text_;
  std::unique_ptr<Panels> panels_;
};

}  // namespace flipbook::core
