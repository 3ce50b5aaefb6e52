#include "importer/fit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "importer/costs.hpp"
#include "importer/estimate.hpp"

namespace flipbook::core::importer {
namespace {

constexpr double disk_target = 0.93;  // of --max-disk, to leave room for the estimate's error
constexpr int most_rounds = 12;

// A rate is worth keeping while the picture keeps this share of its width, as in the presets.
double least_share(FrameRate rate) {
  return rate.per_second() > 30.5 ? 1
         : rate.per_second() > 20 ? 0.85
         : rate.per_second() > 13 ? 0.65
                                  : 0;
}

// Falling. Whole fractions of the source's rate, since any other makes motion judder.
std::vector<FrameRate> lower_rates(FrameRate rate, double least) {
  std::vector<FrameRate> rates;
  for (int divisor = 2; rate.per_second() / divisor >= least; ++divisor) {
    if (const auto lower = make_rate(rate.num, rate.den * divisor)) rates.push_back(*lower);
  }
  return rates;
}

class Fitter {
 public:
  Fitter(const Job& job, const Project& project)
      : job_(job), project_(project), full_(job.plan), limit_(ram_limit(job.options)) {
    const bool sized = job.options.scale || job.options.width;
    keep_rate_ = job.options.fps && !sized;
    keep_size_ = sized && !job.options.fps;
  }

  // The best plan of at most `pixels` in all its frames, where `distinct` is their share that
  // counts.
  Result<Plan> best_within(double pixels, double distinct) const {
    std::vector<std::optional<FrameRate>> rates{std::nullopt};
    if (!keep_rate_) {
      for (const FrameRate rate : lower_rates(full_.fps, keep_size_ ? 1 : 9.9))
        rates.emplace_back(rate);
    }
    for (const auto& rate : rates) {
      BakeOptions options = at_rate(rate);
      const auto timed = make_plan(*job_.footage, project_, options);
      if (!timed) return timed.error();
      const auto files = static_cast<std::int64_t>(
          std::min(static_cast<double>(timed->frames()),
                   std::ceil(distinct * static_cast<double>(full_.frames()))));
      const int width = widest(files, pixels);
      const double share = static_cast<double>(width) / full_.framing.output.width;
      const bool enough = keep_size_ ? share >= 1 : share >= least_share(timed->fps);
      if (width == 0 || (!enough && rate != rates.back())) continue;
      if (width < full_.framing.output.width) {
        options.scale.reset();
        options.width = width;
      }
      return make_plan(*job_.footage, project_, options);
    }
    return limit_error("no rate and scale fit within these limits");
  }

 private:
  // The trim stays where it is, though it may have been given in frames of the first rate.
  BakeOptions at_rate(std::optional<FrameRate> rate) const {
    BakeOptions options = job_.options;
    if (!rate) return options;
    options.fps = rate;
    options.from = TypedTime{full_.stretch.from};
    options.duration = TypedTime{full_.stretch.length};
    options.to.reset();
    options.count.reset();
    return options;
  }

  int widest(std::int64_t files, double pixels) const {
    const Size crop = full_.framing.crop.size;
    for (int width = full_.framing.output.width; width > 0; --width) {
      const Size size =
          width == full_.framing.output.width ? full_.framing.output : at_width(crop, width);
      if (ram_bytes(size, files, job_.options.stream) <= limit_ &&
          static_cast<double>(files) * size.width * size.height <= pixels) {
        return width;
      }
    }
    return 0;
  }

  const Job& job_;
  const Project& project_;
  const Plan full_;
  const std::uint64_t limit_;
  bool keep_rate_ = false;
  bool keep_size_ = false;
};

// Lowers the job's rate and scale until it is within its limits. One that the user gave is kept,
// unless both were given.
Status fit_within_limits(Job& job, const Project& project, const Observer& observer) {
  const Fitter fitter(job, project);
  double distinct = 1;
  if (job.options.dedupe) {
    const auto counted = estimate_costs(job, observer);
    if (!counted) return counted.error();
    distinct = static_cast<double>(counted->files) / static_cast<double>(job.plan.frames());
  }
  double pixels = HUGE_VAL;
  for (int round = 0; round < most_rounds; ++round) {
    if (Status found = assign(job.plan, fitter.best_within(pixels, distinct)); !found) return found;
    if (!job.options.max_disk || uncompressed_bytes(job) <= *job.options.max_disk) return {};

    const auto estimate = estimate_costs(job, observer);
    if (!estimate) return estimate.error();
    const double room = disk_target * static_cast<double>(*job.options.max_disk) -
                        static_cast<double>(estimate->other_bytes);
    if (room <= 0) {
      return limit_error(
          fmt::format("the sound and clip.json alone would take {}, which "
                      "leaves no room within --max-disk; try --no-audio",
                      format_size(estimate->other_bytes)));
    }
    const double excess = static_cast<double>(estimate->frame_bytes) / room;
    if (excess <= 1) return {};
    // A little further, since smaller frames compress less well.
    const Size size = job.plan.framing.output;
    pixels = static_cast<double>(estimate->files) * size.width * size.height / excess * 0.95;
  }
  return limit_error("no rate and scale fit within --max-disk");
}

}  // namespace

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
