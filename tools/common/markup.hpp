#pragma once

#include <string>
#include <string_view>

namespace flipbook::core {

// As text in HTML or XML, attributes included. What neither may hold becomes U+FFFD, and what lies
// past the first mebibyte is left out.
std::string escape_markup(std::string_view text);

}  // namespace flipbook::core
