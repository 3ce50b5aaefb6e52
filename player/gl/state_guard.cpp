#include "player/gl/state_guard.hpp"

#include <span>
#include <utility>

namespace flipbook::core {
namespace {

constexpr GLenum legacy_alpha_test = 0x0BC0;
constexpr GLenum legacy_polygon_stipple = 0x0B42;

struct Switch {
  GLenum name;
  bool Gl::* needs = nullptr;

  bool exists(const Gl& gl) const { return !needs || gl.*needs; }
};

// All are turned off.
constexpr auto switches = std::to_array<Switch>({
    {GL_DEPTH_TEST},
    {GL_STENCIL_TEST},
    {GL_SCISSOR_TEST},
    {GL_CULL_FACE},
    {GL_RASTERIZER_DISCARD},
    {GL_DITHER},
    {GL_SAMPLE_ALPHA_TO_COVERAGE},
    {GL_SAMPLE_COVERAGE},
    {GL_SAMPLE_MASK, &Gl::sample_mask},
    {GL_FRAMEBUFFER_SRGB, &Gl::srgb_switch},
    {GL_CLIP_DISTANCE0, &Gl::clip_distances},
    {GL_CLIP_DISTANCE1, &Gl::clip_distances},
    {GL_CLIP_DISTANCE2, &Gl::clip_distances},
    {GL_CLIP_DISTANCE3, &Gl::clip_distances},
    {GL_CLIP_DISTANCE4, &Gl::clip_distances},
    {GL_CLIP_DISTANCE5, &Gl::clip_distances},
    {GL_CLIP_DISTANCE6, &Gl::clip_distances},
    {GL_CLIP_DISTANCE7, &Gl::clip_distances},
    {GL_COLOR_LOGIC_OP, &Gl::desktop},
    {GL_POLYGON_SMOOTH, &Gl::desktop},
    {GL_SAMPLE_ALPHA_TO_ONE, &Gl::desktop},
    {legacy_alpha_test, &Gl::compatibility_profile},
    {legacy_polygon_stipple, &Gl::compatibility_profile},
});

using UnpackSetting = std::pair<GLenum, GLint>;

// The first four are everywhere.
constexpr auto plain_unpack = std::to_array<UnpackSetting>({
    {GL_UNPACK_ALIGNMENT, 4},
    {GL_UNPACK_ROW_LENGTH, 0},
    {GL_UNPACK_SKIP_ROWS, 0},
    {GL_UNPACK_SKIP_PIXELS, 0},
#ifdef __EMSCRIPTEN__
    {0x9240, 0},  // UNPACK_FLIP_Y_WEBGL
    {0x9241, 0},  // UNPACK_PREMULTIPLY_ALPHA_WEBGL
#else
    {GL_UNPACK_SWAP_BYTES, 0},
#endif
});

std::span<const UnpackSetting> unpack_settings_of(const Gl& gl) {
  return std::span(plain_unpack).first(gl.desktop || is_webgl ? plain_unpack.size() : 4);
}

constexpr std::array<GLenum, 6> blend_queries{GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                              GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                              GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

GLuint blend_state_count(const Gl& gl) {
  return gl.indexed_blending ? gl.draw_buffer_count : 1;
}

}  // namespace

StateGuard::StateGuard(const Gl& gl, std::optional<GLuint> target) : gl_(gl) {
  for (std::size_t i = 0; i < switches.size(); ++i) {
    was_enabled_[i] = switches[i].exists(gl) && gl.IsEnabled(switches[i].name);
    if (was_enabled_[i]) gl.Disable(switches[i].name);
  }
  const auto unpack = unpack_settings_of(gl);
  for (std::size_t i = 0; i < unpack.size(); ++i) {
    unpack_[i] = gl.integer(unpack[i].first);
    gl.PixelStorei(unpack[i].first, unpack[i].second);
  }
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (auto unit = static_cast<GLenum>(units_.size()); unit-- > 0;) {  // ends on unit 0
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    units_[unit] = {gl.integer(GL_TEXTURE_BINDING_2D), gl.integer(GL_SAMPLER_BINDING)};
  }
  take_draw_buffers();
  gl.GetIntegerv(GL_VIEWPORT, viewport_.data());
  gl.GetIntegerv(GL_SCISSOR_BOX, scissor_.data());
  gl.GetFloatv(GL_COLOR_CLEAR_VALUE, clear_color_.data());
  if (gl.ARB_clip_control) clip_origin_ = gl.integer(GL_CLIP_ORIGIN);
  if (clip_origin_ != GL_LOWER_LEFT) gl.ClipControl(GL_LOWER_LEFT, gl.integer(GL_CLIP_DEPTH_MODE));
  if (gl.desktop) {
    gl.GetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
    gl.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  } else if (target) {
    take_es_target(*target);
  }
  paused_feedback_ = (!gl.desktop || gl.ARB_transform_feedback2) &&
                     gl.integer(GL_TRANSFORM_FEEDBACK_BUFFER_ACTIVE) &&
                     !gl.integer(GL_TRANSFORM_FEEDBACK_BUFFER_PAUSED);
  if (paused_feedback_) gl.PauseTransformFeedback();
  // A program that the caller deleted while it was in use goes away when ours replaces it.
  GLint deleted = GL_FALSE;
  if (program_ != 0) gl.GetProgramiv(program_, GL_DELETE_STATUS, &deleted);
  if (deleted) program_ = 0;
}

StateGuard::~StateGuard() {
  for (std::size_t i = 0; i < switches.size(); ++i) {
    if (switches[i].exists(gl_)) (was_enabled_[i] ? gl_.Enable : gl_.Disable)(switches[i].name);
  }
  const auto unpack = unpack_settings_of(gl_);
  for (std::size_t i = 0; i < unpack.size(); ++i) gl_.PixelStorei(unpack[i].first, unpack_[i]);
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
  } else if (gl_.desktop) {
    gl_.PolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
  }
  if (clip_origin_ != GL_LOWER_LEFT) {
    gl_.ClipControl(clip_origin_, gl_.integer(GL_CLIP_DEPTH_MODE));
  }
  gl_.UseProgram(program_);
  if (paused_feedback_) gl_.ResumeTransformFeedback();
  gl_.BindVertexArray(vertex_array_);
  if (narrowed_target_ != 0) {
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, narrowed_target_);
    gl_.DrawBuffers(gl_.draw_buffer_count, attachments_.data());
  }
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
}

