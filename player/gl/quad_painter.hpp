#pragma once

#include "player/gl/device.hpp"
#include "player/gl/texture_cache.hpp"

namespace flipbook::core {

// Picks the cheapest shader that draws a quad correctly.
class QuadPainter {
 public:
  QuadPainter(Device& device, TextureCache& textures) : device_(device), textures_(textures) {}

  void start_compiling();  // every shader that it may pick

  // Leaves out the quad's effect.
  Status paint(const Quad& quad, const Patch& patch, const Canvas& canvas);
  // Lays a colour over the whole canvas.
  Status fill(const Canvas& canvas, Color color);

  // The quad's pixels as a preset reads them: premultiplied, and reduced to about their size.
  Result<Sampling> effect_input(const Quad& quad, const Patch& patch);

 private:
  Result<Sampling> sample(const Quad& quad, const Patch& patch, std::optional<Size> block);

  Device& device_;
  TextureCache& textures_;
  Surface white_;  // stands in for the frame of a plain rectangle
};

// Whether the quad, painted plainly, leaves nothing of what is under it; and of the whole canvas.
bool is_solid(const Quad& quad);
bool hides_canvas(const Quad& quad, const Patch& patch, Size canvas);
// Whether each pixel of the frame lands exactly on one of the canvas.
bool is_one_to_one(const Quad& quad, const Patch& patch);

}  // namespace flipbook::core
