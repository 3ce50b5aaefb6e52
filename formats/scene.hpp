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
#include "formats/expression.hpp"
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

// The share of a picture that is hidden at each side.
struct Crop {
  double left = 0, top = 0, right = 0, bottom = 0;

  bool operator==(const Crop&) const = default;
};

struct Keyframe {
  TimePoint t;
  std::optional<double> x, y, scale, scale_x, scale_y, rot, alpha;
  std::optional<Vec2> anchor;
  std::optional<Color> tint;
  std::optional<Crop> crop;
  std::optional<double> reveal;  // of a text
  std::optional<Vec2> size;      // this and the next two, of a rectangle
  std::optional<Color> color;
  std::optional<double> radius;
  Ease ease;
  Origin origin;

  bool operator==(const Keyframe&) const = default;
};

using ParamValue = std::variant<double, Color, Vec2>;

struct FxKeyframe {
  TimePoint t;
  std::optional<double> opacity;
  Named<ParamValue> params;        // written under "params"
  Named<ParamValue> loose_params;  // written beside "t"
  Ease ease;
  Origin origin;

  bool operator==(const FxKeyframe&) const = default;
};

// An entry of a track's `fx`, and the heart of an FX track.
struct Fx {
  std::string preset;
  Named<ParamValue> params;
  double opacity = 1;
  std::vector<FxKeyframe> keyframes;
  Origin origin;

  bool operator==(const Fx&) const = default;
};

struct Transition {
  enum class Type : std::uint8_t { fade, wipe, slide, iris, dissolve, zoom };
  enum class Direction : std::uint8_t { right, left, up, down };  // in which it moves

  Type type = Type::fade;
  Direction direction = Direction::right;
  Time duration = std::chrono::milliseconds(400);
  Ease ease;
  Origin origin;

  bool operator==(const Transition&) const = default;
};

// When a track shows, and how it comes and goes.
struct Appearance {
  TimePoint in;
  std::optional<TimePoint> out;  // inclusive
  std::optional<Transition> transition_in, transition_out;

  bool operator==(const Appearance&) const = default;
};

// What all tracks that have a picture share.
struct VisualTrack : Appearance {
  std::string id;
  double z = 0;
  std::optional<double> x, y;
  double scale = 1;
  double scale_x = 1;
  double scale_y = 1;
  double rot = 0;
  double alpha = 1;
  std::optional<Vec2> anchor;
  std::optional<double> parallax;
  Color tint = white;
  Crop crop;
  Blend blend = Blend::normal;
  std::vector<Fx> fx;
  std::vector<Keyframe> keyframes;
  Expression when;
  Origin origin;

  bool operator==(const VisualTrack&) const = default;
};

// A number that any track with a picture may state, and that its keyframes may change.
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
    {"scaleX", &VisualTrack::scale_x, &Keyframe::scale_x, -10'000, 10'000,
     "Multiplies scale, across.", "Multiplies scale, across."},
    {"scaleY", &VisualTrack::scale_y, &Keyframe::scale_y, -10'000, 10'000,
     "Multiplies scale, down.", "Multiplies scale, down."},
    {"rot", &VisualTrack::rot, &Keyframe::rot, -max_coordinate, max_coordinate,
     "Degrees clockwise.", "Degrees clockwise."},
    {"alpha", &VisualTrack::alpha, &Keyframe::alpha, 0, 1, "0 is invisible.", "0 is invisible."}};

// A track that plays something with a size and a clock of its own.
struct MediaTrack : VisualTrack {
  Loop loop = Loop::none;
  double speed = 1;
  Time offset{};
  Fit fit = Fit::none;
  std::optional<Vec2> size;

  bool operator==(const MediaTrack&) const = default;
};

struct SpriteTrack : MediaTrack {
  std::string clip;  // exactly one of clip and image is set
  std::string image;
  bool sound = false;
  bool flip_x = false;
  bool flip_y = false;
  std::optional<Filter> filter;

  bool operator==(const SpriteTrack&) const = default;
};

struct Translatable {
  std::optional<std::string> text;
  std::string lid;
  Origin origin;

  bool operator==(const Translatable&) const = default;
};

using SceneValue = std::variant<std::string, double, bool, Translatable>;