// Only the first draw buffer is written: the others may be a game's normals or ids.
void StateGuard::take_draw_buffers() {
  for (GLuint i = 0; i < blend_state_count(gl_); ++i) {
    DrawBuffer& saved = draw_buffers_[i];
    for (std::size_t part = 0; part < blend_queries.size(); ++part) {
      if (gl_.ARB_draw_buffers_blend) {
        gl_.GetIntegeri_v(blend_queries[part], i, &saved.blend[part]);
      } else {
        saved.blend[part] = gl_.integer(blend_queries[part]);
      }
    }
    if (gl_.indexed_blending) {
      saved.blends = gl_.IsEnabledi(GL_BLEND, i);
      gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, i, saved.mask.data());
      const GLboolean write = i == 0;
      gl_.ColorMaski(i, write, write, write, write);
    } else {
      saved.blends = gl_.IsEnabled(GL_BLEND);
      gl_.GetIntegerv(GL_COLOR_WRITEMASK, saved.mask.data());
      gl_.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
  }
  gl_.BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
}

void StateGuard::restore_draw_buffers() const {
  const auto& first = draw_buffers_[0].blend;
  gl_.BlendFuncSeparate(first[0], first[1], first[2], first[3]);
  gl_.BlendEquationSeparate(first[4], first[5]);
  for (GLuint i = 0; i < blend_state_count(gl_); ++i) {
    const auto& [blends, mask, blend] = draw_buffers_[i];
    if (gl_.indexed_blending) {
      (blends ? gl_.Enablei : gl_.Disablei)(GL_BLEND, i);
      gl_.ColorMaski(i, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    } else {
      (blends ? gl_.Enable : gl_.Disable)(GL_BLEND);
      gl_.ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    }
    if (blend == first) continue;
    gl_.BlendFuncSeparateiARB(i, blend[0], blend[1], blend[2], blend[3]);
    gl_.BlendEquationSeparateiARB(i, blend[4], blend[5]);
  }
}

// ES may be unable to mask the other draw buffers, and WebGL refuses to draw while they are on.
void StateGuard::take_es_target(GLuint target) {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
  for (GLint i = 0; i < (target == 0 ? 1 : gl_.draw_buffer_count); ++i) {
    attachments_[i] = gl_.integer(GL_DRAW_BUFFER0 + i);
    if (i > 0 && attachments_[i] != GL_NONE) narrowed_target_ = target;
  }
  if (narrowed_target_ != 0) gl_.DrawBuffers(1, attachments_.data());

  const auto of_first = [&](GLenum name) {
    GLint value = GL_NONE;
    gl_.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachments_[0], name, &value);
    return value;
  };
  target_encodes_srgb_ = !gl_.srgb_switch && attachments_[0] != GL_NONE &&
                         of_first(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
                         of_first(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

}  // namespace flipbook::core
