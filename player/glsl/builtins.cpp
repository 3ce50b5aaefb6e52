#include "player/glsl/builtins.hpp"

#include <array>

#include "player/glsl/tokens.hpp"

namespace flipbook::core::glsl {
namespace {

using enum Builtin::Takes;
using enum Builtin::Gives;

constexpr Type texel{Base::real, 4};

constexpr auto builtins = std::to_array<Builtin>({
    {"radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
     "log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step smoothstep "
     "cross normalize faceforward reflect refract matrixCompMult inverse dFdx dFdy fwidth",
     reals, widest},
    {"abs sign min max clamp not", one_base, widest},
    {"length distance dot determinant", reals, fixed, {Base::real}},
    {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual",
     one_base,
     widest,
     {Base::boolean}},
    {"isnan isinf", reals, widest, {Base::boolean}},
    {"any all", as_given, fixed, {Base::boolean}},
    {"floatBitsToInt", reals, widest, {Base::sint}},
    {"floatBitsToUint", reals, widest, {Base::uint}},
    {"intBitsToFloat uintBitsToFloat", as_given, widest, {Base::real}},
    {"transpose", reals, transposed},
    {"outerProduct", reals, outer_product},
    {"texture textureProj textureLod textureProjLod textureGrad textureProjGrad", reals, fixed,
     texel},
    {"textureOffset textureProjOffset", reals, fixed, texel, 2},
    {"textureLodOffset textureProjLodOffset", reals, fixed, texel, 3},
    {"textureGradOffset textureProjGradOffset", reals, fixed, texel, 4},
    {"texelFetch texelFetchOffset", as_given, fixed, texel},
    {"textureSize", as_given, size},
});

constexpr std::string_view words_of_es_alone =
    "atomic_uint buffer coherent patch precise readonly resource restrict sample shared subroutine "
    "writeonly packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 "
    "packHalf2x16 unpackHalf2x16";

}  // namespace

std::string current_name(std::string_view function) {
  for (const std::string_view old : {"texture2D", "texture3D", "textureCube"}) {
    if (function.starts_with(old)) return join({"texture", function.substr(old.size())});
  }
  return std::string(function);
}

const Builtin* find_builtin(std::string_view name) {
  for (const Builtin& builtin : builtins) {
    if (is_among(name, builtin.names)) return &builtin;
  }
  return nullptr;
}

Type builtin_variable(std::string_view name) {
  if (is_among(name, "true false gl_FrontFacing")) return {Base::boolean};
  if (name == "gl_FragCoord") return {Base::real, 4};
  if (name == "gl_PointCoord") return {Base::real, 2};
  if (name == "gl_FragDepth") return {Base::real};
  return name.starts_with("gl_M") ? Type{Base::sint} : Type{};  // the limits
}

bool is_taken_in_es(std::string_view name) {
  return find_builtin(current_name(name)) || is_among(name, words_of_es_alone) ||
         name.find("__") != name.npos || name.starts_with("webgl_") ||
         name.starts_with("_webgl_") || name.starts_with("GL_");
}

}  // namespace flipbook::core::glsl
