#include "importer/costs.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/write/png/png_writer.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::uint64_t file_overhead = 4 * kibibyte;  // a block, and a line of clip.json

std::uint64_t frame_bytes(Size size) {
  return 4ULL * size.width * size.height;
}

// Rounded down to the first decimal place that leaves something.
double round_down(double value) {
  const double step = std::min(1.0, std::pow(10, std::floor(std::log10(value))));
  return std::floor(value / step) * step;
}

std::vector<std::string> ways_to_fit(const Job& job, std::uint64_t limit) {
  const Plan& plan = job.plan;
  const bool stream = job.options.stream;
  std::vector<std::string> ways;
  const auto frames = static_cast<std::int64_t>(limit / frame_bytes(plan.framing.output));
  const bool fewer_would_do = !stream && frames > 0;
  if (fewer_would_do) {
    // The footage may run half a frame past the clip.
    const double seconds = to_seconds(plan.stretch.length + plan.fps.start_of(1) / 2);
    const double rate = round_down((static_cast<double>(frames) + 0.4) / seconds);
    if (rate >= 0.001) ways.push_back(fmt::format("--fps {:g}", rate));
  }
  if (const auto scale = largest_scale(plan.framing.crop.size, plan.frames(), stream, limit)) {
    ways.push_back(fmt::format("--scale {:g}", *scale));
  }
  if (fewer_would_do) {
    const Time length = std::chrono::floor<std::chrono::milliseconds>(plan.start_of(frames));
    ways.push_back("--duration " + format_seconds(length));
  }
  if (!stream && ram_bytes(plan.framing.output, plan.frames(), true) <= limit) {
    ways.emplace_back("--stream");
  }
  return ways;
}

}  // namespace

std::string_view gate_name(Gate gate) {
  return gate == Gate::green ? "green" : gate == Gate::amber ? "amber" : "red";
}

std::uint64_t ram_bytes(Size size, std::int64_t files, bool stream) {
  const std::uint64_t each = frame_bytes(size);
  const std::uint64_t window =
      std::max(min_stream_frames, stream_window_bytes / std::max<std::uint64_t>(each, 1));
  return each * (stream ? std::min<std::uint64_t>(files, window) : files);
}

std::uint64_t ram_bytes(const Job& job, std::int64_t files) {
  return ram_bytes(job.plan.framing.output, files, job.options.stream);
}

std::uint64_t ram_limit(const BakeOptions& options) {
  return std::min(red_ram_bytes, options.max_ram.value_or(red_ram_bytes));
}

Gate gate_for(std::uint64_t ram, std::uint64_t limit) {
  return ram > limit ? Gate::red : ram > amber_ram_bytes ? Gate::amber : Gate::green;
}

std::optional<double> largest_scale(Size size, std::int64_t files, bool stream,
                                    std::uint64_t limit) {
  for (const double steps : {100.0, 10'000.0}) {
    // By bisection: `fits` does, and `too_large` does not.
    int fits = 0;
    int too_large = static_cast<int>(steps * max_image_side / std::max(size.width, size.height));
    if (ram_bytes(size, files, stream) > limit) too_large = static_cast<int>(steps);
    while (too_large - fits > 1) {
      const int middle = (fits + too_large) / 2;
      (ram_bytes(scaled(size, middle / steps), files, stream) <= limit ? fits : too_large) = middle;
    }
    if (fits > 0) return fits / steps;
  }
  return std::nullopt;
}

Error ram_refusal(const Job& job, std::int64_t files, bool still_counting) {
  const std::uint64_t limit = ram_limit(job.options);
  const Size size = job.plan.framing.output;
  std::string message =
      fmt::format("{}{} of {}x{} would need {} of RAM, over the limit of {}",
                  still_counting ? "the first " : "",
                  format_count(files, job.options.dedupe ? "distinct frame" : "frame"), size.width,
                  size.height, format_size(ram_bytes(job, files)), format_size(limit));
  if (job.options.max_ram > limit) message += ", which --max-ram cannot raise";
  const std::vector<std::string> ways = ways_to_fit(job, limit);
  for (std::size_t i = 0; i < ways.size(); ++i) {
    message += i == 0 ? "; it would fit with " : i + 1 < ways.size() ? ", " : " or ";
    message += ways[i];
  }
  if (!job.options.stream && (ways.empty() || ways.back() != "--stream")) {
    message += " (--stream alone would not do)";
  }
  return limit_error(message);
}

Error disk_refusal(std::uint64_t bytes, std::uint64_t limit, bool still_counting) {
  return limit_error(
      fmt::format("the clip would take {} {} on disk, and --max-disk is {}; add "
                  "--fit, or try --max-error 2 or a lower --fps or --scale. To ship it small, "
                  "bake it as it is and run sceneimport pack",
                  still_counting ? "more than" : "about",
                  format_size(still_counting ? limit : bytes), format_size(limit)));
}

std::vector<Error> disk_refusals(const Job& job, std::uint64_t bytes,
                                 std::optional<std::uint64_t> free) {
  std::vector<Error> refusals;
  const std::optional<std::uint64_t> limit = job.options.max_disk;
  if (limit && bytes > *limit) refusals.push_back(disk_refusal(bytes, *limit));
  if (const std::uint64_t needed = with_margin(job, bytes); free && needed > *free) {
    refusals.push_back(
        limit_error(fmt::format("not enough disk space: the clip would take about {} ({} with a "
                                "margin), and the drive has {} free",
                                format_size(bytes), format_size(needed), format_size(*free))));
  }
  return refusals;
}

std::uint64_t uncompressed_bytes(const Job& job) {
  const auto seconds = static_cast<std::uint64_t>(to_seconds(job.plan.stretch.length)) + 1;
  return job.plan.frames() * most_png_bytes(job.plan.framing.output) +
         seconds * job.footage->sound_bytes_per_second;
}

std::uint64_t with_margin(const Job& job, std::uint64_t bytes) {
  return bytes + bytes / 10 + job.plan.frames() * file_overhead + mebibyte;
}

}  // namespace flipbook::core::importer
