#include "importer/fit_together.hpp"

#include <algorithm>

#include "importer/fit.hpp"

namespace flipbook::core::importer {

Status JointFit::find_width(const Job& like) {
  int width = like.plan.framing.output.width;
  for (const std::string& tag : input_.tags()) {
    Job job{.id = like.id, .options = like.options, .threads = like.threads};
    job.options.tag = tag;
    auto footage = input_.open(job.options, job.threads);
    if (!footage) return footage.error();
    job.footage = std::move(*footage);
    if (job.footage->size != like.footage->size) continue;
    auto plan = make_plan(*job.footage, project_, job.options);
    if (!plan) return plan.error();
    job.plan = std::move(*plan);
    if (Status fitted = fit_within_limits(job, project_, observer_); !fitted) return fitted;
    width = std::min(width, job.plan.framing.output.width);
  }
  width_ = width;
  return {};
}

Status JointFit::fit(Job& job) {
  const auto canvas = input_.shared_canvas();
  if (!canvas || canvas->size != job.footage->size) {
    return fit_within_limits(job, project_, observer_);
  }
  if (Status found = width_ ? Status() : find_width(job); !found) return found;
  const BakeOptions given = job.options;  // which are the ones to record
  if (*width_ < job.plan.framing.output.width) {
    job.options.scale.reset();
    job.options.width = width_;
    auto plan = make_plan(*job.footage, project_, job.options);
    if (!plan) return plan.error();
    job.plan = std::move(*plan);
  }
  Status fitted = fit_within_limits(job, project_, observer_);
  job.options = given;
  return fitted;
}

}  // namespace flipbook::core::importer
