#include "player/gl/state_guard.hpp"

#include <span>

namespace flipbook::core {
namespace {

constexpr GLenum legacy_alpha_test = 0x0BC0;
constexpr GLenum legacy_polygon_stipple = 0x0B42;

// All are turned off. The last two exist only in a compatibility profile.
constexpr auto all_switches =
    std::to_array<GLenum>({GL_DEPTH_TEST,          GL_STENCIL_TEST,
                           GL_SCISSOR_TEST,        GL_CULL_FACE,
                           GL_FRAMEBUFFER_SRGB,    GL_RASTERIZER_DISCARD,
                           GL_COLOR_LOGIC_OP,      GL_DITHER,
                           GL_POLYGON_SMOOTH,      GL_SAMPLE_ALPHA_TO_COVERAGE,
                           GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE,
                           GL_SAMPLE_MASK,         GL_CLIP_DISTANCE0,
                           GL_CLIP_DISTANCE1,      GL_CLIP_DISTANCE2,
                           GL_CLIP_DISTANCE3,      GL_CLIP_DISTANCE4,
                           GL_CLIP_DISTANCE5,      GL_CLIP_DISTANCE6,
                           GL_CLIP_DISTANCE7,      legacy_alpha_test,
                           legacy_polygon_stipple});

std::span<const GLenum> switches_of(const Gl& gl) {
  return std::span(all_switches).first(all_switches.size() - (gl.compatibility_profile ? 0 : 2));
}

constexpr std::array<std::pair<GLenum, GLint>, 5> plain_unpack{{{GL_UNPACK_ALIGNMENT, 4},
                                                                {GL_UNPACK_ROW_LENGTH, 0},
                                                                {GL_UNPACK_SKIP_ROWS, 0},
                                                                {GL_UNPACK_SKIP_PIXELS, 0},
                                                                {GL_UNPACK_SWAP_BYTES, 0}}};

constexpr std::array<GLenum, 6> blend_queries{GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                              GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                              GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

}  // namespace

StateGuard::StateGuard(const Gl& gl) : gl_(gl) {
  const auto switches = switches_of(gl);
  for (std::size_t i = 0; i < switches.size(); ++i) {
    was_enabled_[i] = gl.IsEnabled(switches[i]);
    if (was_enabled_[i]) gl.Disable(switches[i]);
  }
  for (std::size_t i = 0; i < plain_unpack.size(); ++i) {
    unpack_[i] = integer(plain_unpack[i].first);
    gl.PixelStorei(plain_unpack[i].first, plain_unpack[i].second);
  }
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (auto unit = static_cast<GLenum>(units_.size()); unit-- > 0;) {  // ends on unit 0
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    units_[unit] = {integer(GL_TEXTURE_BINDING_2D), integer(GL_SAMPLER_BINDING)};
  }
  take_draw_buffers();
  gl.GetIntegerv(GL_VIEWPORT, viewport_.data());
  gl.GetIntegerv(GL_SCISSOR_BOX, scissor_.data());
  gl.GetFloatv(GL_COLOR_CLEAR_VALUE, clear_color_.data());
  gl.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  if (gl.ARB_clip_control) clip_origin_ = integer(GL_CLIP_ORIGIN);
  if (clip_origin_ != GL_LOWER_LEFT) gl.ClipControl(GL_LOWER_LEFT, integer(GL_CLIP_DEPTH_MODE));
}

StateGuard::~StateGuard() {
  const auto switches = switches_of(gl_);
  for (std::size_t i = 0; i < switches.size(); ++i) {
    (was_enabled_[i] ? gl_.Enable : gl_.Disable)(switches[i]);
  }
  for (std::size_t i = 0; i < plain_unpack.size(); ++i) {
    gl_.PixelStorei(plain_unpack[i].first, unpack_[i]);
  }
  gl_.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
  for (GLuint unit = 0; unit < units_.size(); ++unit) {
    gl_.ActiveTexture(GL_TEXTURE0 + unit);
    gl_.BindTexture(GL_TEXTURE_2D, units_[unit].texture);
    gl_.BindSampler(unit, units_[unit].sampler);
  }
  gl_.ActiveTexture(active_unit_);
  restore_draw_buffers();
  gl_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  gl_.Scissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
  gl_.ClearColor(clear_color_[0], clear_color_[1], clear_color_[2], clear_color_[3]);
  if (gl_.compatibility_profile) {
    gl_.PolygonMode(GL_FRONT, polygon_mode_[0]);
    gl_.PolygonMode(GL_BACK, polygon_mode_[1]);
  } else {
    gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
  }
  if (clip_origin_ != GL_LOWER_LEFT) gl_.ClipControl(clip_origin_, integer(GL_CLIP_DEPTH_MODE));
  // A program that the caller deleted while it was in use went away when ours replaced it.
  gl_.UseProgram(gl_.IsProgram(program_) ? program_ : 0);
  gl_.BindVertexArray(vertex_array_);
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
}

GLint StateGuard::integer(GLenum name) const {
  GLint value = 0;
  gl_.GetIntegerv(name, &value);
  return value;
}

// Only the first draw buffer is written: the others may be a game's normals or ids.
void StateGuard::take_draw_buffers() {
  for (GLuint i = 0; i < draw_buffers_.size(); ++i) {
    DrawBuffer& saved = draw_buffers_[i];
    saved.blends = gl_.IsEnabledi(GL_BLEND, i);
    gl_.GetBooleani_v(GL_COLOR_WRITEMASK, i, saved.mask.data());
    for (std::size_t part = 0; part < blend_queries.size(); ++part) {
      if (gl_.ARB_draw_buffers_blend) {
        gl_.GetIntegeri_v(blend_queries[part], i, &saved.blend[part]);
      } else {
        saved.blend[part] = integer(blend_queries[part]);
      }
    }
    const GLboolean write = i == 0;
    gl_.ColorMaski(i, write, write, write, write);
  }
  gl_.BlendEquation(GL_FUNC_ADD);
}

void StateGuard::restore_draw_buffers() const {
  const auto& first = draw_buffers_[0].blend;
  gl_.BlendFuncSeparate(first[0], first[1], first[2], first[3]);
  gl_.BlendEquationSeparate(first[4], first[5]);
  for (GLuint i = 0; i < draw_buffers_.size(); ++i) {
    const auto& [blends, mask, blend] = draw_buffers_[i];
    (blends ? gl_.Enablei : gl_.Disablei)(GL_BLEND, i);
    gl_.ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    if (blend == first) continue;
    gl_.BlendFuncSeparateiARB(i, blend[0], blend[1], blend[2], blend[3]);
    gl_.BlendEquationSeparateiARB(i, blend[4], blend[5]);
  }
}

}  // namespace flipbook::core
