// Reading a JPEG whose 16-pixel squares are unrelated, as in an atlas.
#pragma once

#include <functional>

#include "formats/image/image.hpp"

namespace flipbook::core {

// Gives `take` each band of 16 rows in turn, as opaque RGBA. Subsampled colour is repeated, not
// smoothed, so no square bleeds into the next. Any other `size` is an error, which names no file.
Status decode_jpeg_bands(ByteView file, Size size, const std::function<void(const Image&)>& take);

}  // namespace flipbook::core
