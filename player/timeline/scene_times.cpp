#include "player/timeline/scene_times.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "formats/base/limits.hpp"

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

Time one_pass(const SpriteTrack& track, const Sequence& clip) {
  return at_speed((track.speed < 0 ? Time() : clip.length()) - track.offset, track.speed);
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
  if (wanted == clip.length() && track.speed > 0) return one_pass(track, clip);
  if (const auto distance = distance_to(track, clip, wanted))
    return at_speed(*distance, track.speed);
  diagnostics.warnings.push_back(
      place.fault(fmt::format("the track's offset and speed never show {} ms of the source, so the "
                              "marker is moved to its start",
                              format_ms(source))));
  return {};
}

}  // namespace

Place track_place(const std::string& file, std::size_t index) {
  return {file, fmt::format("tracks[{}]", index)};
}

std::map<std::string_view, std::size_t> index_sprites(const Scene& scene) {
  std::map<std::string_view, std::size_t> index;
  for (std::size_t i = 0; i < scene.tracks.size(); ++i) {
    const auto* sprite = std::get_if<SpriteTrack>(&scene.tracks[i]);
    if (sprite && !sprite->clip.empty()) index.emplace(sprite->id, i);
  }
  return index;
}

Time trimmed_length(const AudioTrack& track, Time file_length) {
  const Time end = std::min(track.trim_end.value_or(file_length), file_length);
  return std::max(end - track.trim_start, Time());
}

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
    const std::size_t index = sprites.at(source->track);
    const auto& track = std::get<SpriteTrack>(scene.tracks[index]);
    // Without the clip the scene fails, but its cues must still fire in a sensible order.
    Time after_in = source->source;
    if (const auto clip = assets.sequence(track, track_place(file, index))) {
      after_in = time_to_source(track, assets.sequences[*clip], source->source,
                                {file, "markers." + name}, diagnostics);
    }
    markers_[name] = relative({track.in.marker, track.in.offset + after_in});
  }

  duration_ = scene.duration ? *scene.duration : latest_time(scene, file, assets);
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

Time SceneTimes::latest_time(const Scene& scene, const std::string& file,
                             SceneAssets& assets) const {
  Time latest{};
  const auto reach = [&](const TimePoint& point, Time more = {}) {
    const Relative time = relative(point);
    if (!time.from_end) latest = std::max(latest, time.offset + more);
  };
  for (std::size_t i = 0; i < scene.tracks.size(); ++i) {
    const Place place = track_place(file, i);
    std::visit(
        [&]<class Kind>(const Kind& track) {
          if constexpr (std::is_same_v<Kind, CueTrack>) {
            for (const Cue& cue : track.cues) reach(cue.t);
          } else if constexpr (std::is_same_v<Kind, AudioTrack>) {
            const auto length = assets.sound(track.src, place / "src");
            reach(track.at, trimmed_length(track, length.value_or(Time())));
          } else {
            if (track.out) reach(*track.out);
            for (const auto& keyframe : track.keyframes) reach(keyframe.t);
          }
        },
        scene.tracks[i]);

    // A clip that its track's `out` cuts short has no later end to wait for.
    const auto* sprite = std::get_if<SpriteTrack>(&scene.tracks[i]);
    if (!sprite || sprite->clip.empty() || (sprite->out && !relative(*sprite->out).from_end))
      continue;
    if (const auto clip = assets.sequence(*sprite, place)) {
      reach(sprite->in, one_pass(*sprite, assets.sequences[*clip]));
    }
  }
  return latest;
}

}  // namespace flipbook::core
