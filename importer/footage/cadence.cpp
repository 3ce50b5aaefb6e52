#include "importer/footage/cadence.hpp"

#include <algorithm>
#include <cmath>

namespace flipbook::core::importer {
namespace {

using namespace std::chrono_literals;

constexpr double regular_deviation = 0.2;      // of an interval from the median
constexpr double regular_share = 0.85;         // of the time, for footage to count as steady
constexpr Time shortest_held_interval = 16ms;  // a shorter one is a clock's tick, not a frame

// `intervals` frames took `seconds`, give or take `slack`.
struct Pace {
  double intervals = 0;
  double seconds = 0;
  double slack = 0;

  double miss(FrameRate rate) const { return std::abs(intervals / rate.per_second() - seconds); }
};

Time median_interval(const std::vector<Time>& starts) {
  std::vector<Time> intervals;
  for (std::size_t i = 1; i < starts.size(); ++i) intervals.push_back(starts[i] - starts[i - 1]);
  const auto middle = intervals.begin() + std::ssize(intervals) / 2;
  std::ranges::nth_element(intervals, middle);
  return *middle;
}

// When every picture is nearer to its own place on an even grid than to its neighbour's.
std::optional<Pace> pace_on_grid(const std::vector<Time>& starts) {
  const auto intervals = static_cast<double>(starts.size() - 1);
  const double seconds = to_seconds(starts.back());
  double jitter = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double place = seconds * static_cast<double>(i) / intervals;
    jitter = std::max(jitter, std::abs(to_seconds(starts[i]) - place));
  }
  const double half = seconds / intervals / 2;
  if (jitter >= half) return std::nullopt;
  return Pace{intervals, seconds, std::min(2 * jitter, half)};
}

// When most of the time passes at about the median interval, between dropped frames or drifts.
std::optional<Pace> pace_between_gaps(const std::vector<Time>& starts, Time median) {
  Pace pace;
  double gaps = 0;
  double jitter = 0;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    const Time interval = starts[i] - starts[i - 1];
    const double deviation = std::abs(to_seconds(interval - median));
    if (deviation > regular_deviation * to_seconds(median)) {
      ++gaps;
      continue;
    }
    ++pace.intervals;
    pace.seconds += to_seconds(interval);
    jitter = std::max(jitter, deviation);
  }
  pace.slack = jitter * std::sqrt(gaps + 1);
  if (pace.seconds < regular_share * to_seconds(starts.back())) return std::nullopt;
  return pace;
}

FrameRate rate_near(double per_second) {
  return *make_rate(std::clamp(std::round(per_second * 1000) / 1000, 0.001, 1000.0));
}

// The simplest rate that the pace allows: a whole or NTSC one, then a claimed one, then its own.
FrameRate name_rate(const Pace& pace, std::span<const FrameRate> claims) {
  const double measured = pace.intervals / pace.seconds;
  const auto allowed = [&](FrameRate rate) { return pace.miss(rate) <= pace.slack; };
  std::vector<FrameRate> usual{rate_near(std::round(measured))};
  if (const FrameRate ntsc = rate_near(std::round(measured) / 1.001); ntsc.den == 1001) {
    usual.push_back(ntsc);
  }
  for (const FrameRate claim : claims) {
    const FrameRate meant = rate_near(claim.per_second());
    if (std::ranges::count(usual, meant) > 0 && allowed(meant)) return meant;
  }
  if (const auto rate = std::ranges::find_if(usual, allowed); rate != usual.end()) return *rate;
  if (const auto rate = std::ranges::find_if(claims, allowed); rate != claims.end()) return *rate;
  return rate_near(measured);
}

FrameRate average_rate(const Cadence& cadence) {
  const auto pictures = static_cast<std::int64_t>(cadence.pictures());
  const auto exact = make_rate(pictures * flicks_per_second, cadence.length().count());
  if (exact && exact->den <= 1001) return *exact;
  return rate_near(static_cast<double>(pictures) / to_seconds(cadence.length()));
}

}  // namespace

std::size_t Cadence::picture_before(Time time) const {
  return std::lower_bound(starts.begin() + 1, starts.end() - 1, time) - starts.begin() - 1;
}

Cadence steady_cadence(std::size_t pictures, FrameRate rate) {
  Cadence cadence{.median = rate.start_of(1), .rate = rate};
  for (std::size_t i = 0; i <= pictures; ++i) {
    cadence.starts.push_back(rate.start_of(static_cast<std::int64_t>(i)));
  }
  return cadence;
}

Cadence cadence_of_durations(std::span<const Time> durations) {
  Cadence cadence{.starts = {Time(0)}, .varies = true};
  for (const Time duration : durations) cadence.starts.push_back(cadence.length() + duration);
  cadence.median = median_interval(cadence.starts);
  cadence.rate = average_rate(cadence);
  return cadence;
}

Cadence measure_cadence(std::vector<Time> starts, Time last_duration, Time tick,
                        std::span<const FrameRate> claims) {
  Cadence cadence{.starts = std::move(starts)};
  const double rounding = to_seconds(std::min<Time>(tick, 1ms));
  std::optional<Pace> pace;
  if (cadence.starts.size() == 1) {
    const FrameRate claimed = claims.empty() ? FrameRate{} : claims.front();
    cadence.median = last_duration > 0s ? last_duration : claimed.start_of(1);
    pace = Pace{1, to_seconds(cadence.median)};
  } else {
    cadence.median = median_interval(cadence.starts);
    pace = pace_on_grid(cadence.starts);
    if (!pace) pace = pace_between_gaps(cadence.starts, cadence.median);
  }
  // Where a file gives no duration, FFmpeg makes one up from a rate that may be false.
  const bool believable = last_duration > cadence.median / 8;
  cadence.starts.push_back(cadence.starts.back() + (believable ? last_duration : cadence.median));
  cadence.varies = !pace;
  if (pace) pace->slack += rounding;
  cadence.rate = pace ? name_rate(*pace, claims) : average_rate(cadence);
  return cadence;
}

Cadence with_held_pictures(Cadence measured, Time last_duration, Time interval,
                           std::span<const FrameRate> claims) {
  if (interval < shortest_held_interval) return measured;
  const Time length = measured.starts[measured.pictures() - 1] + std::max(last_duration, interval);
  const double intervals = std::round(to_seconds(length) / to_seconds(interval));
  if (intervals <= static_cast<double>(measured.pictures())) return measured;
  measured.starts.back() = length;
  measured.rate = name_rate({intervals, intervals * to_seconds(interval), 0.001}, claims);
  measured.median = interval;
  measured.varies = false;
  return measured;
}

}  // namespace flipbook::core::importer
