// Finds values with which a path goes as it did up to a fork, and there takes a given side.
#pragma once

#include "tools/check/forks.hpp"
#include "tools/check/story_survey.hpp"

namespace flipbook::core {

struct ForkGoal {
  std::size_t fork = 0;  // among those of the path
  ForkSide side = ForkSide::yes;
  std::optional<double> nearest_yet;  // the distance at which any path has taken that side
};

struct ForkSolution {
  Flags values;
  // It has a fraction or a number under 0 that nothing in the script asks about, so that a counter
  // which misses its end is no fault.
  bool is_far_fetched = false;
};

class ForkSolver {
 public:
  // `work` is its share, in nodes that are evaluated.
  ForkSolver(const StorySurvey& survey, std::int64_t work) : survey_(survey), work_left_(work) {}

  // As near to where the fork turns as may be. If earlier forks must then come out otherwise, there
  // may be a second that keeps to them. None when a path has been as near already, or when the
  // solver has done its share of work.
  std::vector<ForkSolution> solve(std::span<const Fork> forks, const Flags& values,
                                  const ForkGoal& goal);
  bool is_spent() const { return work_left_ <= 0; }

 private:
  const StorySurvey& survey_;
  std::int64_t work_left_;
};

}  // namespace flipbook::core
