#include "importer/estimate.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <numeric>

#include "importer/costs.hpp"
#include "importer/frames.hpp"
#include "importer/store/checksums.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::int64_t fewest_samples = 16;
constexpr std::int64_t most_first_samples = 64;
constexpr std::int64_t most_samples = 400;
constexpr double wanted_error = 0.025;  // standard error, as a share of the mean

constexpr std::uint64_t json_bytes = 330;
constexpr std::uint64_t json_bytes_a_frame = 18;
constexpr std::uint64_t json_bytes_a_timed_frame = 44;

struct Sample {
  double mean = 0;   // bytes a frame
  double error = 0;  // standard, as a share of the mean
  bool alpha = false;
};

// One frame from each of `count` equal stretches. Its place in the stretch moves by the golden
// ratio, so that no rhythm in the footage, such as its key frames, keeps step with the sampling.
Result<Sample> sample_frames(const Job& job, std::int64_t count, const Observer& observer) {
  const double stretch = static_cast<double>(job.plan.frames()) / static_cast<double>(count);
  std::vector<std::size_t> pictures;
  for (int i = 0; i < count; ++i) {
    const double place = i + std::fmod(0.5 + i * std::numbers::phi, 1.0);
    pictures.push_back(job.plan.pictures[static_cast<std::size_t>(place * stretch)]);
  }
  std::vector<double> sizes(count);
  const FrameSink measure = [&](std::size_t frame, std::span<const std::uint8_t> png) {
    sizes[frame] = static_cast<double>(png.size());
    return Status();
  };
  const auto baked = encode_frames(job, pictures, false, "sampling " + job.id, measure, observer);
  if (!baked) return baked.error();

  const auto n = static_cast<double>(count);
  const double mean = std::reduce(sizes.begin(), sizes.end()) / n;
  // Neighbours' differences stand in for the spread inside a stretch.
  double squares = 0;
  for (int i = 1; i < count; ++i) squares += std::pow(sizes[i] - sizes[i - 1], 2);
  return Sample{mean, std::sqrt(squares / 2 * (1 - 1 / stretch)) / n / mean, baked->alpha};
}

Result<Estimate> estimate_by_sampling(const Job& job, const Observer& observer) {
  const std::int64_t frames = job.plan.frames();
  std::int64_t count = std::min(frames, std::clamp(frames / 8, fewest_samples, most_first_samples));
  auto sample = sample_frames(job, count, observer);
  if (sample && sample->error > wanted_error) {
    const double more = std::max(2.0, std::pow(sample->error / wanted_error, 2));
    count = std::min(
        {frames, most_samples, static_cast<std::int64_t>(more * static_cast<double>(count))});
    sample = sample_frames(job, count, observer);
  }
  if (!sample) return sample.error();
  return Estimate{.files = frames,
                  .frame_bytes = static_cast<std::uint64_t>(
                      std::llround(sample->mean * static_cast<double>(frames))),
                  .alpha = sample->alpha};
}

Result<Estimate> count_distinct_frames(const Job& job, const Observer& observer,
                                       std::uint64_t most_ram) {
  std::atomic<std::int64_t> files = 0;
  std::atomic<std::uint64_t> bytes = 0;
  const FrameSink count = [&](std::size_t /*frame*/, std::span<const std::uint8_t> png) {
    bytes += png.size();
    const std::int64_t seen = ++files;
    return ram_bytes(job, seen) > most_ram ? ram_refusal(job, seen, true) : Status();
  };
  const auto baked =
      encode_frames(job, job.plan.pictures, true, "comparing " + job.id, count, observer);
  if (!baked) return baked.error();
  return Estimate{.files = baked->distinct, .frame_bytes = bytes, .alpha = baked->alpha};
}

}  // namespace

Result<Estimate> estimate_costs(const Job& job, const Observer& observer, std::uint64_t most_ram) {
  auto estimate = job.options.dedupe ? count_distinct_frames(job, observer, most_ram)
                                     : estimate_by_sampling(job, observer);
  if (!estimate) return estimate;
  const auto sound = job.footage->estimate_sound_bytes(job.plan.stretch);
  if (!sound) return sound.error();
  const std::uint64_t each =
      job.plan.durations.empty() ? json_bytes_a_frame : json_bytes_a_timed_frame;
  estimate->other_bytes =
      *sound + json_bytes + each * job.plan.frames() + checksums_bytes(estimate->files, 0);
  return estimate;
}

}  // namespace flipbook::core::importer
