#pragma once

#include <memory>

#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/recent.hpp"
#include "player/text/raster.hpp"

namespace flipbook::core {

// Shows text as quads, painting only the tiles that are on the stage. Every key, and so every
// tile's Frame::id, is a hash of all that its pixels depend on.
class TextTiles {
 public:
  // Frees old tiles, which ends the life of the picture before.
  void begin_picture();
  void add(const TextItem& item, const FontSet& fonts, bool pixel_art, Picture& picture);

  std::size_t bytes() const { return layouts_.bytes() + rasters_.bytes() + tiles_.bytes(); }

 private:
  const Frame& tile(TextRaster& raster, std::uint64_t raster_key, const Box& area,
                    TextPosition until);

  Recent<std::shared_ptr<const TextLayout>> layouts_{2 * mebibyte};
  Recent<std::unique_ptr<TextRaster>> rasters_{4 * mebibyte};
  Recent<Frame> tiles_{16 * mebibyte};  // one with no ink has no pixels
};

}  // namespace flipbook::core
