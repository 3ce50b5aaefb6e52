#include "player/timeline/scene_times.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "player/timeline/timeline.hpp"

namespace flipbook::core {
namespace {

// Far enough past the limit to be refused, and near enough that no sum overflows.
constexpr Time farthest = 10 * max_scene_duration;

// The scene time that a track needs to move its clip's clock by `distance`.
Time at_speed(Time distance, double speed) {
  if (speed == 0) return {};
  const double flicks = std::ceil(static_cast<double>(distance.count()) / speed);
  return Time(std::llround(std::clamp(flicks, 0.0, static_cast<double>(farthest.count()))));
}

Time one_pass(const MediaTrack& track, Time length) {
  return at_speed((track.speed < 0 ? Time() : length) - track.offset, track.speed);
}

// How far the clip's clock moves from `offset` until it first shows `wanted`; nothing for never.
std::optional<Time> distance_to(const SpriteTrack& track, const Sequence& clip, Time wanted) {
  const int direction = track.speed < 0 ? -1 : 1;
  const auto ahead = [&](Time phase, Time period) {
    const Time rest = direction * (phase - track.offset) % period;
    return rest < Time::zero() ? rest + period : rest;
  };
  if (track.speed == 0) return wanted == track.offset ? std::optional(Time()) : std::nullopt;
  if (track.loop == Loop::none) {
    const Time distance = wanted - track.offset;
    return direction * distance >= Time::zero() ? std::optional(distance) : std::nullopt;
  }
  const std::size_t count = clip.picture_of.size();
  if (track.loop == Loop::repeat || count <= 2) return direction * ahead(wanted, clip.length());

  // On the way back a frame lasts as long, and shows `wanted` as far into it.
  const Time last_start = clip.starts[count - 1];
  const Time period = clip.length() + last_start - clip.starts[1];
  const std::uint32_t frame = locate(clip, Loop::none, wanted).frame;
  const Time back =
      clip.length() + last_start - clip.starts[frame + 1] + wanted - clip.starts[frame];
  const bool shows_twice = frame > 0 && frame < count - 1;
  return direction * std::min(ahead(wanted, period), ahead(shows_twice ? back : wanted, period));
}

// From the track's `in` to the moment of a source marker.
Time time_to_source(const SpriteTrack& track, const Sequence& clip, Time source, const Place& place,
                    Diagnostics& diagnostics) {
  const Time wanted = std::clamp(source - clip.source_from, Time(), clip.length());
  if (wanted != source - clip.source_from) {
    diagnostics.warnings.push_back(place.fault(fmt::format(
        "{} holds {} to {} ms of its source, so the marker at {} ms is moved to the clip's {}",
        clip.path, format_ms(clip.source_from), format_ms(clip.source_from + clip.length()),
        format_ms(source), wanted == Time::zero() ? "start" : "end")));
  }
  if (wanted == clip.length() && track.speed > 0) return one_pass(track, clip.length());
  if (const auto distance = distance_to(track, clip, wanted))
    return at_speed(*distance, track.speed);
  diagnostics.warnings.push_back(
      place.fault(fmt::format("the track's offset and speed never show {} ms of the source, so the "
                              "marker is moved to its start",
                              format_ms(source))));
  return {};
}

}  // namespace

std::map<std::string_view, FoundSprite> index_sprites(const Scene& scene) {
  std::map<std::string_view, FoundSprite> index;
  for (std::size_t i = 0; FoundTrack& found : all_tracks(scene)) {
    const auto* sprite = std::get_if<SpriteTrack>(found.track);
    if (sprite && !sprite->clip.empty())
      index.emplace(sprite->id, FoundSprite{sprite, std::move(found.place), i});
    ++i;
  }
  return index;
}

Time trimmed_length(const AudioTrack& track, Time file_length) {
  const Time end = std::min(track.trim_end.value_or(file_length), file_length);
  return std::max(end - track.trim_start, Time());
}

// The latest time that a scene names, leaving out those that count from its end.
class SceneTimes::Reach {
 public:
  Reach(const SceneTimes& times, SceneAssets& assets) : times_(times), assets_(assets) {}

  Time of(const Scene& scene, const std::string& file) && {
    if (scene.loop_to) reach(*scene.loop_to);
    if (scene.camera) reach_each(scene.camera->keyframes);
    add(scene.tracks, {file, ""}, scene.origin, "tracks", false);
    return latest_;
  }

 private:
  void reach(const TimePoint& point, Time more = {}) {
    const Relative time = times_.relative(point);
    if (!time.from_end) latest_ = std::max(latest_, time.offset + more);
  }

  void reach_each(const auto& items) {
    for (const auto& item : items) reach(item.t);
  }

