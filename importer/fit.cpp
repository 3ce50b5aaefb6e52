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

// The trim stays where it is, though it may have been given in frames of the first rate.
BakeOptions at_rate(BakeOptions options, FrameRate rate, Stretch trim) {
  options.fps = rate;
  options.from = TypedTime{trim.from};
  options.duration = TypedTime{trim.length};
  options.to.reset();
  options.count.reset();
  return options;
}

int widest(const BakeOptions& options, const Framing& full, std::int64_t files, double pixels) {
  for (int width = full.output.width; width > 0; --width) {
    const Size size = width == full.output.width ? full.output : at_width(full.crop.size, width);
    if (ram_bytes(size, files, options.stream) <= ram_limit(options) &&
        static_cast<double>(files) * size.width * size.height <= pixels) {
      return width;
    }
  }
  return 0;
}

// The best plan, up to `full`, of at most `pixels` in all its frames, where `distinct` is their
// share that counts.
Result<Plan> best_within(const Job& job, const Project& project, const Plan& full, double pixels,
                         double distinct) {
  const bool sized = job.options.scale || job.options.width;
  const bool keep_rate = job.options.fps && !sized;
  const bool keep_size = sized && !job.options.fps;
  std::vector<std::optional<FrameRate>> rates{std::nullopt};
  if (!keep_rate) {
    for (const FrameRate rate : lower_rates(full.fps, keep_size ? 1 : 9.9))
      rates.emplace_back(rate);
  }
  for (const auto& rate : rates) {
    BakeOptions options = rate ? at_rate(job.options, *rate, full.stretch) : job.options;
    const auto timed = make_plan(*job.footage, project, options);
    if (!timed) return timed.error();
    const auto files = static_cast<std::int64_t>(
        std::min(static_cast<double>(timed->frames()),
                 std::ceil(distinct * static_cast<double>(full.frames()))));
    const int width = widest(options, full.framing, files, pixels);
    const double share = static_cast<double>(width) / full.framing.output.width;
    const bool enough = keep_size ? share >= 1 : share >= least_share(timed->fps);
    if (width == 0 || (!enough && rate != rates.back())) continue;
    if (width < full.framing.output.width) {
      options.scale.reset();
      options.width = width;
    }
    return make_plan(*job.footage, project, options);
  }
  return limit_error("no rate and scale fit within these limits");
}

// Lowers the job's rate and scale until it is within its limits. One that the user gave is kept,
// unless both were given.
Status fit_within_limits(Job& job, const Project& project, const Observer& observer) {
  const Plan full = job.plan;
  double distinct = 1;
  if (job.options.dedupe) {
    const auto counted = estimate_costs(job, observer);
    if (!counted) return counted.error();
    distinct = static_cast<double>(counted->files) / static_cast<double>(job.plan.frames());
  }
  double pixels = HUGE_VAL;
  for (int round = 0; round < most_rounds; ++round) {
    Status found = assign(job.plan, best_within(job, project, full, pixels, distinct));
    if (!found) return found;
    if (!job.options.max_disk || uncompressed_bytes(job) <= *job.options.max_disk) return {};

    const auto estimate = estimate_costs(job, observer);
    if (!estimate) return estimate.error();
    const double room = disk_target * static_cast<double>(*job.options.max_disk) -
                        static_cast<double>(estimate->other_bytes);
    if (room <= 0) {
      return limit_error(
          fmt::format("the sound and clip.json alone may take {}, which "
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

// The least that any clip on the canvas of `like` needs.
Result<int> least_width(const Job& like, const Input& input, const Project& project,
                        const Observer& observer) {
  int width = like.plan.framing.output.width;
  for (const std::string& tag : input.tags()) {
    Job job{.id = like.id, .options = like.options, .threads = like.threads};
    job.options.tag = tag;
    Status done = assign(job.footage, input.open(job.options, job.threads));
    if (done && job.footage->size != like.footage->size) continue;
    if (done) done = assign(job.plan, make_plan(*job.footage, project, job.options));
    if (done) done = fit_within_limits(job, project, observer);
    if (!done) return done.error();
    width = std::min(width, job.plan.framing.output.width);
  }
  return width;
}

}  // namespace

Status fit_job(Job& job, const Input& input, const Project& project,
               std::optional<int>& shared_width, const Observer& observer) {
  const auto canvas = input.shared_canvas();
  if (!canvas || canvas->size != job.footage->size)
    return fit_within_limits(job, project, observer);
  Status done;
  if (!shared_width) done = assign(shared_width, least_width(job, input, project, observer));
  const BakeOptions given = job.options;  // which are the ones to record
  if (done && *shared_width < job.plan.framing.output.width) {
    job.options.scale.reset();
    job.options.width = shared_width;
    done = assign(job.plan, make_plan(*job.footage, project, job.options));
  }
  if (done) done = fit_within_limits(job, project, observer);
  job.options = given;
  return done;
}

}  // namespace flipbook::core::importer
