// scenes/<id>.json as it is written, with markers and defaults not yet resolved. Fields are
// documented in docs/formats.md and, line by line, in scene.cpp and scene_tracks.cpp.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/json.hpp"
#include "formats/base/limits.hpp"
#include "formats/base/time.hpp"
#include "formats/ease.hpp"
#include "formats/project.hpp"
#include "formats/text_style.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

// 1500, "boom" or "end-200".
struct TimePoint {
  std::string marker;  // empty for a plain time
  Time offset{};

  bool operator==(const TimePoint&) const = default;
};

// The moment when a sprite track first shows a time of its clip's source video.
struct SourceMarker {
  std::string track;
  Time source{};
  Origin origin;

  bool operator==(const SourceMarker&) const = default;
};

using Marker = std::variant<TimePoint, SourceMarker>;

enum class Loop { none, repeat, pingpong };
enum class Fit { none, contain, cover };
enum class Filter { linear, nearest };
enum class Blend { normal, add, multiply, screen };
enum class EndMode { end, hold };

// Of the nine anchors that have names, which go row by row.
inline Vec2 anchor_point(std::size_t index) {
  const std::size_t row = index / 3;
  return {static_cast<double>(index % 3) / 2, static_cast<double>(row) / 2};
}

struct Keyframe {
  TimePoint t;
  std::optional<double> x, y, scale, rot, alpha;
  std::optional<Vec2> anchor;
  Ease ease;
  Origin origin;

  bool operator==(const Keyframe&) const = default;
};

// What sprite and text tracks share.
struct VisualTrack {
  std::string id;
  TimePoint in;
  std::optional<TimePoint> out;  // inclusive
  double z = 0;
  std::optional<double> x, y;
  double scale = 1;
  double rot = 0;
  double alpha = 1;
  std::optional<Vec2> anchor;
  std::vector<Keyframe> keyframes;
  Origin origin;

  bool operator==(const VisualTrack&) const = default;
};

// A number that a sprite or a text may state, and that its keyframes may change.
struct KeyedNumber {
  const char* name;
  std::variant<double VisualTrack::*, std::optional<double> VisualTrack::*> in_track;
  std::optional<double> Keyframe::* in_keyframe;
  double min, max;
  const char *track_doc, *keyframe_doc;
};

inline constexpr KeyedNumber keyed_numbers[] = {
    {"x", &VisualTrack::x, &Keyframe::x, -max_coordinate, max_coordinate,
     "Stage pixels from the left; else the centre.", "Stage pixels from the left."},
    {"y", &VisualTrack::y, &Keyframe::y, -max_coordinate, max_coordinate,
     "Stage pixels from the top; else the centre.", "Stage pixels from the top."},
    {"scale", &VisualTrack::scale, &Keyframe::scale, -10'000, 10'000, "1 is its own size.",
     "1 is the track's own size."},
    {"rot", &VisualTrack::rot, &Keyframe::rot, -max_coordinate, max_coordinate,
     "Degrees clockwise.", "Degrees clockwise."},
    {"alpha", &VisualTrack::alpha, &Keyframe::alpha, 0, 1, "0 is invisible.", "0 is invisible."}};

using ParamValue = std::variant<double, Color, Vec2>;

struct SpriteFx {
  std::string preset;
  Named<ParamValue> params;
  Origin origin;

  bool operator==(const SpriteFx&) const = default;
};

struct SpriteTrack : VisualTrack {
  std::string clip;  // exactly one of clip and image is set
  std::string image;
  Loop loop = Loop::none;
  double speed = 1;
  Time offset{};
  Fit fit = Fit::none;
  std::optional<Vec2> size;
  bool flip_x = false;
  bool flip_y = false;
  std::optional<Filter> filter;
  Blend blend = Blend::normal;
  std::optional<SpriteFx> fx;

  bool operator==(const SpriteTrack&) const = default;
};

struct TextTrack : VisualTrack {
  std::optional<std::string> text;
  std::string lid;
  std::string captions;  // the id of a sprite track
  TextStyle style;

  bool operator==(const TextTrack&) const = default;
};

struct FxKeyframe {
  TimePoint t;
  std::optional<double> opacity;
  Named<double> params;        // written under "params"
  Named<double> loose_params;  // written beside "t"
  Ease ease;
  Origin origin;

  bool operator==(const FxKeyframe&) const = default;
};

struct FxTrack {
  std::string id;
  std::string preset;
  Named<ParamValue> params;
  TimePoint in;
  std::optional<TimePoint> out;  // inclusive
  double opacity = 1;
  std::optional<double> z;
  std::vector<FxKeyframe> keyframes;
  Origin origin;

  bool operator==(const FxTrack&) const = default;
};

struct AudioTrack {
  std::string id;
  std::string src;
  TimePoint at;
  Time trim_start{};
  std::optional<Time> trim_end;
  double vol = 1;
  Time fade_in{};
  Time fade_out{};
  bool muted = false;
  bool loop = false;
  std::optional<Bus> bus;
  Origin origin;

  bool operator==(const AudioTrack&) const = default;
};

struct Cue {
  TimePoint t;
  std::string token;
  Origin origin;

  bool operator==(const Cue&) const = default;
};

struct CueTrack {
  std::string id;
  std::vector<Cue> cues;
  Origin origin;

  bool operator==(const CueTrack&) const = default;
};

using Track = std::variant<SpriteTrack, TextTrack, FxTrack, AudioTrack, CueTrack>;

struct Scene {
  std::string id;
  std::optional<Time> duration;
  std::optional<int> width, height;
  Color bg = black;
  EndMode end_mode = EndMode::end;
  std::optional<TimePoint> loop_from;
  bool keep_music = false;
  bool skippable = true;
  bool skip_hint = true;
  bool duck = true;
  std::vector<std::string> on_end;
  Named<Marker> markers;
  std::vector<Track> tracks;
  Origin origin;

  bool operator==(const Scene&) const = default;
};

// Checks all that the file alone can show, marker names and cycles included, and opens no other
// file. Nothing is returned when there is an error.
std::optional<Scene> read_scene(const FileSource& files, const std::string& path,
                                Diagnostics& diagnostics);
std::optional<Scene> read_scene(Json json, const std::string& path, Diagnostics& diagnostics);

const std::string& track_id(const Track& track);

// Visits each time that it holds: its own, and then those in its lists.
void for_each_time(Scene& scene, const std::function<void(TimePoint&)>& visit);
void for_each_time(Track& track, const std::function<void(TimePoint&)>& visit);

// Indices into scene.markers, each after the marker that it is measured from. Those that lead into
// a cycle are left out.
std::vector<std::size_t> marker_order(const Scene& scene);

}  // namespace flipbook::core
