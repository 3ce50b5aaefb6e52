#include "tools/editor/operations/timing.hpp"

#include <algorithm>

#include "player/timeline/scene_times.hpp"

namespace flipbook::core::editing {
namespace {

Time known_time(const TimeByName& times, std::string_view name) {
  const auto found = times.find(name);
  return found == times.end() ? Time() : found->second;
}

}  // namespace

Time Timing::operator()(const TimePoint& point) const {
  return point.offset + (point.marker == "end" ? duration : known_time(markers, point.marker));
}

Time Timing::sound_length(const AudioTrack& track) const {
  return known_time(sound_lengths, track.src);
}

Time Timing::scene_length(const SceneTrack& track) const {
  return known_time(scene_lengths, track.scene);
}

Span Timing::span(const Track& track) const {
  const Timing& time = *this;
  if (const auto* audio = std::get_if<AudioTrack>(&track)) {
    const Time end = time(audio->at) + trimmed_length(*audio, sound_length(*audio));
    return {time(audio->at), audio->loop ? std::max(end, duration) : end};
  }
  if (const auto* cues = std::get_if<CueTrack>(&track); cues && !cues->cues.empty()) {
    const auto [first, last] =
        std::ranges::minmax_element(cues->cues, {}, [&](const Cue& cue) { return time(cue.t); });
    return {time(first->t), time(last->t)};
  }
  Span window;
  if_windowed(track, [&](const auto& kind) {
    window = {time(kind.in), kind.out ? time(*kind.out) : duration};
  });
  return window;
}

TimePoint Timing::retimed(const TimePoint& point, Time to) const {
  return {point.marker, std::max(to, Time()) - (*this)({point.marker})};
}

Timing timing_of(const Timeline& timeline, TimeByName sound_lengths) {
  Timing timing{timeline.duration,
                {timeline.markers.begin(), timeline.markers.end()},
                std::move(sound_lengths)};
  for (const auto& nested : timeline.nested) timing.scene_lengths[nested->id] = nested->duration;
  return timing;
}

Time tidy(Time time) {
  constexpr std::int64_t step = flicks_per_second / 100'000;
  return Time(mul_div_floor(time.count(), 1, step) * step);
}

std::optional<Time> nearest_edge(Time time, std::span<const Time> edges, Time reach) {
  const auto distance = [&](Time edge) { return std::chrono::abs(edge - time); };
  const auto nearest = std::ranges::min_element(edges, {}, distance);
  if (nearest != edges.end() && distance(*nearest) <= reach) return *nearest;
  return std::nullopt;
}

Time nearest_frame(Time time, FrameRate rate) {
  return tidy(rate.start_of(rate.index_at(std::max(time, Time()) + rate.start_of(1) / 2)));
}

}  // namespace flipbook::core::editing
