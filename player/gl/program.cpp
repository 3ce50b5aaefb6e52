#include "player/gl/program.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "formats/base/embedded.hpp"
#include "formats/base/file_source.hpp"
#include "formats/base/names.hpp"
#include "player/glsl/es.hpp"

namespace flipbook::core {

std::span<const EmbeddedFile> renderer_shaders();

namespace {

constexpr GLenum completion_status = 0x91B1;  // of KHR_parallel_shader_compile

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

GlObject compile_stage(const Gl& gl, GlObject::Kind stage, std::string_view text) {
  GlObject shader(gl, stage);
  const std::string source =
      gl.desktop ? fmt::format("#version 330 core\n{}", text) : to_glsl_es(text);
  const char* pointer = source.c_str();
  gl.ShaderSource(shader.name(), 1, &pointer, nullptr);
  gl.CompileShader(shader.name());
  return shader;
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
  if (text.starts_with("'' :")) text = trim(text.substr(4));  // ANGLE, with no token to name
  if (const std::size_t colon = text.find(": "); text.starts_with("error") && colon != text.npos) {
    text.remove_prefix(colon + 2);
  }
  error.message = fmt::format("the shader does not compile: {}", text);
  while (error.message.find(glsl_es_prefix) != text.npos) {
    error.message.erase(error.message.find(glsl_es_prefix), glsl_es_prefix.size());
  }
  return error;
}

Program::Program(const Gl& gl, std::string_view shader, std::string_view defines,
                 const Preset* preset)
    : gl_(&gl), shader_(shader), object_(gl, GlObject::Kind::program) {
  const std::string fragment =
      fmt::format("{}{}{}\n#line 1\n{}", defines, renderer_shader("common.glsl"),
                  renderer_shader(shader), preset ? preset->source : "");
  stages_ = {compile_stage(gl, GlObject::Kind::vertex_shader, renderer_shader("patch.vert")),
             compile_stage(gl, GlObject::Kind::fragment_shader, fragment)};
  for (const GlObject& stage : stages_) gl.AttachShader(object_.name(), stage.name());
  gl.LinkProgram(object_.name());
}

bool Program::is_compiling() const {
  GLint complete = GL_TRUE;
  if (gl_->parallel_compile) gl_->GetProgramiv(object_.name(), completion_status, &complete);
  return complete == GL_FALSE;
}

const Status& Program::finish(const Preset* preset) {
  if (!outcome_) {
    GLint linked = GL_FALSE;
    gl_->GetProgramiv(object_.name(), GL_LINK_STATUS, &linked);
    outcome_ = linked ? Status() : failure(preset);
    stages_ = {};  // they go with the program
  }
  return *outcome_;
}

Error Program::failure(const Preset* preset) const {
  const auto rejected = std::ranges::find_if(stages_, [&](const GlObject& stage) {
    GLint compiled = GL_FALSE;
    gl_->GetShaderiv(stage.name(), GL_COMPILE_STATUS, &compiled);
    return compiled == GL_FALSE;
  });
  const bool compiled = rejected == stages_.end();
  const std::string log = compiled ? info_log(gl_->GetProgramInfoLog, object_.name())
                                   : info_log(gl_->GetShaderInfoLog, rejected->name());
  if (!preset) {
    return unsupported_error(
        fmt::format("the GL driver rejects {}: {}", shader_, first_error_line(log)));
  }
  if (compiled && log.find("effect") != std::string::npos) {
    return {.file = preset->file,
            .message = "the shader must define the function \"vec4 effect(vec2 p)\""};
  }
  return shader_error(log, *preset);
}

GLint Program::location(std::string_view uniform) {
  auto found = locations_.find(uniform);
  if (found == locations_.end()) {
    const std::string name = gl_->desktop ? std::string(uniform) : glsl_es_name(uniform);
    found =
        locations_.emplace(uniform, gl_->GetUniformLocation(object_.name(), name.c_str())).first;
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
