// One file of any picture format that the importer reads. A still is an animation of one frame.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/image/raster.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// What a thread keeps from one picture to the next.
struct Decoding {
  std::optional<bool> premultiplied;  // overrides what a file says of its alpha
  ImageReader reader;
  Raster raster;  // the result
};

// Errors carry only a message.
class PictureFile {
 public:
  virtual ~PictureFile() = default;

  Status read(std::size_t frame, Decoding& decoding);  // cheapest in rising order

  Size shown(Size frame) const;  // in square pixels

  Size upright;             // of the first frame
  double pixel_aspect = 1;  // once upright
  std::size_t frames = 1;
  std::vector<Time> durations;  // none when the file has no timing
  Flaws flaws;

 protected:
  virtual Status decode(std::size_t frame, Decoding& decoding) = 0;

  bool divides_alpha_ = false;  // itself, so that its rasters are always straight
};

// By its content, but for TGA, which has no signature.
bool is_picture_file(const fs::path& file);

// Reads the header. The format is told by content.
Result<std::unique_ptr<PictureFile>> open_picture_file(const fs::path& file);

}  // namespace flipbook::core::importer
