#pragma once

#include "formats/base/limits.hpp"
#include "player/picture/picture.hpp"
#include "player/picture/recent.hpp"

namespace flipbook::core {

// A gradient at even steps: straight RGBA, in 256ths of a level.
using Shades = std::vector<std::array<std::uint16_t, 4>>;

// Shows a rectangle as quads: one, unless its corners are round. Then it is a grid, in which only
// the cells that its edge runs through have textures of their own.
class Rects {
 public:
  void begin_picture() { textures_.begin_picture(); }
  // `to_stage` stands for the rectangle's placement, and its look is left to the caller.
  void add(const RectItem& rect, const Affine& to_stage, bool pixel_art, Picture& picture);

 private:
  // One column or row of the grid.
  struct Band {
    double from = 0, to = 0;  // shares of the rectangle's side, from its nearest edge inwards
    double texels = 0;        // between the two
    double depth = 0;         // of `from` within the edge, in texels; the radius, between corners
    double radius = 0;        // in texels

    bool is_straight() const { return depth >= radius; }
  };
  struct Patch;

  static void divide(double radius, double side, double density, bool shaded,
                     std::vector<Band>& bands);
  Quad shaded_quad(const Gradient& gradient, Vec2 size, Vec2 density);
  const Frame& texture(Patch patch);

  Recent<Frame> textures_{16 * mebibyte};
  Shades shades_;  // of the gradient that was painted last
  std::uint64_t shades_key_ = 0;
  std::vector<Band> columns_, rows_;
};

}  // namespace flipbook::core
