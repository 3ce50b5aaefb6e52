// A made-up language: the project's own words, accented and a third longer.
#pragma once

#include <string>
#include <string_view>

namespace flipbook::core {

inline constexpr const char* pseudo_language = "pseudo";

bool is_pseudo(std::string_view language);  // however it is spelt

// A piece of a text, between its tags and placeholders: "Hello" is "Hééllöö".
std::string pseudo_piece(std::string_view words);

// A whole text that has neither, in brackets unless it is empty.
std::string pseudo_text(std::string_view text);

}  // namespace flipbook::core
