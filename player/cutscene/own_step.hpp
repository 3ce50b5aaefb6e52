// A type of step that a game has registered.
#pragma once

#include "player/cutscene/run_state.hpp"

namespace flipbook::core {

struct OwnStep {
  const RunningStep& running;
  bool skipping = false;
  bool stopped = false;  // the cutscene was stopped, or has failed, under it
};

class OwnStepType {
 public:
  virtual ~OwnStepType() = default;

  // Each gives true when the step is over, which ends one with a duration early.
  virtual bool start(const OwnStep& step) = 0;
  virtual bool update(const OwnStep& step) = 0;
  virtual void finish(const OwnStep& step) = 0;  // sets the final state; once a start
  virtual std::string save(const OwnStep& step) = 0;
  virtual void restore(const OwnStep& step) = 0;  // from `running.saved`, in place of start
};

}  // namespace flipbook::core
