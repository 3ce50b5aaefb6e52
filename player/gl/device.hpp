// The few GL operations that all drawing is made of. They run inside a StateGuard.
#pragma once

#include <map>
#include <optional>

#include "player/gl/gl.hpp"
#include "player/gl/patch.hpp"
#include "player/gl/program.hpp"

namespace flipbook::core {

// A viewport to paint in. Its pixels count from the top left.
struct Canvas {
  GLuint framebuffer = 0;
  int x = 0;
  int y = 0;
  Size size;
  bool top_row_first = true;  // as in a Surface; a caller's framebuffer has the bottom row first
  bool opaque = false;        // every alpha is known to be 1
};

inline Canvas canvas_on(Surface& surface, Size size) {
  return {.framebuffer = surface.framebuffer(), .size = size};
}

// A texture as it lies over a patch.
struct Sampling {
  GLuint texture = 0;
  UvMap uv;
  Filter filter = Filter::linear;
  bool opaque = false;
};

Uniform premultiplied(Color color, double alpha = 1);

class Device {
 public:
  explicit Device(Gl& functions);

  void begin() const;
  // One of the renderer's own programs, which starts to compile the first time that it is asked
  // for. `shader` and `defines` must be literals.
  Program& program(std::string_view shader, std::string_view defines = "",
                   std::string_view more_defines = "");
  // The same, finished and put to use.
  Result<Program*> use(std::string_view shader, std::string_view defines = "",
                       std::string_view more_defines = "");

  void bind(const Sampling& sampling, Program& program) const;
  void bind_second(GLuint texture) const;
  void clear(const Canvas& canvas, const Uniform& color);
  // Draws `part` of the patch with the program in use. With no blend, it replaces what is there.
  void draw(Program& program, const Canvas& canvas, const Patch& patch, const Extent& part,
            std::optional<Blend> blend = {});

  Gl& gl;

 private:
  void aim(const Canvas& canvas) const;
  void draw_blended(GLenum source, GLenum target, GLenum source_alpha, GLenum target_alpha);

  GlObject vertex_array_;
  GlObject linear_;
  GlObject nearest_;
  std::map<std::array<std::string_view, 3>, Program> programs_;
};

}  // namespace flipbook::core
