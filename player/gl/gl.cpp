#include "player/gl/gl.hpp"

namespace flipbook::core {
namespace {

struct TexelFormat {
  GLint internal;
  GLenum type;
  unsigned bytes;
};

TexelFormat texel_format(const Gl& gl, Surface::Depth depth) {
  if (depth == Surface::Depth::bits8 || gl.deep_format == DeepFormat::none) {
    return {GL_RGBA8, GL_UNSIGNED_BYTE, 4};
  }
  if (gl.deep_format == DeepFormat::floating) return {GL_RGBA16F, GL_HALF_FLOAT, 8};
  return {GL_RGBA16, GL_UNSIGNED_SHORT, 8};
}

}  // namespace

GlObject::GlObject(const Gl& gl, Kind kind) : gl_(&gl), kind_(kind) {
  if (kind == Kind::texture) gl.GenTextures(1, &name_);
  if (kind == Kind::framebuffer) gl.GenFramebuffers(1, &name_);
  if (kind == Kind::sampler) gl.GenSamplers(1, &name_);
  if (kind == Kind::vertex_array) gl.GenVertexArrays(1, &name_);
  if (kind == Kind::program) name_ = gl.CreateProgram();
  if (kind == Kind::vertex_shader) name_ = gl.CreateShader(GL_VERTEX_SHADER);
  if (kind == Kind::fragment_shader) name_ = gl.CreateShader(GL_FRAGMENT_SHADER);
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
  if (kind_ == Kind::vertex_shader || kind_ == Kind::fragment_shader) gl_->DeleteShader(name_);
}

Surface::Surface(Gl& gl, Size size, Depth depth)
    : gl_(&gl), size_(size), depth_(depth), texture_(gl, GlObject::Kind::texture) {
  gl.BindTexture(GL_TEXTURE_2D, texture());
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  const TexelFormat format = texel_format(gl, depth);
  gl.TexImage2D(GL_TEXTURE_2D, 0, format.internal, size.width, size.height, 0, GL_RGBA, format.type,
                nullptr);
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

std::uint64_t Surface::bytes(const Gl& gl, Size size, Depth depth) {
  return std::uint64_t{texel_format(gl, depth).bytes} * size.width * size.height;
}

void Surface::upload(const Image& image) {
  gl_->BindTexture(GL_TEXTURE_2D, texture());
  gl_->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.row(0));
}

}  // namespace flipbook::core
