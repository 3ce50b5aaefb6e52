// Converts the most common kind of picture in one pass, where zimg makes several.
#pragma once

#include "importer/pixels/zimg_graph.hpp"

namespace flipbook::core::importer {

// Holds the scratch memory of converting. One per thread.
class PlainVideoConverter {
 public:
  // Gives the very same pixels as zimg does without dither, or else does nothing and returns false.
  // It takes 8-bit 4:2:0 of limited range that stays at its size, where zimg would use AVX2.
  bool convert(const ZimgPicture& in, const zimg_image_format& to, Planes& rgb);

 private:
  AlignedBuffer chroma_;
};

}  // namespace flipbook::core::importer
