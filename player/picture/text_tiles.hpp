#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/recent.hpp"
#include "player/text/box.hpp"
#include "player/text/fonts.hpp"

namespace flipbook::core {

struct TextLayout;
class TextRaster;

// Where a text lies. Its own pixels are those of its layout, from the block's top left.
struct TextBlock {
  Affine to_stage;  // as its quads have it, snapped or not
  Vec2 size;
  Box ink;  // holds all its quads: outline, shadow and icons, and what is not yet revealed
};

// Shows text as quads, painting only the tiles that are on the stage. Every key, and so every
// tile's Frame::id, is a hash of all that its pixels depend on.
class TextTiles {
 public:
  using FrameOf = std::function<const Frame*(const SpriteItem&)>;

  // Frees old tiles, which ends the life of the picture before.
  void begin_picture();
  // Adds its tiles, and over them its icons. They have the placement's alpha,
  // and nothing of the look. None when it is too small to be seen.
  std::optional<TextBlock> add(const TextItem& item, const FontSet& fonts, const FrameOf& frame_of,
                               bool pixel_art, Picture& picture);

  std::size_t bytes() const { return layouts_.bytes() + rasters_.bytes() + tiles_.bytes(); }

 private:
  Recent<std::shared_ptr<const TextLayout>> layouts_{2 * mebibyte};
  Recent<std::shared_ptr<TextRaster>> rasters_{4 * mebibyte};
  Recent<Frame> tiles_{16 * mebibyte};  // one with no ink has no pixels
};

}  // namespace flipbook::core
