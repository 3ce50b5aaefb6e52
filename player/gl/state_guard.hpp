#pragma once

#include <array>
#include <bitset>

#include "player/gl/gl.hpp"

namespace flipbook::core {

// Saves the caller's GL state, sets what drawing takes for granted, and puts it all back.
class StateGuard {
 public:
  explicit StateGuard(const Gl& gl);
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard();

 private:
  struct DrawBuffer {
    GLboolean blends = GL_FALSE;
    std::array<GLboolean, 4> mask{};
    std::array<GLint, 6> blend{};  // four factors, two equations
  };
  struct TextureUnit {
    GLint texture = 0;
    GLint sampler = 0;
  };

  GLint integer(GLenum name) const;
  void take_draw_buffers();
  void restore_draw_buffers() const;

  const Gl& gl_;
  std::bitset<32> was_enabled_;
  std::array<GLint, 5> unpack_{};
  std::array<DrawBuffer, 8> draw_buffers_{};  // as many as GL 3.3 promises
  std::array<TextureUnit, 2> units_{};
  std::array<GLint, 4> viewport_{};
  std::array<GLint, 4> scissor_{};
  std::array<GLfloat, 4> clear_color_{};
  std::array<GLint, 2> polygon_mode_{};
  GLint clip_origin_ = GL_LOWER_LEFT;
  GLint active_unit_ = integer(GL_ACTIVE_TEXTURE);
  GLint program_ = integer(GL_CURRENT_PROGRAM);
  GLint vertex_array_ = integer(GL_VERTEX_ARRAY_BINDING);
  GLint framebuffer_ = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint unpack_buffer_ = integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
};

}  // namespace flipbook::core
