#pragma once

#include "importer/input.hpp"
#include "importer/job.hpp"

namespace flipbook::core::importer {

// Fits the clips of one input within their limits. Those that share a canvas get one size,
// whichever of them are being baked, so that an actor does not grow when its animation changes.
class JointFit {
 public:
  JointFit(const Input& input, const Project& project, const Observer& observer)
      : input_(input), project_(project), observer_(observer) {}

  Status fit(Job& job);

 private:
  Status find_width(const Job& like);

  const Input& input_;
  const Project& project_;
  const Observer& observer_;
  std::optional<int> width_;  // the least that any of them needs
};

}  // namespace flipbook::core::importer
