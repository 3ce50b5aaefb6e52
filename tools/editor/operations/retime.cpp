#include "tools/editor/operations/retime.hpp"

#include <algorithm>

#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editing {
namespace {

constexpr Time shortest_sound = std::chrono::milliseconds(1);

// The markers that move by themselves when these tracks do: their source markers, and those
// measured from them.
std::set<std::string> carried_markers(const Scene& scene, const TrackSet& tracks) {
  std::set<std::string> ids, carried;
  for (const std::size_t index : tracks) ids.insert(track_id(scene.tracks[index]));
  for (const std::size_t i : marker_order(scene)) {
    const auto& [name, marker] = scene.markers[i];
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (source ? ids.contains(source->track) : carried.contains(std::get<TimePoint>(marker).marker))
      carried.insert(name);
  }
  return carried;
}

template <Windowed Kind>
void divide(Scene& scene, Kind& first, Kind& second, Time at, const Timing& timing) {
  if constexpr (std::is_same_v<Kind, SpriteTrack>) {
    second.offset = {};
    // Otherwise the clip's second pass would lengthen the scene.
    if (!scene.duration && !first.clip.empty()) {
      if (!second.out) second.out = TimePoint{"", timing.duration};
      if (!second.out->marker.empty()) scene.duration = timing.duration;
    }
  }
  first.out = TimePoint{"", at - Time(1)};
  second.in = {"", at};
}

void divide(Scene& /*scene*/, AudioTrack& first, AudioTrack& second, Time at,
            const Timing& timing) {
  first.trim_end = second.trim_start = first.trim_start + at - timing(first.at);
  first.fade_out = second.fade_in = {};
  second.at = {"", at};
}

void divide(Scene& /*scene*/, CueTrack& first, CueTrack& second, Time at, const Timing& timing) {
  std::erase_if(first.cues, [&](const Cue& cue) { return timing(cue.t) >= at; });
  std::erase_if(second.cues, [&](const Cue& cue) { return timing(cue.t) < at; });
}

}  // namespace

void move_tracks(Scene& scene, const TrackSet& tracks, Time by, const Timing& timing) {
  for (const std::size_t index : tracks)
    by = std::max(by, -std::max(timing.span(scene.tracks[index]).start, Time()));
  if (by == Time::zero()) return;
  const std::set<std::string> carried = carried_markers(scene, tracks);
  for (const std::size_t index : tracks) {
    std::optional<bool> starts_from_end;
    for_each_time(scene.tracks[index], [&](TimePoint& point) {
      const bool from_end = point.marker == "end";
      if (!starts_from_end) starts_from_end = from_end;
      // A track that runs to the scene's end goes on doing so.
      if (carried.contains(point.marker) || (from_end && !*starts_from_end)) return;
      point = timing.retimed(point, timing(point) + by);
    });
  }
}

void set_start(Track& track, Time to, const Timing& timing) {
  const Span span = timing.span(track);
  if_windowed(track,
              [&](auto& kind) { kind.in = timing.retimed(kind.in, std::min(to, span.end)); });
  if (auto* audio = std::get_if<AudioTrack>(&track)) {
    const Time room = audio->trim_end.value_or(timing.sound_length(*audio)) - audio->trim_start;
    const Time by = std::max(std::min(std::max(to, Time()) - span.start, room - shortest_sound),
                             -audio->trim_start);
    audio->trim_start += by;
    audio->at = timing.retimed(audio->at, span.start + by);
  }
}

void set_end(Track& track, Time to, const Timing& timing) {
  const Span span = timing.span(track);
  if_windowed(track, [&](auto& kind) {
    kind.out = timing.retimed(kind.out.value_or(TimePoint()), std::max(to, span.start));
  });
  if (auto* audio = std::get_if<AudioTrack>(&track)) {
    audio->trim_end = audio->trim_start + std::max(to - span.start, shortest_sound);
    if (*audio->trim_end >= timing.sound_length(*audio)) audio->trim_end.reset();
  }
}

bool can_split(const Track& track, Time at, const Timing& timing) {
  const auto* audio = std::get_if<AudioTrack>(&track);
  const Span span = timing.span(track);
  return at > std::max(span.start, Time()) && at < span.end && !(audio && audio->loop);
}

void split_track(Scene& scene, std::size_t index, Time at, const Timing& timing) {
  if (!can_split(scene.tracks[index], at, timing)) return;
  Track& second = scene.tracks[duplicate_track(scene, index)];
  Track& first = scene.tracks[index];
  std::visit(
      [&]<class Kind>(Kind& kind) { divide(scene, kind, std::get<Kind>(second), at, timing); },
      first);
  share_keys(first, second, at, timing);
}

std::vector<Overlap> overlaps(const Scene& scene, std::size_t index, const Timing& timing) {
  std::vector<Overlap> found;
  const auto consider = [&](std::size_t earlier, std::size_t later) {
    if (!std::holds_alternative<AudioTrack>(scene.tracks[earlier]) ||
        !std::holds_alternative<AudioTrack>(scene.tracks[later])) {
      return;
    }
    const Span a = timing.span(scene.tracks[earlier]), b = timing.span(scene.tracks[later]);
    if (std::pair(a.start, earlier) < std::pair(b.start, later) && b.start < std::min(a.end, b.end))
      found.push_back({earlier, later, std::min(a.end, b.end) - b.start});
  };
  for (std::size_t other = 0; other < scene.tracks.size(); ++other) {
    consider(other, index);
    consider(index, other);
  }
  return found;
}

void crossfade(Scene& scene, const Overlap& overlap) {
  std::get<AudioTrack>(scene.tracks[overlap.earlier]).fade_out = overlap.length;
  std::get<AudioTrack>(scene.tracks[overlap.later]).fade_in = overlap.length;
}

}  // namespace flipbook::core::editing
