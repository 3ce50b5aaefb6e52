// The geometry of a bake: turning upright, cropping and scaling.
#pragma once

#include <optional>

#include "formats/image/raster.hpp"
#include "formats/write/png/planes.hpp"
#include "importer/pixels/zimg_graph.hpp"

namespace flipbook::core::importer {

struct Region {
  int x = 0;
  int y = 0;
  Size size;
};

struct ColourOptions {
  std::optional<bool> premultiplied;  // else as the file says
  bool dither = false;

  bool operator==(const ColourOptions&) const = default;
};

// How a picture of the footage becomes a frame.
struct Framing {
  Size shown;   // the footage as a player shows it
  Region crop;  // of `shown`
  Size output;
  bool nearest = false;
  ColourOptions colours;
};

// Holds the scratch memory of framing. One per thread.
class Framer {
 public:
  explicit Framer(const Framing& framing)
      : framing_(framing), scaler_(framing.colours.dither), fitter_(framing.colours.dither) {}

  // Whether a picture that is shown at `shown` needs no more than smooth scaling to the output, so
  // that a colour conversion can do it on the way.
  bool only_scales(Size shown) const;
  Size output() const { return framing_.output; }

  // Makes `picture` a frame. `shown` is its own upright size in square pixels; where that has
  // another shape than the footage began with, the picture gets bars.
  Status frame(Planes& picture, Orientation orientation, Size shown);

 private:
  bool has_same_shape(Size shown) const;
  void sample(Planes& picture, Orientation orientation, Region region, Size size);
  Status scale(Planes& picture, Size size, ZimgGraph& graph);
  Status letterbox(Planes& picture, Size shown);

  Framing framing_;
  Planes spare_;
  ZimgGraph scaler_;
  ZimgGraph fitter_;
};

}  // namespace flipbook::core::importer
