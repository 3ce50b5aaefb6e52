// One cutscene being played: its runner, and what it takes to play it again up to any moment.
#pragma once

#include "player/cutscene/runner.hpp"
#include "player/director/scene_load.hpp"

namespace flipbook::core {

// An input that a cutscene took.
struct Gesture {
  enum class Kind { advance, reveal, select, choose, finish_dialog, skip, fast_forward };

  Kind kind = Kind::advance;
  int number = 0;     // how far to select, which option, or the factor
  std::string label;  // for finish_dialog
  Time at{};
};

struct Performance {
  PlaybackId id = 0;
  std::shared_ptr<SceneLoad> load;  // null once it has left the screen
  ScriptRunner runner;

  Flags flags_before;
  GameWorld world_before;
  std::vector<Gesture> gestures;
  std::optional<Time> replay_to;  // set while it is on its way there
  std::size_t replayed = 0;       // gestures
  // Those that the last replay stopped short of. A scrub finds them again until play goes on.
  std::vector<Gesture> undone;

  std::shared_ptr<SceneLoad> reloading;
  const Instruction* foreseen = nullptr;  // the scene that was last loaded ahead
};

inline Request scene_request(const ScriptStep& step) {
  return {{Target::Kind::scene, scene_file(step.name)},
          step.type == StepType::rewind_scene ? std::optional(step.rewind_speed) : std::nullopt};
}

}  // namespace flipbook::core
