// Usage: own_game PROJECT FRAME.png
// Draws clip:bars at 0.2 s, and exits 0 when the picture is that file's, as read by its own loader.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define GLAD_GL_IMPLEMENTATION
#include <glad/gl.h>
#define STB_IMAGE_IMPLEMENTATION
#include <algorithm>
#include <cstdio>

#include <flipbook/flipbook.hpp>
#include <stb_image.h>

namespace {

bool open_gl() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  return eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API) &&
         eglMakeCurrent(display, nullptr, nullptr,
                        eglCreateContext(display, nullptr, nullptr, version)) &&
         gladLoadGL(eglGetProcAddress);
}

GLuint bind_new_framebuffer(int width, int height) {
  GLuint framebuffer = 0;
  GLuint storage = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenRenderbuffers(1, &storage);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  return framebuffer;
}

int fail(const std::string& why) {
  std::fprintf(stderr, "own_game: %s\n", why.c_str());
  return 1;
}

int play(const char* project, const char* frame) {
  if (!open_gl()) return fail("no OpenGL context");
  stbi_set_flip_vertically_on_load(1);  // as OpenGL reads its pixels back
  int width = 0;
  int height = 0;
  const stbi_uc* expected = stbi_load(frame, &width, &height, nullptr, 4);
  if (!expected) return fail(stbi_failure_reason());
  const GLuint framebuffer = bind_new_framebuffer(width, height);

  flipbook::Player player({.root = project, .audio = flipbook::Audio::off, .offline = true});
  flipbook::Renderer renderer(eglGetProcAddress);
  player.play("clip:bars");
  player.update(std::chrono::milliseconds(200));
  const flipbook::Status drawn = renderer.draw(player, {width, height, 0, 0, framebuffer});
  if (!drawn) return fail(drawn.error.text);

  std::vector<stbi_uc> pixels(std::size_t{4} * width * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return std::equal(pixels.begin(), pixels.end(), expected) ? 0 : fail("the picture differs");
}

}  // namespace

int main(int argc, char** argv) {
  return argc == 3 ? play(argv[1], argv[2]) : fail("give a project and a frame");
}
