#pragma once

#include "formats/image/image.hpp"

namespace flipbook::core {

// An RGBA PNG of exactly these pixels.
Result<Bytes> encode_png(const Image& image);

}  // namespace flipbook::core
