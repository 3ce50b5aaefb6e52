// The GL functions of one context, and ownership of its objects.
#pragma once

#include <cstdint>
#include <utility>

// Renamed, so that a game can link its own glad.
#define GladGLContext FlipbookGladContext
#define gladLoadGLContext flipbook_glad_load
#define gladLoadGLContextUserPtr flipbook_glad_load_with
#include <glad/gl.h>

#include "player/gl/renderer.hpp"

namespace flipbook::core {

inline constexpr GLint max_draw_buffers = 8;  // as many as GL 3.3 promises

// What a context offers to draw in with 16 bits a channel. ES 3.0 itself has nothing.
enum class DeepFormat { fixed, floating, none };

struct Gl : GladGLContext {
  Gl() : GladGLContext{} {}

  Status load(const GlLoader& loader);  // WebGL needs no loader

  GLint integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
  }

  bool lost = false;  // objects are then dropped, not deleted
  GlCounters counters;

  // What the context has.
  bool desktop = false;  // else it is OpenGL ES or WebGL
  bool compatibility_profile = false;
  bool sample_mask = false;
  bool srgb_switch = false;  // without it, an sRGB target always encodes what is drawn
  bool clip_distances = false;
  bool indexed_blending = false;  // each draw buffer has its own switch and mask
  bool parallel_compile = false;
  DeepFormat deep_format = DeepFormat::fixed;
  GLint max_texture_side = 0;
  GLint draw_buffer_count = 0;
};

class GlObject {
 public:
  enum class Kind {
    texture,
    framebuffer,
    sampler,
    vertex_array,
    program,
    vertex_shader,
    fragment_shader
  };

  GlObject() = default;
  GlObject(const Gl& gl, Kind kind);
  GlObject(GlObject&& other) noexcept { *this = std::move(other); }
  GlObject& operator=(GlObject&& other) noexcept;
  ~GlObject();

  GLuint name() const { return name_; }

 private:
  const Gl* gl_ = nullptr;
  Kind kind_ = Kind::texture;
  GLuint name_ = 0;
};

// A texture whose first row is the top one. Making or filling one changes bindings.
class Surface {
 public:
  // Premultiplied translucent colour needs 16 bits to come back as the same straight 8. They
  // are the context's DeepFormat: floats do not stop at 1, and with none there are only 8.
  enum class Depth { bits8, bits16 };

  Surface() = default;
  Surface(Gl& gl, Size size, Depth depth);

  GLuint texture() const { return texture_.name(); }
  GLuint framebuffer();  // made on first use
  Size size() const { return size_; }
  Depth depth() const { return depth_; }
  std::uint64_t bytes() const { return gl_ ? bytes(*gl_, size_, depth_) : 0; }
  static std::uint64_t bytes(const Gl& gl, Size size, Depth depth);

  void upload(const Image& image);

 private:
  Gl* gl_ = nullptr;
  Size size_;
  Depth depth_ = Depth::bits8;
  GlObject texture_;
  GlObject framebuffer_;
};

}  // namespace flipbook::core
