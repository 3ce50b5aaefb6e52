// cutscenes/<id>.json as it is written. Fields are documented in docs/cutscenes.md and, line by
// line, in cutscene.cpp and steps.cpp.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "formats/base/color.hpp"
#include "formats/base/paths.hpp"
#include "formats/ease.hpp"
#include "formats/expression.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

// A position: a point, or the name of a mark or an actor.
struct Spot {
  std::string name;  // empty for a point
  Vec2 point;
  std::optional<double> z;  // without one, whatever goes there keeps its own

  bool operator==(const Spot&) const = default;
};

enum class Facing { down, up, left, right };
inline constexpr std::array facing_names{"down", "up", "left", "right"};

enum class StepUnit { pixels, tiles };
enum class FadeTo { out, in };

using NumberOrName = std::variant<double, std::string>;

struct ChoiceOption {
  std::optional<std::string> text;
  std::string lid;
  std::string go_to;
  std::string if_flag;
  Expression when;
  bool once = false;
  Origin origin;

  bool operator==(const ChoiceOption&) const = default;
};

struct RouteItem {
  enum class Type { move, turn, wait, speed, animate, see_through };

  Type type = Type::move;
  Facing direction = Facing::down;
  double steps = 1;
  Time duration{};
  NumberOrName speed;
  std::string animation;
  bool on = true;
  double opacity = 0;
  Origin origin;

  bool operator==(const RouteItem&) const = default;
};

enum class StepType {
  wait,
  wait_for_input,
  sync,
  end,
  label,
  go_to,
  branch,  // "if"
  set,
  call,
  say,
  choice,
  dialog,
  token,
  play_scene,
  rewind_scene,
  move,
  route,
  place,
  spawn,
  despawn,
  face,
  animate,
  emote,
  camera,
  camera_back,
  shake,
  fade,
  flash,
  letterbox,
  timeline,
  own,  // one of the game's
};

struct ScriptStep;

struct StepTrack {
  std::string id;
  std::vector<ScriptStep> actions;
  Origin origin;

  bool operator==(const StepTrack&) const;
};

// Each type reads only its own fields; the rest keep these values.
struct ScriptStep {
  StepType type = StepType::wait;
  std::string own_type;  // for StepType::own, whose other fields are in `origin`
  Expression when;       // an `if` branches on it; any other step is passed over
  bool parallel = false;
  Time start{};       // in a timeline
  bool pause = true;  // likewise

  std::optional<Time> duration;
  std::optional<Ease> ease;
  std::optional<NumberOrName> speed;

  std::string name;  // of a label, or the id of a dialog, a scene or a cutscene
  std::string go_to, otherwise;
  std::string flag;
  FlagValue equals = true;
  Expression value;  // that `set` gives the flag
  std::string token;

  std::optional<std::string> text;
  std::string lid, speaker, speaker_lid, mood, portrait, voice;
  bool markup = false;
  std::vector<ChoiceOption> options;
  std::optional<NumberOrName> skip_branch;

  std::string actor, prefab, animation, end_animation, emote, follow;
  std::optional<Facing> direction;
  StepUnit unit = StepUnit::pixels;
  std::optional<Spot> to, by;
  std::vector<Spot> path;
  std::vector<RouteItem> route;

  std::optional<double> zoom;
  double intensity = 12;
  FadeTo fade_to = FadeTo::out;
  std::optional<Color> color;
  bool on = true;
  double height = 0.12;
  double rewind_speed = default_rewind_speed;

  std::vector<StepTrack> tracks;
  Origin origin;

  bool operator==(const ScriptStep&) const;
};

// Plays one of the game's actors in the preview and in tests.
struct StandIn {
  std::optional<Spot> at;  // without one, it is hidden until it spawns
  Facing facing = Facing::down;
  std::string animation = "idle";
  bool visible = true;
  Named<std::string> clips;  // by animation
  std::optional<Vec2> anchor;
  double scale = 1;
  Origin origin;

  bool operator==(const StandIn&) const = default;
};

struct Cutscene {
  std::string id;
  double tile_size = 32;
  Named<double> speeds;  // besides default_speeds
  Named<Spot> marks;     // points
  Named<StandIn> actors;
  std::string backdrop;
  std::vector<std::string> step_types;  // the game's own, for tools that run without it
  bool skippable = true;
  bool skip_hint = true;
  std::vector<ScriptStep> steps;
  Origin origin;

  bool operator==(const Cutscene&) const = default;
};

inline constexpr std::array<std::pair<std::string_view, double>, 2> default_speeds{
    {{"walk", 80}, {"run", 180}}};
inline constexpr double min_zoom = 0.01;
inline constexpr double max_zoom = 100;

inline std::string cutscene_file(std::string_view id) {
  return join_path("cutscenes", id) + ".json";
}

// Checks all that the file alone can show, labels and speeds included, and opens no other file.
// Marks and actors are not checked, since a game may supply them. `own_types` are the step types
// that a game has registered. Nothing is returned when there is an error.
std::optional<Cutscene> read_cutscene(const FileSource& files, const std::string& path,
                                      Diagnostics& diagnostics,
                                      std::span<const std::string> own_types = {});
std::optional<Cutscene> read_cutscene(Json json, const std::string& path, Diagnostics& diagnostics,
                                      std::span<const std::string> own_types = {});

// One more step for `cutscene`, given apart from its file. It cannot jump.
std::optional<ScriptStep> read_step(Json json, const Cutscene& cutscene, const std::string& path,
                                    Diagnostics& diagnostics,
                                    std::span<const std::string> own_types = {});

const std::vector<std::string>& step_type_names();  // in the order of StepType, without `own`
// Whether a game may have a type of this name, though it is among those: 0.1.0 had left it free.
bool may_be_own_type(std::string_view name);

// Visits each step, those in timelines too, with its place in the file
// ("steps[2].tracks[0].actions[1]").
using StepVisitor = std::function<void(const ScriptStep&, const std::string& place)>;
void for_each_step(const Cutscene& cutscene, const StepVisitor& visit);

// Whether the step after it in the file may follow it, whatever the flags and answers.
bool goes_straight_on(const ScriptStep& step);

// In pixels a second. Nothing for a name that is not a speed.
std::optional<double> speed_of(const Cutscene& cutscene, const NumberOrName& speed);

}  // namespace flipbook::core
