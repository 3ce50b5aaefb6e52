// The GL functions of one context, and ownership of its objects.
#pragma once

#include <utility>

// Renamed, so that a game can link its own glad.
#define GladGLContext FlipbookGladContext
#define gladLoadGLContext flipbook_glad_load
#define gladLoadGLContextUserPtr flipbook_glad_load_with
#include <glad/gl.h>

#include "player/gl/renderer.hpp"

namespace flipbook::core {

struct Gl : GladGLContext {
  Gl() : GladGLContext{} {}

  Status load(const GlLoader& loader);

  bool lost = false;  // objects are then dropped, not deleted
  bool compatibility_profile = false;
  GLint max_texture_side = 0;
  GlCounters counters;
};

class GlObject {
 public:
  enum class Kind { texture, framebuffer, sampler, vertex_array, program };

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
  // Premultiplied translucent colour needs 16 bits to come back as the same straight 8.
  enum class Depth { bits8, bits16 };

  Surface() = default;
  Surface(Gl& gl, Size size, Depth depth);

  GLuint texture() const { return texture_.name(); }
  GLuint framebuffer();  // made on first use
  Size size() const { return size_; }
  Depth depth() const { return depth_; }
  std::uint64_t bytes() const { return bytes(size_, depth_); }
  static std::uint64_t bytes(Size size, Depth depth);

  void upload(const Image& image);

 private:
  Gl* gl_ = nullptr;
  Size size_;
  Depth depth_ = Depth::bits8;
  GlObject texture_;
  GlObject framebuffer_;
};

}  // namespace flipbook::core
