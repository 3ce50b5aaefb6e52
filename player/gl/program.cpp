#include "player/gl/program.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "formats/base/embedded.hpp"
#include "formats/base/file_source.hpp"
#include "formats/base/names.hpp"

namespace flipbook::core {

std::span<const EmbeddedFile> renderer_shaders();

namespace {

std::string_view renderer_shader(std::string_view name) {
  const auto files = renderer_shaders();
  return as_letters(std::ranges::find(files, name, &EmbeddedFile::name)->bytes);
}

std::string info_log(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
  std::string log(4096, '\0');
  GLsizei length = 0;
  get(object, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

// Returns the log when compiling fails.
std::optional<std::string> attach_shader(const Gl& gl, GLuint program, GLenum stage,
                                         std::string_view text) {
  const GLuint shader = gl.CreateShader(stage);
  const std::string source = fmt::format("#version 330 core\n{}", text);
  const char* pointer = source.c_str();
  gl.ShaderSource(shader, 1, &pointer, nullptr);
  gl.CompileShader(shader);
  GLint compiled = GL_FALSE;
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::optional<std::string> log;
  if (!compiled) log = info_log(gl.GetShaderInfoLog, shader);
  gl.AttachShader(program, shader);
  gl.DeleteShader(shader);  // it goes with the program
  return log;
}

std::string_view first_error_line(std::string_view log) {
  const std::size_t error = to_lower(log).find("error");
  if (error != std::string::npos) log.remove_prefix(log.rfind('\n', error) + 1);
  return log.substr(0, log.find('\n'));
}

}  // namespace

// Drivers write "0:12(5): error: text", "0(12) : error C1008: text" or "ERROR: 0:12: text".
Error shader_error(std::string_view log, const Preset& preset) {
  std::string_view text = first_error_line(log);
  if (text.starts_with("ERROR: ")) text.remove_prefix(7);
  Error error{.file = preset.file};
  std::ptrdiff_t line = 0;
  if (text.starts_with("0:") || text.starts_with("0(")) {
    std::from_chars(text.data() + 2, text.data() + text.size(), line);
    // An unexpected end of file is reported one line past it.
    const std::size_t last = preset.source.find_last_not_of(" \t\n") + 1;
    line = std::min(line, 1 + std::ranges::count(preset.source.substr(0, last), '\n'));
    error.place = fmt::format("line {}", line);
    text.remove_prefix(std::min(text.find(": "), text.size() - 1) + 1);
  }
  text = trim(text);
  if (const std::size_t colon = text.find(": "); text.starts_with("error") && colon != text.npos) {
    text.remove_prefix(colon + 2);
  }
  error.message = fmt::format("the shader does not compile: {}", text);
  return error;
}

Result<Program> Program::build(const Gl& gl, std::string_view shader, std::string_view defines,
                               const Preset* preset) {
  Program program(gl);
  const GLuint name = program.object_.name();
  const std::string fragment =
      fmt::format("{}{}{}\n#line 1\n{}", defines, renderer_shader("common.glsl"),
                  renderer_shader(shader), preset ? preset->source : "");
  auto log = attach_shader(gl, name, GL_VERTEX_SHADER, renderer_shader("patch.vert"));
  if (!log) log = attach_shader(gl, name, GL_FRAGMENT_SHADER, fragment);
  if (!log) {
    gl.LinkProgram(name);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked) return program;
    log = info_log(gl.GetProgramInfoLog, name);
    if (preset && log->find("effect") != std::string::npos) {
      return Error{.file = preset->file,
                   .message = "the shader must define the function \"vec4 effect(vec2 p)\""};
    }
  }
  if (preset) return shader_error(*log, *preset);
  return unsupported_error(
      fmt::format("the GL driver rejects {}: {}", shader, first_error_line(*log)));
}

GLint Program::location(std::string_view uniform) {
  auto found = locations_.find(uniform);
  if (found == locations_.end()) {
    const std::string name(uniform);
    found = locations_.emplace(name, gl_->GetUniformLocation(object_.name(), name.c_str())).first;
  }
  return found->second;
}

void Program::set(std::string_view uniform, double x) {
  gl_->Uniform1f(location(uniform), static_cast<float>(x));
}

void Program::set(std::string_view uniform, Vec2 xy) {
  gl_->Uniform2f(location(uniform), static_cast<float>(xy.x), static_cast<float>(xy.y));
}

void Program::set(std::string_view uniform, Vec2 xy, Vec2 zw) {
  set(uniform, Uniform{static_cast<float>(xy.x), static_cast<float>(xy.y), static_cast<float>(zw.x),
                       static_cast<float>(zw.y)});
}

void Program::set(std::string_view uniform, const Uniform& xyzw) {
  gl_->Uniform4fv(location(uniform), 1, xyzw.data());
}

}  // namespace flipbook::core
