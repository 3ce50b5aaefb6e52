#include "player/gl/device.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

GlObject make_sampler(const Gl& gl, GLint filter) {
  GlObject sampler(gl, GlObject::Kind::sampler);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_MIN_FILTER, filter);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_MAG_FILTER, filter);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.SamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return sampler;
}

// ES may round a corner to a sixteenth of a pixel, where the desktop keeps a 256th. This gives a
// sixteenth on the same side of the pixel's centre, or on the lower side for the centre itself.
double to_sixteenth(double position) {
  const double pixel = std::floor(position);
  const double fine = std::round((position - pixel) * 256);
  const double coarse = std::round(fine / 16);
  return pixel + (fine <= 128 ? std::min(coarse, 7.0) : std::max(coarse, 9.0)) / 16;
}

Uniform strip_corner(const Gl& gl, const Canvas& canvas, const Patch& patch, Vec2 point) {
  Vec2 pixel = patch.to_canvas(point);
  if (!gl.desktop) {
    // Left to the GPU, that rounding would drag the picture along with the corner.
    pixel = {to_sixteenth(pixel.x),
             canvas.top_row_first ? to_sixteenth(pixel.y) : -to_sixteenth(-pixel.y)};
    point = patch.to_area(pixel);
  }
  const double down = 2 * pixel.y / canvas.size.height - 1;
  return {static_cast<float>(2 * pixel.x / canvas.size.width - 1),
          static_cast<float>(canvas.top_row_first ? down : -down), static_cast<float>(point.x),
          static_cast<float>(point.y)};
}

}  // namespace

Uniform premultiplied(Color color, double alpha) {
  const float a = static_cast<float>(std::clamp(alpha, 0.0, 1.0) * color.a / 255);
  const auto channel = [a](float value) { return value / 255 * a; };
  return {channel(color.r), channel(color.g), channel(color.b), a};
}

Status check_surface_size(const Gl& gl, Size size) {
  if (std::max(size.width, size.height) <= gl.max_texture_side) return {};
  return limit_error(fmt::format("a picture of {}x{} is over this GPU's limit of {} pixels a side",
                                 size.width, size.height, gl.max_texture_side));
}

Device::Device(Gl& functions)
    : gl(functions),
      vertex_array_(gl, GlObject::Kind::vertex_array),
      linear_(make_sampler(gl, GL_LINEAR)),
      nearest_(make_sampler(gl, GL_NEAREST)) {}

void Device::begin() const {
  gl.BindVertexArray(vertex_array_.name());
  gl.Enable(GL_SCISSOR_TEST);
}

Program& Device::program(std::string_view shader, std::string_view defines,
                         std::string_view more_defines) {
  const std::array key{shader, defines, more_defines};
  auto found = programs_.find(key);
  if (found == programs_.end()) {
    found = programs_.try_emplace(key, gl, shader, std::string(defines).append(more_defines)).first;
  }
  return found->second;
}

Result<Program*> Device::use(std::string_view shader, std::string_view defines,
                             std::string_view more_defines) {
  Program& own = program(shader, defines, more_defines);
  if (const Status& finished = own.finish(); !finished) return finished.error();
  own.use();
  return &own;
}

void Device::bind(const Sampling& sampling, Program& program) const {
  gl.BindTexture(GL_TEXTURE_2D, sampling.texture);
  gl.BindSampler(0, (sampling.filter == Filter::linear ? linear_ : nearest_).name());
  program.set("fb_uv_map", sampling.uv.scale, sampling.uv.offset);
}

void Device::bind_second(GLuint texture) const {
  gl.ActiveTexture(GL_TEXTURE1);
  gl.BindTexture(GL_TEXTURE_2D, texture);
  gl.BindSampler(1, linear_.name());
  gl.ActiveTexture(GL_TEXTURE0);
}

void Device::aim(const Canvas& canvas) const {
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer);
  gl.Viewport(canvas.x, canvas.y, canvas.size.width, canvas.size.height);
  gl.Scissor(canvas.x, canvas.y, canvas.size.width, canvas.size.height);
}

void Device::clear(const Canvas& canvas, const Uniform& color) {
  aim(canvas);
  gl.ClearColor(color[0], color[1], color[2], color[3]);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  count_pass(canvas);
}

void Device::draw(Program& program, const Canvas& canvas, const Patch& patch, const Extent& part,
                  std::optional<Blend> blend) {
  const auto at = [&](Vec2 point) { return strip_corner(gl, canvas, patch, point); };
  const std::array corners{at(part.min), at({part.max.x, part.min.y}), at({part.min.x, part.max.y}),
                           at(part.max)};
  gl.Uniform4fv(program.location("fb_corners"), 4, corners[0].data());
  draw_strip(canvas, blend);
  if (canvas.through == 0 || blend == Blend::add) return;
  // It began as white, so the same in black leaves what shows through.
  Canvas through{canvas.through, canvas.x, canvas.y, canvas.size};
  through.opaque = through.in_black = true;
  draw_strip(through, blend);
}

void Device::draw_strip(const Canvas& canvas, std::optional<Blend> blend) {
  aim(canvas);
  const auto pass = [&](GLenum source, GLenum target, GLenum source_alpha, GLenum target_alpha) {
    if (blend && canvas.leaves_alpha(*blend)) {
      gl.BlendFuncSeparate(source, target, GL_ZERO, GL_ONE);
    } else {
      gl.BlendFuncSeparate(source, target, source_alpha, target_alpha);
    }
    gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    count_pass(canvas);
  };
  const GLenum own = canvas.in_black ? GL_ZERO : GL_ONE;
  (blend || canvas.in_black ? gl.Enable : gl.Disable)(GL_BLEND);
  switch (blend.value_or(Blend::normal)) {
    case Blend::normal:
      pass(own, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
      break;
    case Blend::add:
      pass(own, GL_ONE, GL_ONE, GL_ONE);
      break;
    case Blend::screen:
      pass(own, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
      break;
    case Blend::multiply:
      pass(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
      // Where there was nothing to multiply, the sprite shows as it is.
      if (!canvas.opaque && canvas.through == 0) {
        pass(GL_ONE_MINUS_DST_ALPHA, GL_ONE, GL_ONE_MINUS_DST_ALPHA, GL_ONE);
      }
      break;
  }
}

void Device::count_pass(const Canvas& canvas) {
  ++gl.counters.passes;
  if (!canvas.is_target) ++gl.counters.offscreen_passes;
}

}  // namespace flipbook::core
