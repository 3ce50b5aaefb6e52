// Carries out the directives as a GLSL 3.30 compiler does, since a macro's types show only in use.
#pragma once

#include <string_view>

#include "player/glsl/tokens.hpp"

namespace flipbook::core::glsl {

// No directive is left, apart from a `complaint` that ends the tokens at the first mistake.
Tokens preprocess(std::string_view text);

}  // namespace flipbook::core::glsl
