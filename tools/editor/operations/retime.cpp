#include "tools/editor/operations/retime.hpp"

#include <algorithm>
#include <cmath>

#include "formats/base/limits.hpp"
#include "tools/editor/operations/keys.hpp"

namespace flipbook::core::editing {
namespace {

constexpr Time shortest_sound = std::chrono::milliseconds(1);

// The markers that move by themselves when these tracks do: their source markers, and those
// measured from them.
std::set<std::string> carried_markers(const Scene& scene, const TrackSet& tracks) {
  std::set<std::string> ids, carried;
  for (const std::size_t index : tracks)
    for_each_within(scene.tracks[index], [&](const Track& track) { ids.insert(track_id(track)); });
  for (const std::size_t i : marker_order(scene)) {
    const auto& [name, marker] = scene.markers[i];
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (source ? ids.contains(source->track) : carried.contains(std::get<TimePoint>(marker).marker))
      carried.insert(name);
  }
  return carried;
}

// For a track whose `in` comes later by `skipped`, and that is to show what it did.
void carry_on(MediaTrack& track, Time skipped, Time round = {}) {
  const double most = static_cast<double>(max_scene_duration.count()) * 1000;
  track.offset += Time(
      std::llround(std::clamp(static_cast<double>(skipped.count()) * track.speed, -most, most)));
  if (track.loop != Loop::none && round > Time::zero())
    track.offset = (track.offset % round + round) % round;
  track.offset = std::clamp(track.offset, Time(), max_scene_duration);
}

void carry_on(SceneTrack& track, Time skipped, const Timing& timing) {
  carry_on(track, skipped, timing.scene_length(track) * (track.loop == Loop::pingpong ? 2 : 1));
}

// A time that a move takes to before the scene's start stops there, so such a clock must run ahead.
void keep_in_step(Track& track, Time by, const Timing& timing) {
  const Time lost = -(timing.span(track).start + by);
  if (lost <= Time::zero()) return;
  auto* sprite = std::get_if<SpriteTrack>(&track);
  if (sprite && !sprite->clip.empty()) carry_on(*sprite, lost);
  if (auto* nest = std::get_if<SceneTrack>(&track)) carry_on(*nest, lost, timing);
}

// Each from its `in` up to its `out`, or else up to the next.
std::vector<Span> line_spans(const TextTrack& track, const Timing& timing) {
  std::set<Time> starts{Time::max()};
  for (const TimedLine& line : track.lines) starts.insert(timing(line.in));
  std::vector<Span> spans;
  spans.reserve(track.lines.size());
  for (const TimedLine& line : track.lines) {
    const Time in = timing(line.in);
    spans.push_back({in, line.out ? timing(*line.out) : *starts.upper_bound(in)});
  }
  return spans;
}

// Each line has the track's transitions, so a cut through one would add two.
bool parts_a_transition(const Track& track, Time at, const Timing& timing) {
  const Appearance* look = nullptr;
  if_windowed(track, [&](const Appearance& kind) { look = &kind; });
  if (!look || (!look->transition_in && !look->transition_out)) return false;
  if (const auto* text = std::get_if<TextTrack>(&track); text && !text->lines.empty()) {
    return std::ranges::any_of(line_spans(*text, timing),
                               [&](Span line) { return line.start < at && at < line.end; });
  }
  const Span span = timing.span(track);
  return (look->transition_in && at < span.start + look->transition_in->duration) ||
         (look->transition_out && at > span.end - look->transition_out->duration);
}

void keep_side(std::vector<Track>& tracks, bool is_mask, bool early, Time at, const Timing& timing);

// Takes out of a group's track what belongs to the other side of `at`. False when all does.
bool keep_side(Track& track, bool early, Time at, const Timing& timing) {
  const auto is_other = [&](const Cue& cue) { return (timing(cue.t) < at) != early; };
  if (auto* cues = std::get_if<CueTrack>(&track); cues && !cues->cues.empty()) {
    std::erase_if(cues->cues, is_other);
    return !cues->cues.empty();
  }
  const Span span = timing.span(track);
  if (!paints(track)) return (span.start < at) == early;
  auto* group = std::get_if<GroupTrack>(&track);
  if (group) {
    keep_side(group->tracks, false, early, at, timing);
    keep_side(group->mask, true, early, at, timing);
  }
  bool fires = false;  // whether or not it shows
  for_each_within(track, [&](const Track& each) { fires = fires || !paints(each); });
  return fires || (early ? span.start < at : std::max(span.start, span.end) >= at);
}

void keep_side(std::vector<Track>& tracks, bool is_mask, bool early, Time at,
               const Timing& timing) {
  std::vector<Track> kept;
  for (Track& track : tracks) {
    // A group that lost its mask would show.
    if (keep_side(track, early, at, timing) || (is_mask && paints(track)))
      kept.push_back(std::move(track));
  }
  tracks = std::move(kept);
}

void divide_lines(TextTrack& first, TextTrack& second, Time at, const Timing& timing) {
  const std::vector<Span> spans = line_spans(first, timing);
  for (std::size_t i = spans.size(); i-- > 0;) {
    if (spans[i].start >= at) first.lines.erase(first.lines.begin() + i);
    if (spans[i].start < at && spans[i].end <= at) second.lines.erase(second.lines.begin() + i);
  }
}

template <Windowed Kind>
void divide(Scene& scene, Kind& first, Kind& second, Time at, const Timing& timing) {
  bool has_passes = false, has_lines = false;
  if constexpr (std::is_same_v<Kind, SpriteTrack>) {
    second.offset = {};
    has_passes = !first.clip.empty();
  } else if constexpr (std::is_same_v<Kind, SceneTrack>) {
    carry_on(second, at - timing(first.in), timing);
    has_passes = true;
  } else if constexpr (std::is_same_v<Kind, GroupTrack>) {
    for (GroupTrack* half : {&first, &second}) {
      keep_side(half->tracks, false, half == &first, at, timing);
      keep_side(half->mask, true, half == &first, at, timing);
    }
  } else if constexpr (std::is_same_v<Kind, TextTrack>) {
    has_lines = !first.lines.empty();
    divide_lines(first, second, at, timing);
  }
  // Otherwise its second pass would lengthen the scene.
  if (has_passes && !scene.duration) {
    if (!second.out) second.out = TimePoint{"", timing.duration};
    if (!second.out->marker.empty()) scene.duration = timing.duration;
  }
  if (!has_lines) first.transition_out = second.transition_in = std::nullopt;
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
  for (const std::size_t index : tracks) {
    for_each_within(scene.tracks[index], [&](const Track& track) {
      // Within a group, a picture may start earlier than the group does, but a sound may not.
      if (&track == &scene.tracks[index] || !paints(track))
        by = std::max(by, -std::max(timing.span(track).start, Time()));
    });
  }
  if (by == Time::zero()) return;
  const std::set<std::string> carried = carried_markers(scene, tracks);
  for (const std::size_t index : tracks) {
    for_each_within(scene.tracks[index], [&](Track& track) {
      if (&track != &scene.tracks[index]) keep_in_step(track, by, timing);
    });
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
  return at > std::max(span.start, Time()) && at < span.end && !(audio && audio->loop) &&
         !parts_a_transition(track, at, timing);
}

void split_track(Scene& scene, std::size_t index, Time at, const Timing& timing) {
  if (!can_split(scene.tracks[index], at, timing)) return;
  Track& first = scene.tracks[index];
  Track second = first;
  std::visit(
      [&]<class Kind>(Kind& kind) { divide(scene, kind, std::get<Kind>(second), at, timing); },
      first);
  share_keys(first, second, at, timing);
  insert_track_after(scene, index, std::move(second));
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
