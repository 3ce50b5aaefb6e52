#pragma once

#include <cstdint>

#include "formats/image/image.hpp"

namespace flipbook::core {

// Pixels with a name. Equal ids mean equal pixels, so a renderer uploads each id once.
struct Frame {
  std::uint64_t id = 0;
  Image image;
};

}  // namespace flipbook::core
