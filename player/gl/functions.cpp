// Finds a context's functions, and learns what it can do.
#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/core.h>

#include "player/gl/gl.hpp"

// All that the renderer calls on OpenGL ES 3.0 and WebGL 2.
// clang-format off
#define FLIPBOOK_ES_FUNCTIONS(X)                                                                   \
  X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindSampler) X(BindTexture)  \
  X(BindVertexArray) X(BlendEquationSeparate) X(BlendFuncSeparate) X(Clear) X(ClearColor)          \
  X(ColorMask) X(CompileShader) X(CreateProgram) X(CreateShader) X(DeleteFramebuffers)             \
  X(DeleteProgram) X(DeleteSamplers) X(DeleteShader) X(DeleteSync) X(DeleteTextures)               \
  X(DeleteVertexArrays) X(Disable) X(DrawArrays) X(DrawBuffers) X(Enable) X(FenceSync) X(Flush)    \
  X(FramebufferTexture2D) X(GenFramebuffers) X(GenSamplers) X(GenTextures) X(GenVertexArrays)      \
  X(GetFloatv) X(GetFramebufferAttachmentParameteriv) X(GetIntegerv)                \
  X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetSynciv)             \
  X(GetUniformLocation) X(IsEnabled) X(IsFramebuffer) X(LinkProgram) X(PauseTransformFeedback)     \
  X(PixelStorei) X(ResumeTransformFeedback) X(SamplerParameteri) X(Scissor) X(ShaderSource)        \
  X(TexImage2D) X(TexParameteri) X(TexSubImage2D) X(Uniform1f) X(Uniform1i) X(Uniform2f)           \
  X(Uniform4fv) X(UseProgram) X(Viewport)
// clang-format on

#ifdef __EMSCRIPTEN__
#include <emscripten/html5_webgl.h>

#define FLIPBOOK_DECLARE(name) \
  extern "C" std::remove_pointer_t<decltype(GladGLContext::name)> gl##name;
FLIPBOOK_ES_FUNCTIONS(FLIPBOOK_DECLARE)
#undef FLIPBOOK_DECLARE
#else
#define GLAD_GL_IMPLEMENTATION
#include <glad/gl.h>
#undef GLAD_GL_IMPLEMENTATION
#endif

namespace flipbook::core {
namespace {

DeepFormat best_deep_format(const auto& has_extension) {
  if (has_extension("EXT_texture_norm16")) return DeepFormat::fixed;
  if (has_extension("EXT_color_buffer_float") || has_extension("EXT_color_buffer_half_float")) {
    return DeepFormat::floating;
  }
  return DeepFormat::none;
}

#ifdef __EMSCRIPTEN__

// Linking by name takes in only these functions, where a loader would take in every one.
Status load_functions(Gl& gl, const GlLoader& /*loader*/) {
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
  if (!context) return unsupported_error("no WebGL context is current");
#define FLIPBOOK_LINK(name) gl.name = gl##name;
  FLIPBOOK_ES_FUNCTIONS(FLIPBOOK_LINK)
#undef FLIPBOOK_LINK
  if (gl.integer(GL_MAJOR_VERSION) < 3) return unsupported_error("drawing needs WebGL 2");

  const auto has_extension = [&](const char* name) {
    return emscripten_webgl_enable_extension(context, name) != 0;
  };
  gl.deep_format = best_deep_format(has_extension);
  gl.parallel_compile = has_extension("KHR_parallel_shader_compile");
  return {};
}

#else

template <class Function>
bool find_function(const GlLoader& loader, const std::string& name, Function& into) {
  into = reinterpret_cast<Function>(loader(name.c_str()));
  return into != nullptr;
}

// Where ES has a feature of the desktop's under another name, it takes the desktop's place.
Status load_es(Gl& gl, const GlLoader& loader) {
  bool complete = true;
#define FLIPBOOK_FIND(name) complete &= find_function(loader, "gl" #name, gl.name);
  FLIPBOOK_ES_FUNCTIONS(FLIPBOOK_FIND)
#undef FLIPBOOK_FIND
  if (!complete) return unsupported_error("the GL loader lacks a function of OpenGL ES 3.0");

  const std::string extensions =
      fmt::format(" {} ", reinterpret_cast<const char*>(gl.GetString(GL_EXTENSIONS)));
  const auto has_extension = [&](const char* name) {
    return extensions.find(fmt::format(" GL_{} ", name)) != std::string::npos;
  };
  gl.deep_format = best_deep_format(has_extension);
  gl.sample_mask = gl.VERSION_3_1 != 0;
  gl.srgb_switch = has_extension("EXT_sRGB_write_control");
  gl.clip_distances = has_extension("EXT_clip_cull_distance");
  gl.ARB_clip_control = has_extension("EXT_clip_control") &&
                        find_function(loader, "glClipControlEXT", gl.ClipControl);
  if (gl.VERSION_3_2 || has_extension("OES_draw_buffers_indexed")) {
    const std::string suffix = gl.VERSION_3_2 ? "" : "OES";
    gl.indexed_blending =
        find_function(loader, "glEnablei" + suffix, gl.Enablei) &&
        find_function(loader, "glDisablei" + suffix, gl.Disablei) &&
        find_function(loader, "glIsEnabledi" + suffix, gl.IsEnabledi) &&
        find_function(loader, "glColorMaski" + suffix, gl.ColorMaski) &&
        find_function(loader, "glBlendFuncSeparatei" + suffix, gl.BlendFuncSeparateiARB) &&
        find_function(loader, "glBlendEquationSeparatei" + suffix, gl.BlendEquationSeparateiARB);
    gl.ARB_draw_buffers_blend = gl.indexed_blending;
  }
  return {};
}

Status load_functions(Gl& gl, const GlLoader& loader) {
  if (!loader) return usage_error("the GL loader is null");
  const auto find = [](void* user, const char* name) {
    return reinterpret_cast<GLADapiproc>((*static_cast<const GlLoader*>(user))(name));
  };
  if (!gladLoadGLContextUserPtr(&gl, find, const_cast<GlLoader*>(&loader))) {
    return unsupported_error("no OpenGL context is current on this thread");
  }
  // glad takes a version of ES for the desktop's of the same number.
  const std::string_view version = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
  const bool is_es = version.starts_with("OpenGL ES");
  if (!(is_es ? gl.VERSION_3_0 : gl.VERSION_3_3)) {
    return unsupported_error(fmt::format(
        "drawing needs OpenGL 3.3 or OpenGL ES 3.0, but the context is \"{}\"", version));
  }
  if (is_es) return load_es(gl, loader);
  gl.desktop = gl.sample_mask = gl.srgb_switch = gl.clip_distances = gl.indexed_blending = true;
  gl.compatibility_profile =
      (gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
  return {};
}

#endif

}  // namespace

Status Gl::load(const GlLoader& loader) {
  if (Status loaded = load_functions(*this, loader); !loaded) return loaded;
  max_texture_side = integer(GL_MAX_TEXTURE_SIZE);
  draw_buffer_count = std::min(integer(GL_MAX_DRAW_BUFFERS), max_draw_buffers);
  if (max_texture_side == 0) return unsupported_error("the GL context has been lost");
  return {};
}

}  // namespace flipbook::core
