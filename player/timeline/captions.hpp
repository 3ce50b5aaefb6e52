#pragma once

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

// Cuts time wherever a line comes or goes.
std::vector<TextLayer::Span> stack_lines(const std::vector<TextLayer::Line>& lines);

// The entry for `language`, else for the project's own, else the first. Null when there is none.
const std::pair<std::string, std::vector<Caption>>* choose_captions(const Sequence& clip,
                                                                    std::string_view language,
                                                                    std::string_view authored);

}  // namespace flipbook::core
