#include "importer/plan.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "formats/base/limits.hpp"

namespace flipbook::core::importer {
namespace {

constexpr FrameRate fastest_default_rate{60, 1};
// Times are typed and stamped in milliseconds, so a trim this near to a picture's edge is on it.
constexpr Time edge_tolerance = Time(std::chrono::milliseconds(1)) / 2;

Result<Framing> plan_framing(Size shown, const Project& project, const BakeOptions& options) {
  const Region crop = options.crop.value_or(Region{0, 0, shown});
  if (crop.x + crop.size.width > shown.width || crop.y + crop.size.height > shown.height) {
    return usage_error(fmt::format("--crop reaches outside the picture, which is {}x{}",
                                   shown.width, shown.height));
  }
  const double width = crop.size.width;
  double factor = std::min(options.preset ? options.preset->scale : 1, project.width / width);
  if (options.scale) factor = *options.scale;
  if (options.width) factor = *options.width / width;
  if (std::max(crop.size.width, crop.size.height) * factor >= max_image_side + 0.5) {
    return limit_error(
        fmt::format("the frames would be over the limit of {} pixels a side", max_image_side));
  }
  const bool by_width = options.width || (!options.scale && factor == project.width / width);
  const Size output = by_width ? at_width(crop.size, options.width.value_or(project.width))
                               : scaled(crop.size, factor);
  return Framing{.shown = shown,
                 .crop = crop,
                 .output = output,
                 .nearest = options.nearest.value_or(project.pixel_art),
                 .colours = options.colours()};
}

// Nothing when each picture keeps its own duration.
std::optional<FrameRate> plan_rate(const Footage& footage, const BakeOptions& options) {
  const Cadence& cadence = footage.cadence;
  if (footage.untimed && cadence.varies && options.fps == cadence.rate) return std::nullopt;
  if (options.fps) return options.fps;
  const double source = cadence.rate.per_second();
  if (options.preset && options.preset->fps.per_second() < source) return options.preset->fps;
  if (cadence.varies) return std::nullopt;
  return source > fastest_default_rate.per_second() ? fastest_default_rate : cadence.rate;
}

Status check_trim(Time from, Time to, const Cadence& cadence) {
  if (from >= cadence.length()) {
    return Error{.message = fmt::format("--from {} is past the end: the footage is {} long",
                                        format_seconds(from), format_seconds(cadence.length()))};
  }
  if (to > from) return {};
  return usage_error(fmt::format("the trim is empty: it starts at {} and ends at {}",
                                 format_seconds(from), format_seconds(to)));
}

Status check_length(std::int64_t frames, Time length) {
  if (frames <= max_clip_frames && length <= max_scene_duration) return {};
  return limit_error(frames > max_clip_frames
                         ? fmt::format("{} frames are over the limit of 1,000,000 a clip; "
                                       "trim it or lower --fps",
                                       frames)
                         : "the clip would be over the limit of 24 hours; trim it");
}

std::optional<TypedTime> trim_length(const BakeOptions& options) {
  return options.count ? TypedTime{.frames = *options.count} : options.duration;
}

Status plan_resampling(const Cadence& cadence, const BakeOptions& options, Plan& plan) {
  const FrameRate fps = plan.fps;
  const auto time_of = [&](const TypedTime& typed) {
    // Bounded first, since so many frames at a slow rate would overflow.
    const std::int64_t beyond = fps.index_at(cadence.length()) + 2;
    return typed.frames ? fps.start_of(std::min(*typed.frames, std::max(beyond, max_clip_frames)))
                        : typed.time;
  };
  const Time from = time_of(options.from.value_or(TypedTime{}));
  Time to = options.to ? time_of(*options.to) : cadence.length();
  if (const auto length = trim_length(options)) to = from + time_of(*length);
  if (Status valid = check_trim(from, to, cadence); !valid) return valid;

  const auto frames_until = [&](Time end) {
    return std::max<std::int64_t>(1, (fps.index_at(2 * (end - from)) + 1) / 2);
  };
  const std::int64_t frames = frames_until(std::min(to, cadence.length()));
  plan.ends_early = frames < frames_until(to);
  plan.stretch = {from, fps.start_of(frames)};
  if (Status fits = check_length(frames, plan.stretch.length); !fits) return fits;

  const Time reach = std::min(fps.start_of(1), cadence.median) / 2;
  // From an output frame, times are those of a full bake to the last flick.
  const std::int64_t first = fps.index_at(from);
  const Time remainder = from - fps.start_of(first);
  for (std::int64_t k = 0; k < frames; ++k) {
    plan.pictures.push_back(cadence.picture_before(fps.start_of(first + k) + remainder + reach));
  }
  return {};
}

Status plan_own_durations(const Cadence& cadence, const BakeOptions& options, Plan& plan) {
  const auto time_of = [&](const TypedTime& typed, std::size_t first, Time origin) {
    if (!typed.frames) return origin + typed.time;
    const std::size_t picture = first + *typed.frames;
    return picture <= cadence.pictures() ? cadence.starts[picture]
                                         : cadence.length() + cadence.median;
  };
  const Time from = time_of(options.from.value_or(TypedTime{}), 0, {});
  const bool exact = !options.from || options.from->frames;
  const std::size_t first = cadence.picture_before(from + (exact ? Time(1) : edge_tolerance));
  Time to = options.to ? time_of(*options.to, 0, {}) : cadence.length();
  if (const auto length = trim_length(options)) to = time_of(*length, first, from);
  if (Status valid = check_trim(from, to, cadence); !valid) return valid;
  plan.ends_early = to > cadence.length() + edge_tolerance;
  to = std::min(to, cadence.length());

  const std::size_t last = std::max(first, cadence.picture_before(to - edge_tolerance));
  plan.stretch = {from, to - from};
  for (std::size_t picture = first; picture <= last; ++picture) {
    plan.pictures.push_back(picture);
    plan.durations.push_back((picture == last ? to : cadence.starts[picture + 1]) -
                             (picture == first ? from : cadence.starts[picture]));
  }
  return check_length(plan.frames(), plan.stretch.length);
}

}  // namespace

Time Plan::start_of(std::int64_t frame) const {
  if (durations.empty()) return fps.start_of(frame);
  return std::accumulate(durations.begin(), durations.begin() + frame, Time{});
}

// In whole numbers, so that a half rounds up whatever a factor's last bit would be.
Size at_width(Size size, int width) {
  const std::int64_t doubled = 2LL * size.height * width / size.width;
  return {width, std::max(1, static_cast<int>((doubled + 1) / 2))};
}

Result<Plan> make_plan(const Footage& footage, const Project& project, const BakeOptions& options) {
  const auto framing = plan_framing(footage.size, project, options);
  if (!framing) return framing.error();
  const std::optional<FrameRate> rate = plan_rate(footage, options);
  Plan plan{.framing = *framing, .fps = rate.value_or(footage.cadence.rate)};
  const Status timed = rate ? plan_resampling(footage.cadence, options, plan)
                            : plan_own_durations(footage.cadence, options, plan);
  if (!timed) return timed.error();
  return plan;
}

}  // namespace flipbook::core::importer
