// For tools: is told of all that steers a story, as it happens.
#pragma once

#include "player/cutscene/script.hpp"

namespace flipbook::core {

class Onlooker {
 public:
  // Any `when`, as it is read. `place` is that of the field.
  virtual void note_condition(const Expression& when, const std::string& file,
                              const std::string& place) = 0;
  // An `if` before it reads its flag, a `set` its value, or a choice the flags of its options.
  virtual void note_step(const Instruction& step, const std::string& file) = 0;
  virtual void note_change(const std::string& flag, const std::optional<FlagValue>& value) = 0;

 protected:
  ~Onlooker() = default;
};

}  // namespace flipbook::core
