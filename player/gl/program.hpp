#pragma once

#include <map>
#include <string>
#include <string_view>

#include "player/gl/gl.hpp"

namespace flipbook::core {

class Program {
 public:
  // Joins `defines`, shaders/renderer/`shader` and then the preset, if any, whose own file and
  // line an error names.
  static Result<Program> build(const Gl& gl, std::string_view shader, std::string_view defines = "",
                               const Preset* preset = nullptr);

  void use() const { gl_->UseProgram(object_.name()); }

  // These act on the program in use.
  GLint location(std::string_view uniform);
  void set(std::string_view uniform, double x);
  void set(std::string_view uniform, Vec2 xy);
  void set(std::string_view uniform, Vec2 xy, Vec2 zw);
  void set(std::string_view uniform, const Uniform& xyzw);

 private:
  explicit Program(const Gl& gl) : gl_(&gl), object_(gl, GlObject::Kind::program) {}

  const Gl* gl_;
  GlObject object_;
  std::map<std::string, GLint, std::less<>> locations_;
};

// The first error in a driver's log, at its line of the preset's file.
Error shader_error(std::string_view log, const Preset& preset);

}  // namespace flipbook::core