struct SceneTrack : MediaTrack {
  std::string scene;
  Named<SceneValue> values;

  bool operator==(const SceneTrack&) const = default;
};

struct TimedLine : Translatable {
  TimePoint in;
  std::optional<TimePoint> out;

  bool operator==(const TimedLine&) const = default;
};

struct TextTrack : VisualTrack {
  std::optional<std::string> text;
  std::string lid;
  std::string captions;  // the id of a sprite track
  std::vector<TimedLine> lines;
  bool markup = false;
  double reveal = 1;
  TextStyle style;

  bool operator==(const TextTrack&) const = default;
};

struct Gradient {
  enum class Type { linear, radial };

  Type type = Type::linear;
  double angle = 180;  // degrees clockwise from upwards, as in CSS
  std::vector<Color> colors;
  std::vector<double> stops;  // where each colour is, from 0 to 1; none for even steps
  Origin origin;

  bool operator==(const Gradient&) const = default;
};

struct RectTrack : VisualTrack {
  std::optional<Vec2> size;
  Color color = white;
  std::optional<Gradient> gradient;
  double radius = 0;

  bool operator==(const RectTrack&) const = default;
};

struct FxTrack : Fx, Appearance {
  std::string id;
  std::optional<double> z;
  Expression when;

  bool operator==(const FxTrack&) const = default;
};

struct VolumeKeyframe {
  TimePoint t;
  double vol = 1;
  Ease ease;
  Origin origin;

  bool operator==(const VolumeKeyframe&) const = default;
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
  double duck_under_voice = 1;
  std::vector<VolumeKeyframe> keyframes;
  Expression when;
  Origin origin;

  bool operator==(const AudioTrack&) const = default;
};

struct Cue {
  TimePoint t;
  std::string token;
  Expression when;
  Origin origin;

  bool operator==(const Cue&) const = default;
};

struct CueTrack {
  std::string id;
  std::vector<Cue> cues;
  Expression when;
  Origin origin;

  bool operator==(const CueTrack&) const = default;
};

struct GroupTrack;

using Track = std::variant<SpriteTrack, TextTrack, FxTrack, AudioTrack, CueTrack, RectTrack,
                           GroupTrack, SceneTrack>;

struct GroupTrack : VisualTrack {
  std::vector<Track> tracks;
  std::vector<Track> mask;

  bool operator==(const GroupTrack&) const;
};

struct CameraKeyframe {
  TimePoint t;
  std::optional<double> x, y, zoom, rot;
  Ease ease;
  Origin origin;

  bool operator==(const CameraKeyframe&) const = default;
};

struct Camera {
  std::optional<double> x, y;
  double zoom = 1;
  double rot = 0;
  std::vector<CameraKeyframe> keyframes;
  Origin origin;

  bool operator==(const Camera&) const = default;
};

struct Scene {
  std::string id;
  std::optional<Time> duration;
  std::optional<int> width, height;
  std::optional<Color> bg;  // else black, or none where it is nested
  EndMode end_mode = EndMode::end;
  std::optional<TimePoint> loop_from, loop_to;
  bool keep_music = false;
  bool skippable = true;
  bool skip_hint = true;
  bool duck = true;
  std::vector<std::string> on_end;
  Named<Marker> markers;
  std::optional<Camera> camera;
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
const Expression& track_condition(const Track& track);
const VisualTrack* as_visual(const Track& track);  // null for FX, audio and cues

struct FoundTrack {
  const Track* track = nullptr;
  std::string place;  // "tracks[2].mask"
  int depth = 0;      // how many groups hold it
};

// In the file's order, each group before what it holds.
std::vector<FoundTrack> all_tracks(const Scene& scene);

// "fx[1]", or plain "fx" where `owner` has one entry in place of that list.
std::string entry_place(const Origin& owner, std::string_view list, std::size_t index);

// Visits each time that it holds: its own, and then those in its lists.
void for_each_time(Scene& scene, const std::function<void(TimePoint&)>& visit);
void for_each_time(Track& track, const std::function<void(TimePoint&)>& visit);

// Indices into scene.markers, each after the marker that it is measured from. Those that lead into
// a cycle are left out.
std::vector<std::size_t> marker_order(const Scene& scene);

}  // namespace flipbook::core
