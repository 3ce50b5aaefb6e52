#pragma once

#include "importer/plan.hpp"

namespace flipbook::core::importer {

// One clip on its way: what all the steps of planning, estimating and baking share.
struct Job {
  std::string id;
  std::unique_ptr<Footage> footage;
  BakeOptions options;
  Plan plan;
  int threads = 1;
};

}  // namespace flipbook::core::importer
