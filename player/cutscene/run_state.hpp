// All that changes while a cutscene runs. It is plain data, so a snapshot is a copy of it.
#pragma once

#include "player/cutscene/script.hpp"
#include "player/cutscene/way.hpp"

namespace flipbook::core {

using StepId = std::uint64_t;  // names one running of a step; from 1

// A step that has started and not yet finished.
struct RunningStep {
  enum class Phase {
    timed,   // it ends at `length`; a timeline, when its actions have
    queued,  // for the dialogue box, or for the screen
    open,    // it waits for the player, the game or a scene
    done,
  };

  StepId id = 0;
  std::uint32_t index = 0;  // in Script::by_index
  StepId parent = 0;        // the timeline that started it
  Phase phase = Phase::timed;
  Time elapsed{};
  Time length{};
  std::uint32_t cursor = 0;  // the next action or route item, or the selected option

  std::vector<Vec3> points;  // of its way
  double from = 0, to = 0;   // a zoom, a veil's amount or the bars' height
  bool pans = false;         // the parts of the camera that it still has
  bool zooms = false;
  double speed = 0;  // of a route

  Time read{};                         // unscaled, since its dialogue opened
  std::vector<std::uint32_t> offered;  // options
  bool announced = false;
  std::string saved;  // by one of the game's own steps

  // These follow from the fields above.
  std::shared_ptr<const Instruction> instruction;
  Way way;
  bool held = false;  // by the stopped clock of its timeline; or it is that timeline

  const ScriptStep& step() const { return *instruction->step; }
};

struct RunState {
  StageState stage;
  CameraState home;       // where the game had it
  std::string following;  // the actor that the camera stays with
  Time clock{};

  std::uint32_t next = 0;            // in Script::steps
  std::vector<RunningStep> running;  // by id
  StepId last_id = 0;
  StepId awaited = 0;
  bool syncing = false;

  bool skipping = false;
  std::uint32_t skipped_steps = 0;
  bool failed = false;  // it skips to its end, and nothing stops that
};

}  // namespace flipbook::core
