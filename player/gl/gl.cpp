#include "player/gl/gl.hpp"

#include <fmt/core.h>

#define GLAD_GL_IMPLEMENTATION
#include <glad/gl.h>
#undef GLAD_GL_IMPLEMENTATION

namespace flipbook::core {

Status Gl::load(const GlLoader& loader) {
  if (!loader) return usage_error("the GL loader is null");
  const auto find = [](void* user, const char* name) {
    return reinterpret_cast<GLADapiproc>((*static_cast<const GlLoader*>(user))(name));
  };
  if (!gladLoadGLContextUserPtr(this, find, const_cast<GlLoader*>(&loader))) {
    return unsupported_error("no OpenGL context is current on this thread");
  }
  if (!VERSION_3_3) {
    return unsupported_error(fmt::format("drawing needs OpenGL 3.3, but the context is \"{}\"",
                                         reinterpret_cast<const char*>(GetString(GL_VERSION))));
  }
  GLint profile = 0;
  GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
  compatibility_profile = (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
  GetIntegerv(GL_MAX_TEXTURE_SIZE, &max_texture_side);
  return {};
}

GlObject::GlObject(const Gl& gl, Kind kind) : gl_(&gl), kind_(kind) {
  if (kind == Kind::texture) gl.GenTextures(1, &name_);
  if (kind == Kind::framebuffer) gl.GenFramebuffers(1, &name_);
  if (kind == Kind::sampler) gl.GenSamplers(1, &name_);
  if (kind == Kind::vertex_array) gl.GenVertexArrays(1, &name_);
  if (kind == Kind::program) name_ = gl.CreateProgram();
}

GlObject& GlObject::operator=(GlObject&& other) noexcept {
  std::swap(gl_, other.gl_);
  std::swap(kind_, other.kind_);
  std::swap(name_, other.name_);
  return *this;
}

GlObject::~GlObject() {
  if (name_ == 0 || gl_->lost) return;
  if (kind_ == Kind::texture) gl_->DeleteTextures(1, &name_);
  if (kind_ == Kind::framebuffer) gl_->DeleteFramebuffers(1, &name_);
  if (kind_ == Kind::sampler) gl_->DeleteSamplers(1, &name_);
  if (kind_ == Kind::vertex_array) gl_->DeleteVertexArrays(1, &name_);
  if (kind_ == Kind::program) gl_->DeleteProgram(name_);
}

Surface::Surface(Gl& gl, Size size, Depth depth)
    : gl_(&gl), size_(size), depth_(depth), texture_(gl, GlObject::Kind::texture) {
  gl.BindTexture(GL_TEXTURE_2D, texture());
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  gl.TexImage2D(GL_TEXTURE_2D, 0, depth == Depth::bits8 ? GL_RGBA8 : GL_RGBA16, size.width,
                size.height, 0, GL_RGBA,
                depth == Depth::bits8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT, nullptr);
}

GLuint Surface::framebuffer() {
  if (framebuffer_.name() == 0) {
    framebuffer_ = GlObject(*gl_, GlObject::Kind::framebuffer);
    gl_->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    gl_->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(),
                              0);
  }
  return framebuffer_.name();
}

std::uint64_t Surface::bytes(Size size, Depth depth) {
  return std::uint64_t{depth == Depth::bits8 ? 4U : 8U} * size.width * size.height;
}

void Surface::upload(const Image& image) {
  gl_->BindTexture(GL_TEXTURE_2D, texture());
  gl_->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.row(0));
}

}  // namespace flipbook::core
