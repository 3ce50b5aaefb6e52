// --input "2s:skip,3s:advance"
#pragma once

#include <vector>

#include "tools/common/units/units.hpp"

namespace flipbook::core {

struct ScriptedInput {
  enum class Kind { skip, press, release, advance, choose, seek, stop };

  TypedTime at;  // elapsed
  Kind kind = Kind::skip;
  TypedTime seek_to;
  int choice = 0;  // from 1
};

// Errors carry only a message.
Result<std::vector<ScriptedInput>> parse_inputs(std::string_view text);

}  // namespace flipbook::core
