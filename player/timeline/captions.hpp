#pragma once

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

// Cuts time at every `in` and `out`. Captions that overlap become lines of one text, oldest on top.
std::vector<CaptionFeed::Span> stack_captions(std::vector<Caption> captions);

// The entry for `language`, else for the project's own, else the first. Null when there is none.
const std::pair<std::string, std::vector<Caption>>* choose_captions(const Sequence& clip,
                                                                    std::string_view language,
                                                                    std::string_view authored);

}  // namespace flipbook::core
