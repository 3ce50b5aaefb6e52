#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "player/gl/gl.hpp"

namespace flipbook::core {

class Program {
 public:
  // Starts to compile `defines`, shaders/renderer/`shader` and then the preset, if any. `shader`
  // must be a literal.
  Program(const Gl& gl, std::string_view shader, std::string_view defines,
          const Preset* preset = nullptr);

  bool is_compiling() const;  // false if the driver cannot tell
  // Waits for the driver the first time. An error names the line of the preset that it was made of.
  const Status& finish(const Preset* preset = nullptr);

  void use() const { gl_->UseProgram(object_.name()); }

  // These act on the program in use.
  GLint location(std::string_view uniform);
  void set(std::string_view uniform, double x);
  void set(std::string_view uniform, Vec2 xy);
  void set(std::string_view uniform, Vec2 xy, Vec2 zw);
  void set(std::string_view uniform, const Uniform& xyzw);

 private:
  Error failure(const Preset* preset) const;

  const Gl* gl_;
  std::string_view shader_;
  GlObject object_;
  std::array<GlObject, 2> stages_;  // kept for their logs, until it is finished
  std::optional<Status> outcome_;
  std::map<std::string, GLint, std::less<>> locations_;
};

// The first error in a driver's log, at its line of the preset's file.
Error shader_error(std::string_view log, const Preset& preset);

}  // namespace flipbook::core
