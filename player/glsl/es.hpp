// Turns GLSL 3.30 into the GLSL ES 3.00 of OpenGL ES 3.0 and WebGL 2.
#pragma once

#include <string>
#include <string_view>

namespace flipbook::core {

// `shader` has no #version line; the result has one. Lines keep their numbers, and mistakes are
// passed on, so that the driver reports them. Uniforms lose their initial values.
std::string to_glsl_es(std::string_view shader);

// What a name of the shader is called in the result: itself, unless ES reserves it.
std::string glsl_es_name(std::string_view name);
inline constexpr std::string_view glsl_es_prefix = "fb_es_";  // what such a name is given

}  // namespace flipbook::core
