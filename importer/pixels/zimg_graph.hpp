#pragma once

#include <memory>

#include <zimg.h>

#include "formats/base/error.hpp"
#include "formats/write/png/planes.hpp"

namespace flipbook::core::importer {

zimg_image_format rgb_format(Size size, bool alpha);  // 8 bits, full range, no colour space named
zimg_image_buffer_const zimg_input(const Planes& planes);

struct ZimgPicture {
  zimg_image_format format;
  zimg_image_buffer_const planes;  // not owned

  // Less any padding to whole samples of chroma.
  Size size() const {
    return {static_cast<int>(format.active_region.width),
            static_cast<int>(format.active_region.height)};
  }
};

// One conversion by zimg, which is planned again only when the formats change.
class ZimgGraph {
 public:
  explicit ZimgGraph(bool dither = false) : dither_(dither) {}

  // Resets `out` to fit `to`, which must not be subsampled.
  Status convert(const ZimgPicture& in, const zimg_image_format& to, Planes& out);

 private:
  Status plan(const zimg_image_format& from, const zimg_image_format& to);

  bool dither_;
  std::unique_ptr<zimg_filter_graph, void (*)(zimg_filter_graph*)> graph_{nullptr,
                                                                          zimg_filter_graph_free};
  zimg_image_format from_{};
  zimg_image_format to_{};
  AlignedBuffer scratch_;
};

}  // namespace flipbook::core::importer
