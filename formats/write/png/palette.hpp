#pragma once

#include <vector>

#include "formats/base/color.hpp"
#include "formats/write/png/planes.hpp"

namespace flipbook::core {

// Gives each pixel an index, row after row, and returns the colours; or none, having given up
// early, when there are more than 256. Translucent colours come first, so that PNG's alpha table is
// short, and then they go from dark to light, so that differences of indices are small where those
// of colours are.
std::vector<Color> index_colours(const Planes& picture, AlignedBuffer& indices);

}  // namespace flipbook::core
