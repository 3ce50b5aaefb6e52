// For tools: is told of all that steers a story, as it happens.
#pragma once

#include "player/cutscene/script.hpp"

namespace flipbook::core {

struct Venue;

class Onlooker {
 public:
  // Any `when`, as it is read. `place` is that of the field.
  virtual void note_condition(const Expression& when, const std::string& file,
                              const std::string& place) = 0;
  // An `if` before it reads its flag, a `set` its value, or a choice the flags of its options.
  virtual void note_step(const Instruction& step, const std::string& file) = 0;
  virtual void note_change(const std::string& flag, const std::optional<FlagValue>& value) = 0;
  // With `halt_at_repeat`, before the front of the queue starts: whether to stand still instead.
  // It `comes_back` if it is among those that led to it.
  virtual bool halts(const Venue& /*venue*/, bool comes_back) { return comes_back; }

 protected:
  ~Onlooker() = default;
};

}  // namespace flipbook::core
