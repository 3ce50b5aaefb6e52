// Cues, sounds, keyframes, lines, markers and whole tracks that lie outside what holds them.
#include <fmt/core.h>

#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

struct TimingRules {
  Inspection& inspection;
  const SceneView& view;
  Place place;
  Window group = all_time;  // when the groups that hold it are in

  void warn(const std::string& field, std::string message) const {
    inspection.warning((place / field).fault(std::move(message)));
  }

  bool warn_if_late(const TimePoint& point, const std::string& field, std::string_view so) const {
    const Time time = view.times(point), end = view.timeline.duration;
    if (time <= end) return false;
    warn(field, fmt::format("{} ms is past the scene's end at {} ms, so {}", format_ms(time),
                            format_ms(end), so));
    return true;
  }

  void check_keyframes(const auto& keyframes) const {
    for (std::size_t i = 0; i < keyframes.size(); ++i)
      warn_if_late(keyframes[i].t, fmt::format("keyframes[{}].t", i),
                   "the keyframe is never reached");
  }

  // Of a track within its group, or of a line within its track. Nothing when it never shows.
  std::optional<Window> check_window(const TimePoint& from, const std::optional<TimePoint>& to,
                                     std::string_view noun, std::string_view holder) const {
    if (warn_if_late(from, "in", fmt::format("the {} never shows", noun))) return std::nullopt;
    const Time in = std::max(view.times(from), Time());
    const Time out = to ? view.times(*to) : view.timeline.duration;
    if (out < in) {
      warn("out", fmt::format("{} ms is before the {} starts at {} ms, so it never shows",
                              format_ms(out), noun, format_ms(in)));
    } else if (group.out_inclusive < std::max(group.in, Time())) {
      return std::nullopt;  // which was said of its holder
    } else if (in > group.out_inclusive) {
      warn("in", fmt::format("{} ms is after its {} is out at {} ms, so the {} never shows",
                             format_ms(in), holder, format_ms(group.out_inclusive), noun));
    } else if (out < group.in) {
      warn("out", fmt::format("{} ms is before its {} is in at {} ms, so the {} never shows; its "
                              "times are the scene's",
                              format_ms(out), holder, format_ms(group.in), noun));
    } else {
      return Window{view.times(from), out};
    }
    return std::nullopt;
  }

  void check_transition(const std::optional<Transition>& passage, const char* field,
                        Window window) const {
    const Time length = window.out_inclusive - window.in;
    // A track that ends a flick before the next starts is as long as it was meant to be.
    if (!passage || passage->duration <= length + Time(1)) return;
    warn(field, fmt::format("it takes {} ms and the track lasts {}, so the track never shows whole",
                            format_ms(passage->duration), format_ms(length)));
  }

  void check_lines(const TextTrack& track, Window window) const {
    for (std::size_t i = 0; i < track.lines.size(); ++i) {
      TimingRules{inspection, view, place / fmt::format("lines[{}]", i), window.within(group)}
          .check_window(track.lines[i].in, track.lines[i].out, "line", "track");
    }
  }

  void operator()(const CueTrack& track) const {
    for (std::size_t i = 0; i < track.cues.size(); ++i)
      warn_if_late(track.cues[i].t, fmt::format("cues[{}].t", i), "the cue never fires");
  }

  void operator()(const AudioTrack& track) const {
    if (track.muted || warn_if_late(track.at, "at", "the sound never plays")) return;
    const bool plays_on = view.timeline.keep_music || view.timeline.end_mode == EndMode::hold;
    if (!plays_on) check_keyframes(track.keyframes);
  }

  template <class Kind>
  void operator()(const Kind& track) const {
    const std::optional<Window> window = check_window(track.in, track.out, "track", "group");
    if (view.times(track.in) > view.timeline.duration) return;
    check_keyframes(track.keyframes);
    if (!window) return;
    check_transition(track.transition_in, "transitionIn", *window);
    check_transition(track.transition_out, "transitionOut", *window);
    if constexpr (std::is_base_of_v<VisualTrack, Kind>) {
      for (std::size_t i = 0; i < track.fx.size(); ++i) {
        TimingRules{inspection, view, place / entry_place(track.origin, "fx", i)}.check_keyframes(
            track.fx[i].keyframes);
      }
    }
    if constexpr (std::is_same_v<Kind, TextTrack>) check_lines(track, *window);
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
  for (const PlacedTrack& placed : view.tracks) {
    const Window group = placed.group ? placed.group->open : all_time;
    std::visit(TimingRules{inspection, view, placed.place, group}, placed.track);
  }
  if (const auto& camera = view.scene.camera)
    TimingRules{inspection, view, {timeline.file, "camera"}}.check_keyframes(camera->keyframes);
  check_source_markers(inspection, view);
  if (timeline.duration == Time::zero() && timeline.end_mode == EndMode::end &&
      !timeline.layers.empty()) {
    // Where it is nested, it holds its picture.
    if (!nestings_of(inspection, timeline.file).empty()) return;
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
