#include "player/timeline/sequence.hpp"

#include <algorithm>

namespace flipbook::core {
namespace {

Time wrap(Time clock, Time period) {
  const Time rest = clock % period;
  return rest < Time::zero() ? rest + period : rest;
}

ClipPosition locate_within(const Sequence& sequence, Time time) {
  const auto next = std::ranges::upper_bound(sequence.starts, time);
  return {static_cast<std::uint32_t>(next - sequence.starts.begin() - 1), time,
          time - next[-1] + Time(1), *next - time};
}

}  // namespace

ClipPosition locate(const Sequence& sequence, Loop loop, Time clock) {
  const std::size_t count = sequence.picture_of.size();
  const Time length = sequence.length();
  if (loop == Loop::none) {
    ClipPosition position = locate_within(sequence, std::clamp(clock, Time(), length - Time(1)));
    const Time beyond = clock - position.time;
    position.to_previous = position.frame == 0 ? Time::max() : position.to_previous + beyond;
    position.to_next = position.frame == count - 1 ? Time::max() : position.to_next - beyond;
    position.time = clock;
    return position;
  }
  if (loop == Loop::repeat || count <= 2) return locate_within(sequence, wrap(clock, length));

  const Time last_start = sequence.starts[count - 1];
  const Time phase = wrap(clock, length + last_start - sequence.starts[1]);
  if (phase < length) return locate_within(sequence, phase);
  ClipPosition position = locate_within(sequence, last_start - Time(1) - (phase - length));
  std::swap(position.to_previous, position.to_next);
  return position;
}

}  // namespace flipbook::core
