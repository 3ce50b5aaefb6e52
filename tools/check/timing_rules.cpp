// Cues, sounds, keyframes, markers and whole tracks that lie outside their scene or track.
#include <fmt/core.h>

#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

struct TimingRules {
  Inspection& inspection;
  const SceneView& view;
  Place place;

  bool warn_if_late(const TimePoint& point, const std::string& field, std::string_view so) const {
    const Time time = view.times(point), end = view.timeline.duration;
    if (time <= end) return false;
    inspection.warning((place / field)
                           .fault(fmt::format("{} ms is past the scene's end at {} ms, so {}",
                                              format_ms(time), format_ms(end), so)));
    return true;
  }

  void operator()(const CueTrack& track) const {
    for (std::size_t i = 0; i < track.cues.size(); ++i)
      warn_if_late(track.cues[i].t, fmt::format("cues[{}].t", i), "the cue never fires");
  }

  void operator()(const AudioTrack& track) const {
    if (!track.muted) warn_if_late(track.at, "at", "the sound never plays");
  }

  void operator()(const auto& track) const {
    if (warn_if_late(track.in, "in", "the track never shows")) return;
    const Time in = std::max(view.times(track.in), Time());
    if (const Time out = track.out ? view.times(*track.out) : in; out < in) {
      inspection.warning(
          (place / "out")
              .fault(fmt::format("{} ms is before the track starts at {} ms, so it never shows",
                                 format_ms(out), format_ms(in))));
    }
    for (std::size_t i = 0; i < track.keyframes.size(); ++i) {
      warn_if_late(track.keyframes[i].t, fmt::format("keyframes[{}].t", i),
                   "the keyframe is never reached");
    }
  }
};

void check_source_markers(Inspection& inspection, const SceneView& view) {
  const auto sprites = index_sprites(view.scene);
  for (const auto& [name, marker] : view.scene.markers) {
    const auto* source = std::get_if<SourceMarker>(&marker);
    if (!source) continue;
    const auto& out = sprites.at(source->track).track->out;
    const Time time = view.times({name});
    if (!out || time <= view.times(*out)) continue;
    inspection.warning(
        {ErrorCode::invalid, view.timeline.file, "markers." + name,
         fmt::format("it falls at {} ms, but its track is out at {} ms, so its picture never shows",
                     format_ms(time), format_ms(view.times(*out)))});
  }
}

}  // namespace

void check_timing(Inspection& inspection, const SceneView& view) {
  const Timeline& timeline = view.timeline;
  for (std::size_t i = 0; i < view.scene.tracks.size(); ++i)
    std::visit(TimingRules{inspection, view, view.place(i)}, view.scene.tracks[i]);
  check_source_markers(inspection, view);
  if (timeline.duration == Time::zero() && timeline.end_mode == EndMode::end &&
      !timeline.layers.empty()) {
    inspection.warning(
        {ErrorCode::invalid, timeline.file, "duration",
         R"(the scene lasts no time, so its tracks never show; give it a "duration")"});
  } else if (const double ms = to_ms(timeline.duration);
             ms > 0 && ms < 17 && view.scene.duration && !timeline.layers.empty()) {
    inspection.warning({ErrorCode::invalid, timeline.file, "duration",
                        fmt::format("{0} ms is less than a frame; for {0} seconds, write {1}", ms,
                                    format_ms(timeline.duration * 1000))});
  }
}

}  // namespace flipbook::core
