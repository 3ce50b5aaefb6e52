// The story so far, as a cutscene finds it or leaves it.
#pragma once

#include "player/director/director.hpp"

namespace flipbook::core {

struct Outset {
  Flags values;  // the flags, and the journal's counts under played_name()
  OnceMemory once;
};

void begin_from(const Outset& outset, Director& director);
Outset outset_left_by(const Director& director);

// `with gold=9, played("shop")=1, "Who are you?" taken before`, or nothing.
std::string describe_outset(const Outset& outset);

}  // namespace flipbook::core
