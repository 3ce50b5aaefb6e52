#include "player/gl/quad_painter.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace flipbook::core {
namespace {

constexpr Uniform no_tint{1, 1, 1, 1};

// The defines of quad.glsl: one way to read the frame, and one to shape what was read.
constexpr std::string_view as_it_is;
constexpr std::string_view supersampled = "#define SUPERSAMPLED\n";
constexpr std::string_view straight_linear = "#define STRAIGHT_LINEAR\n";
constexpr std::string_view straight_nearest = "#define STRAIGHT_NEAREST\n";
constexpr std::string_view tinted = "#define TINTED\n";
constexpr std::string_view smooth_edged = "#define TINTED\n#define SMOOTH_EDGES\n";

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

void QuadPainter::start_compiling() {
  for (const auto reading : {as_it_is, supersampled, straight_linear, straight_nearest}) {
    for (const auto shaping : {as_it_is, tinted, smooth_edged}) {
      device_.program("quad.glsl", reading, shaping);
    }
  }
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
      block ? textures_.reduced(frame, *block) : &textures_.original(frame);
  if (!surface) return surface.error();
  // Of the texture, in the frame's pixels.
  const Vec2 span =
      as_vec2((*surface)->size()) * as_vec2(textures_.block_of(frame, block.value_or(Size{1, 1})));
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
  if (is_one_to_one(quad, patch) && (!quad.frame || textures_.fits(*quad.frame))) {
    sampling->filter = Filter::nearest;
  }

  const Uniform tint = premultiplied(quad.color, quad.alpha);
  const bool smooth = needs_smooth_edges(quad, patch, canvas.size);
  std::string_view reading = as_it_is;
  if (block) {
    reading = supersampled;
  } else if (!sampling->opaque) {
    reading = sampling->filter == Filter::linear ? straight_linear : straight_nearest;
  }
  std::string_view shaping = as_it_is;
  if (smooth) {
    shaping = smooth_edged;
  } else if (tint != no_tint) {
    shaping = tinted;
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

bool is_solid(const Quad& quad) {
  if (quad.frame && !quad.frame->image.opaque) return false;
  return quad.alpha >= 1 && quad.color.a == 255 && quad.blend == Blend::normal;
}

bool hides_canvas(const Quad& quad, const Patch& patch, Size canvas) {
  return is_solid(quad) && patch.covers(canvas);
}

}  // namespace flipbook::core
