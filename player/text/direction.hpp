// Which way text runs.
#pragma once

#include <string_view>

namespace flipbook::core {

struct Paragraph;

// Whether a language is written right to left: "he", "ar-EG" and "az-Arab" are, "ur-Latn" is not.
bool is_leftward_language(std::string_view language);

// Sets its levels and its direction, by Unicode's bidirectional algorithm.
void find_embedding(Paragraph& paragraph, std::string_view language);

}  // namespace flipbook::core
