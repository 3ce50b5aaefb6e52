#pragma once

#include <functional>
#include <memory>

#include "player/picture/picture.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

// Turns draw lists into pictures. It keeps the textures it has painted, but the result depends on
// the arguments alone. One thread at a time.
class Composer {
 public:
  using FrameOf = std::function<const Frame*(const SpriteItem&)>;

  Composer();
  ~Composer();

  // A sprite whose frame is null is left out. The picture refers to `list`'s effects and params.
  const Picture& compose(const DrawList& list, const FontSet& fonts, const FrameOf& frame_of,
                         Size target, Grouping grouping = Grouping::exact);

  std::size_t text_bytes() const;  // held in layouts and tiles

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace flipbook::core
