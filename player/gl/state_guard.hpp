#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "player/gl/gl.hpp"

namespace flipbook::core {

// Saves the caller's GL state, sets what drawing takes for granted, and puts it all back.
class StateGuard {
 public:
  // `target` is the caller's framebuffer that will be drawn in, if any.
  explicit StateGuard(const Gl& gl, std::optional<GLuint> target = {});
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard();

  bool target_encodes_srgb() const { return target_encodes_srgb_; }  // and cannot be told not to

 private:
  struct DrawBuffer {
    GLboolean blends = GL_FALSE;
    std::array<GLint, 4> mask{};
    std::array<GLint, 6> blend{};  // four factors, two equations
  };
  struct TextureUnit {
    GLint texture = 0;
    GLint sampler = 0;
  };

  void take_draw_buffers();
  void restore_draw_buffers() const;
  void take_es_target(GLuint target);

  const Gl& gl_;
  std::bitset<32> was_enabled_;
  std::array<GLint, 6> unpack_{};
  std::array<DrawBuffer, max_draw_buffers> draw_buffers_{};
  GLuint narrowed_target_ = 0;  // whose draw buffers were these
  std::array<GLenum, max_draw_buffers> attachments_{};
  bool target_encodes_srgb_ = false;
  bool paused_feedback_ = false;
  std::array<TextureUnit, 2> units_{};
  std::array<GLint, 4> viewport_{};
  std::array<GLint, 4> scissor_{};
  std::array<GLfloat, 4> clear_color_{};
  std::array<GLint, 2> polygon_mode_{};
  GLint clip_origin_ = GL_LOWER_LEFT;
  GLint active_unit_ = gl_.integer(GL_ACTIVE_TEXTURE);
  GLint program_ = gl_.integer(GL_CURRENT_PROGRAM);
  GLint vertex_array_ = gl_.integer(GL_VERTEX_ARRAY_BINDING);
  GLint framebuffer_ = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint unpack_buffer_ = gl_.integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
};

}  // namespace flipbook::core
