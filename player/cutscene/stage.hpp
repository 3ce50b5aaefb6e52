// The plain value that a cutscene directs, and that a game copies back each frame.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include "formats/script/cutscene.hpp"

namespace flipbook::core {

inline const FlagValue* find_flag(const Flags& flags, std::string_view name) {
  const auto found = flags.find(name);
  return found == flags.end() ? nullptr : &found->second;
}

inline bool is_set(const Flags& flags, std::string_view name) {
  const FlagValue* value = find_flag(flags, name);
  return value && is_set(*value);
}

inline void keep_least(std::optional<Time>& least, std::optional<Time> other) {
  if (other && (!least || *other < *least)) least = other;
}

// Pixels of the game's world, with y down. z is only carried along.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
};

inline Vec3 blend_points(Vec3 from, Vec3 to, double share) {  // exact at 0 and 1
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.z, to.z, share)};
}

struct ActorState {
  Vec3 at;
  Facing facing = Facing::down;
  std::string animation = "idle";
  Time animation_start{};  // on the cutscene's clock
  std::string emote;       // empty for none
  Time emote_start{};
  double opacity = 1;
  bool visible = true;
  std::string prefab;  // that it was spawned as

  bool operator==(const ActorState&) const = default;
};

struct CameraState {
  Vec3 at;  // what is in the middle of the picture
  double zoom = 1;

  bool operator==(const CameraState&) const = default;
};

// A colour over the whole picture.
struct Veil {
  Color color = black;
  double amount = 0;  // 0 to 1, times the colour's own alpha

  bool operator==(const Veil&) const = default;
};

using Actors = std::map<std::string, ActorState, std::less<>>;
using Marks = std::map<std::string, Vec3, std::less<>>;

struct StageState {
  Actors actors;
  Marks marks;
  CameraState camera;
  Vec2 shake;  // stage pixels, added to the camera
  Veil fade, flash;
  double letterbox = 0;  // the height of each bar, in stage pixels

  bool operator==(const StageState&) const = default;
};

// How a cutscene left things. It travels with `unlock`, because the next cutscene may have taken
// the stage by the time that the game hears of it.
struct FinalStage {
  std::string id;
  StageState stage;
};

// What a game has supplied. It comes before a cutscene's stand-ins of the same names.
struct GameWorld {
  Actors actors;
  Marks marks;
  std::optional<CameraState> camera;
};

}  // namespace flipbook::core
