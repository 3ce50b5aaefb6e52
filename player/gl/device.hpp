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
  bool is_target = false;     // the caller's
  bool keeps_light = false;   // for what will lie under it, as colour with no alpha
  bool in_black = false;      // what is drawn hides as it would, but brings no colour
  GLuint through = 0;  // a second framebuffer, if any, for how much of each colour shows through

  bool leaves_alpha(Blend blend) const {
    return keeps_light && (blend == Blend::add || (blend == Blend::screen && through == 0));
  }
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
  Vec2 skew;  // for effects: what the point's y adds to u, and its x to v
};

Uniform premultiplied(Color color, double alpha = 1);
Status check_surface_size(const Gl& gl, Size size);
// For a translucent picture. In floats, light that is added would go past white, and spoil what is
// blended over it.
inline Surface::Depth depth_for(const Gl& gl, bool adds) {
  const bool overflows = adds && gl.deep_format == DeepFormat::floating;
  return overflows ? Surface::Depth::bits8 : Surface::Depth::bits16;
}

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
  void draw_strip(const Canvas& canvas, std::optional<Blend> blend);
  void count_pass(const Canvas& canvas);

  GlObject vertex_array_;
  GlObject linear_;
  GlObject nearest_;
  std::map<std::array<std::string_view, 3>, Program> programs_;
};

}  // namespace flipbook::core
