// Cues, sounds, keyframes, lines, markers and whole tracks that lie outside what holds them, and
// seconds that were written for milliseconds.
#include <algorithm>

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

  // `in` is when what they change first shows.
  void check_keyframes(const auto& keyframes, Time in = {}) const {
    Time first = Time::max(), last = Time::min();
    for (std::size_t i = 0; i < keyframes.size(); ++i) {
      warn_if_late(keyframes[i].t, fmt::format("keyframes[{}].t", i),
                   "the keyframe is never reached");
      first = std::min(first, view.times(keyframes[i].t));
      last = std::max(last, view.times(keyframes[i].t));
    }
    // Two that are close together make a jump, so only the last of all tells of seconds.
    if (keyframes.size() < 2 ||
        warn_if_seconds(inspection, last, place / "keyframes", "they all lie within "))
      return;
    if (first >= in || last > in) return;
    warn("keyframes", fmt::format("they are over at {} ms and the track is not in until {} ms, so "
                                  "they never play; their times are the scene's",
                                  format_ms(last), format_ms(in)));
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

  void check_length(const Appearance& track, Window own) const {
    // A side that it leaves unsaid is its group's.
    const Window both = own.within(group);
    const Time length =
        (track.out ? own : both).out_inclusive - (track.in == TimePoint() ? both : own).in;
    if (track.out && warn_if_seconds(inspection, length, place / "out", "the track lasts ")) return;

    // A track that ends a flick before the next starts is as long as it was meant to be.
    const Time room = length + Time(1);
    const auto check = [&](const std::optional<Transition>& passage, const char* field) {
      const Time takes = passage ? passage->duration : Time();
      warn_if_seconds(inspection, takes, place / field / "duration");
      if (takes > room) {
        warn(field,
             fmt::format("it takes {} ms and the track lasts {}, so the track never shows whole",
                         format_ms(takes), format_ms(length)));
      }
      return takes;
    };
    const Time coming = check(track.transition_in, "transitionIn");
    const Time going = check(track.transition_out, "transitionOut");
    if (std::max(coming, going) > room || coming + going <= room) return;
    warn("transitionOut",
         fmt::format("it overlaps transitionIn: together they take {} ms and the track lasts {}, "
                     "so the track never shows whole",
                     format_ms(coming + going), format_ms(length)));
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
    const Time in = window ? window->within(group).in : Time();
    check_keyframes(track.keyframes, in);
    if (!window) return;
    check_length(track, *window);
    if constexpr (std::is_base_of_v<VisualTrack, Kind>) {
      for (std::size_t i = 0; i < track.fx.size(); ++i) {
        TimingRules{inspection, view, place / entry_place(track.origin, "fx", i)}.check_keyframes(
            track.fx[i].keyframes, in);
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

void check_loop(Inspection& inspection, const Timeline& timeline) {
  const std::string_view lead = "the loop lasts ";
  if (timeline.loop) {
    warn_if_seconds(inspection, timeline.loop->period(), {timeline.file, "loopTo"}, lead);
  } else if (timeline.loop_from) {
    warn_if_seconds(inspection, timeline.duration - *timeline.loop_from,
                    {timeline.file, "loopFrom"}, lead);
  }
}

}  // namespace

bool warn_if_seconds(Inspection& inspection, Time length, const Place& place,
                     std::string_view lead) {
  if (length <= Time::zero() || length >= std::chrono::milliseconds(17)) return false;
  inspection.warning(place.fault(
      fmt::format("{0}{1} ms{2} is less than a frame; for {1} seconds, write {3}", lead,
                  format_ms(length), lead.empty() ? "" : ", which", format_ms(length * 1000))));
  return true;
}

void check_timing(Inspection& inspection, const SceneView& view) {
  const Timeline& timeline = view.timeline;
  for (const PlacedTrack& placed : view.tracks) {
    const Window group = placed.group ? placed.group->open : all_time;
    std::visit(TimingRules{inspection, view, placed.place, group}, placed.track);
  }
  if (const auto& camera = view.scene.camera)
    TimingRules{inspection, view, {timeline.file, "camera"}}.check_keyframes(camera->keyframes);
  check_source_markers(inspection, view);
  check_loop(inspection, timeline);
  if (timeline.duration == Time::zero() && timeline.end_mode == EndMode::end &&
      !timeline.layers.empty()) {
    // Where it is nested, it holds its picture.
    if (!nestings_of(inspection, timeline.file).empty()) return;
    inspection.warning(
        {ErrorCode::invalid, timeline.file, "duration",
         R"(the scene lasts no time, so its tracks never show; give it a "duration")"});
  } else if (view.scene.duration && !timeline.layers.empty()) {
    warn_if_seconds(inspection, timeline.duration, {timeline.file, "duration"});
  }
}

}  // namespace flipbook::core
