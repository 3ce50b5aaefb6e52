// When each picture of some footage shows, and what rate that amounts to.
#pragma once

#include <span>
#include <vector>

#include "formats/base/time.hpp"

namespace flipbook::core::importer {

struct Cadence {
  std::vector<Time> starts;  // of each picture, rising from 0; then the end of the last
  Time median{};             // of the intervals between starts
  FrameRate rate;            // the average, where it varies
  bool varies = false;       // each picture has a duration of its own that is worth keeping

  std::size_t pictures() const { return starts.size() - 1; }
  Time length() const { return starts.back(); }
  // The latest picture that starts before `time`; the first, when none does.
  std::size_t picture_before(Time time) const;
};

Cadence steady_cadence(std::size_t pictures, FrameRate rate);
Cadence cadence_of_durations(std::span<const Time> durations);

// From timestamps, which were rounded to `tick`. `last_duration` is 0 when unknown. The rates that
// the file `claims` only settle what the timestamps leave open.
Cadence measure_cadence(std::vector<Time> starts, Time last_duration, Time tick,
                        std::span<const FrameRate> claims);

// `measured` at the rate that its format fixes, where pictures that repeat were left out.
Cadence with_held_pictures(Cadence measured, Time last_duration, Time interval,
                           std::span<const FrameRate> claims);

}  // namespace flipbook::core::importer
