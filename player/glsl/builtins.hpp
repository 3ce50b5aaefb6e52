// The names that GLSL 3.30 and GLSL ES 3.00 bring with them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "player/glsl/types.hpp"

namespace flipbook::core::glsl {

// A family of built-in functions. Their overloads differ too little to list.
struct Builtin {
  enum class Takes : std::uint8_t {
    reals,     // every integer is converted
    one_base,  // integers are converted unless all arguments are of their kind
    as_given,
  };
  enum class Gives : std::uint8_t { widest, fixed, transposed, outer_product, size };

  std::string_view names;
  Takes takes;
  Gives gives;
  Type result{};               // a `widest` takes only its base, if it has one
  std::uint8_t offset_at = 0;  // which argument is a texel offset and stays whole, if not 0
};

std::string current_name(std::string_view function);  // such as texture for texture2D
const Builtin* find_builtin(std::string_view name);
Type builtin_variable(std::string_view name);

// Whether 3.30 lets a shader declare this name, and ES or WebGL might not.
bool is_taken_in_es(std::string_view name);

}  // namespace flipbook::core::glsl