  void reach_ends(const Appearance& track, bool is_cut) {
    if (track.out) reach(*track.out);
    if (!track.transition_in) return;
    Time needed = track.transition_in->duration;
    if (track.transition_out && !track.out && !is_cut) needed += track.transition_out->duration;
    reach(track.in, track.in == TimePoint() ? group_in_ + needed : needed);
  }

  bool has_own_out(const Appearance& track) const {
    return track.out && !times_.relative(*track.out).from_end;
  }

  // What an `out` cuts short, its own or its group's, has no later end to wait for.
  void add(const std::vector<Track>& tracks, const Place& within, const Origin& owner,
           std::string_view list, bool is_cut) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      const Place place = within / entry_place(owner, list, i);
      const VisualTrack* visual = as_visual(tracks[i]);
      if (visual) {
        reach_ends(*visual, is_cut);
        reach_each(visual->keyframes);
        for (const Fx& fx : visual->fx) reach_each(fx.keyframes);
      }
      const bool cut = is_cut || (visual && has_own_out(*visual));
      std::visit([&](const auto& track) { add_own(track, place, cut); }, tracks[i]);
    }
  }

  void add_own(const SpriteTrack& track, const Place& place, bool is_cut) {
    if (track.clip.empty() || is_cut) return;
    if (const auto clip = assets_.sequence(track, place))
      reach(track.in, one_pass(track, assets_.sequences[*clip].length()));
  }

  void add_own(const SceneTrack& track, const Place& /*place*/, bool is_cut) {
    const Timeline* scene = assets_.scene(track.scene);
    if (scene && !is_cut) reach(track.in, one_pass(track, scene->duration));
  }

  void add_own(const GroupTrack& group, const Place& place, bool is_cut) {
    const Time outer_in = group_in_;
    const Relative in = times_.relative(group.in);
    if (!in.from_end) group_in_ = std::max(group_in_, in.offset);
    add(group.tracks, place, group.origin, "tracks", is_cut);
    add(group.mask, place, group.origin, "mask", is_cut);
    group_in_ = outer_in;
  }

  void add_own(const TextTrack& track, const Place& /*place*/, bool /*is_cut*/) {
    for (const TimedLine& line : track.lines) reach(line.out.value_or(line.in));
  }

  void add_own(const FxTrack& track, const Place& /*place*/, bool is_cut) {
    reach_ends(track, is_cut);
    reach_each(track.keyframes);
  }

  void add_own(const AudioTrack& track, const Place& place, bool /*is_cut*/) {
    const auto length = assets_.sound(track.src, place / "src");
    reach(track.at, trimmed_length(track, length.value_or(Time())));
    reach_each(track.keyframes);
  }

  void add_own(const CueTrack& track, const Place& /*place*/, bool /*is_cut*/) {
    reach_each(track.cues);
  }

  void add_own(const RectTrack& /*track*/, const Place& /*place*/, bool /*is_cut*/) {}

  const SceneTimes& times_;
  SceneAssets& assets_;
  Time latest_{};
  Time group_in_{};  // of the groups that hold the track in hand
};

SceneTimes::SceneTimes(const Scene& scene, const std::string& file, SceneAssets& assets,
                       Diagnostics& diagnostics) {
  const auto sprites = index_sprites(scene);
  markers_["end"] = {.from_end = true};
  for (const std::size_t i : marker_order(scene)) {
    const auto& [name, marker] = scene.markers[i];
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (!source) {
      markers_[name] = relative(std::get<TimePoint>(marker));
      continue;
    }
    const FoundSprite& found = sprites.at(source->track);
    const SpriteTrack& track = *found.track;
    // Without the clip the scene fails, but its cues must still fire in a sensible order.
    Time after_in = source->source;
    if (const auto clip = assets.sequence(track, {file, found.place})) {
      after_in = time_to_source(track, assets.sequences[*clip], source->source,
                                {file, "markers." + name}, diagnostics);
    }
    markers_[name] = relative({track.in.marker, track.in.offset + after_in});
  }

  duration_ = scene.duration ? *scene.duration : Reach(*this, assets).of(scene, file);
  if (duration_ > max_scene_duration) {
    diagnostics.errors.push_back(
        {ErrorCode::limit, file, "", "the scene is longer than the limit of 24 hours"});
  }
}

SceneTimes::Relative SceneTimes::relative(const TimePoint& point) const {
  if (point.marker.empty()) return {point.offset};
  const Relative base = markers_.find(point.marker)->second;
  return {std::clamp(base.offset + point.offset, -farthest, farthest), base.from_end};
}

Time SceneTimes::operator()(const TimePoint& point) const {
  const Relative time = relative(point);
  return time.from_end ? duration_ + time.offset : time.offset;
}

}  // namespace flipbook::core
