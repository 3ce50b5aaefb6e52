#pragma once

#include "player/text/glyph.hpp"

namespace flipbook::core {

// Around the part of a bitmap that is mostly opaque, so that it can take an outline and a shadow as
// a letter does.
Outline trace_edge(const GlyphBitmap& bitmap);

}  // namespace flipbook::core
