#include "importer/fit_together.hpp"

#include <algorithm>

#include "importer/fit.hpp"

namespace flipbook::core::importer {

Status JointFit::find_width(const Job& like) {
  int width = like.plan.framing.output.width;
  for (const std::string& tag : input_.tags()) {
    Job job{.id = like.id, .options = like.options, .threads = like.threads};
    job.options.tag = tag;
    if (Status opened = assign(job.footage, input_.open(job.options, job.threads)); !opened)
      return opened;
    if (job.footage->size != like.footage->size) continue;
    if (Status planned = assign(job.plan, make_plan(*job.footage, project_, job.options)); !planned)
      return planned;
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
    if (Status planned = assign(job.plan, make_plan(*job.footage, project_, job.options)); !planned)
      return planned;
  }
  Status fitted = fit_within_limits(job, project_, observer_);
  job.options = given;
  return fitted;
}

}  // namespace flipbook::core::importer
