// Where lines may end, by Unicode's line breaking algorithm.
#pragma once

#include <string_view>
#include <vector>

namespace flipbook::core {

struct Paragraph;

// Whether a line may end after each character. The paragraph is not empty, and its emoji are
// marked.
std::vector<bool> find_breaks(const Paragraph& paragraph, std::string_view language);

}  // namespace flipbook::core
