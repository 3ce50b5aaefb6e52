#include "player/gl/quad_painter.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core {
namespace {

constexpr Uniform no_tint{1, 1, 1, 1};

Extent source_of(const Quad& quad) {
  return {{quad.source[0], quad.source[1]}, {quad.source[2], quad.source[3]}};
}

// Pixels of the frame per pixel of the canvas.
Vec2 shrink_of(const Quad& quad, const Patch& patch) {
  const Vec2 texels = source_of(quad).size();
  return Vec2{std::abs(texels.x), std::abs(texels.y)} / (patch.area * patch.density());
}

// Bilinear filtering reads every pixel down to half size. Below that, blocks of a power of two are
// averaged first, which leaves between one and two texels to a pixel.
std::optional<Size> reduction_of(const Quad& quad, const Patch& patch) {
  if (!quad.frame || quad.filter == Filter::nearest) return {};
  const auto block = [](double shrink) {
    int side = 1;
    while (shrink / side > 2.001 && side < max_image_side) side *= 2;
    return side;
  };
  const Vec2 shrink = shrink_of(quad, patch);
  const Size size{block(shrink.x), block(shrink.y)};
  return size == Size{1, 1} ? std::nullopt : std::optional(size);
}

bool needs_smooth_edges(const Quad& quad, const Patch& patch, Size canvas) {
  if (!quad.smooth_edges || patch.on_whole_pixels() || patch.covers(canvas)) return false;
  return quad.filter != Filter::nearest || !patch.upright();
}

}  // namespace

bool is_one_to_one(const Quad& quad, const Patch& patch) {
  const Vec2 shrink = shrink_of(quad, patch);
  return patch.on_whole_pixels() && std::abs(shrink.x - 1) < 1e-7 &&
         std::abs(shrink.y - 1) < 1e-7 &&
         std::ranges::all_of(quad.source, [](double edge) { return edge == std::floor(edge); });
}

Result<Sampling> QuadPainter::sample(const Quad& quad, const Patch& patch,
                                     std::optional<Size> block) {
  if (!quad.frame) {
    if (white_.texture() == 0) {
      white_ = Surface(device_.gl, {1, 1}, Surface::Depth::bits8);
      device_.clear(canvas_on(white_, {1, 1}), no_tint);
    }
    return Sampling{white_.texture(), {}, Filter::nearest, true};
  }

  const Frame& frame = *quad.frame;
  const Result<Surface*> surface =
      block ? textures_.reduced(frame, *block) : textures_.original(frame);
  if (!surface) return surface.error();
  // Of the texture, in the frame's pixels.
  const Vec2 span = as_vec2((*surface)->size()) * as_vec2(block.value_or(Size{1, 1}));
  Sampling sampling{(*surface)->texture(), map_to_texels(patch.whole(), source_of(quad), span),
                    quad.filter, frame.image.opaque};
  if (quad.filter == Filter::nearest) {
    // A pixel centre that falls exactly between two texels must pick the same one all along.
    sampling.uv.offset.x += 1 / (256 * span.x);
    sampling.uv.offset.y += 1 / (256 * span.y);
  }
  return sampling;
}

Result<Sampling> QuadPainter::effect_input(const Quad& quad, const Patch& patch) {
  std::optional<Size> block = reduction_of(quad, patch);
  if (!block && quad.frame && !quad.frame->image.opaque) block = Size{1, 1};
  return sample(quad, patch, block);
}

Status QuadPainter::paint(const Quad& quad, const Patch& patch, const Canvas& canvas) {
  const std::optional<Size> block = reduction_of(quad, patch);
  Result<Sampling> sampling = sample(quad, patch, block);
  if (!sampling) return sampling.error();
  // The filter of some GPUs is not exact even at a texel's centre.
  if (is_one_to_one(quad, patch)) sampling->filter = Filter::nearest;

  const Uniform tint = premultiplied(quad.color, quad.alpha);
  const bool smooth = needs_smooth_edges(quad, patch, canvas.size);
  std::string_view reading;
  if (block) {
    reading = "#define SUPERSAMPLED\n";
  } else if (!sampling->opaque) {
    reading = sampling->filter == Filter::linear ? "#define STRAIGHT_LINEAR\n"
                                                 : "#define STRAIGHT_NEAREST\n";
  }
  std::string_view shaping;
  if (smooth) {
    shaping = "#define TINTED\n#define SMOOTH_EDGES\n";
  } else if (tint != no_tint) {
    shaping = "#define TINTED\n";
  }
  const Result<Program*> program = device_.use("quad.glsl", reading, shaping);
  if (!program) return program.error();

  const Vec2 density = patch.density();
  const Vec2 pixel{1 / density.x, 1 / density.y};
  const Vec2 spread{block && block->width > 1 ? sampling->uv.scale.x * pixel.x / 4 : 0,
                    block && block->height > 1 ? sampling->uv.scale.y * pixel.y / 4 : 0};
  device_.bind(*sampling, **program);
  (*program)->set("fb_tint", tint);
  (*program)->set("fb_edges", patch.area, density);
  (*program)->set("fb_spread", spread, {spread.x, -spread.y});
  const bool replaces = sampling->opaque && tint[3] == 1 && !smooth && quad.blend == Blend::normal;
  device_.draw(**program, canvas, patch, smooth ? patch.whole().grown(pixel) : patch.whole(),
               replaces ? std::nullopt : std::optional(quad.blend));
  return {};
}

Status QuadPainter::fill(const Canvas& canvas, Color color) {
  if (canvas.size.empty() || color.a == 0) return {};
  if (color.a < 255) return paint({.color = color}, {.area = as_vec2(canvas.size)}, canvas);
  device_.clear(canvas, premultiplied(color));
  return {};
}

bool QuadPainter::hides_canvas(const Quad& quad, const Patch& patch, Size canvas) const {
  if (quad.frame) {
    const Image& image = quad.frame->image;
    const int side = std::max(image.size().width, image.size().height);
    if (!image.opaque || side > device_.gl.max_texture_side) return false;
  }
  return quad.alpha >= 1 && quad.color.a == 255 && quad.blend == Blend::normal &&
         patch.covers(canvas);
}

}  // namespace flipbook::core
