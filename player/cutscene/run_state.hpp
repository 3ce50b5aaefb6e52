// All that changes while a cutscene runs. It is plain data, so a snapshot is a copy of it.
#pragma once

#include <algorithm>

#include "player/cutscene/likeness.hpp"
#include "player/cutscene/speech.hpp"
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
  Time unheard{};                      // of `elapsed`, what its voice has not kept up with
  Time lingered{};                     // unscaled, of auto-advance's delay
  std::vector<std::uint32_t> offered;  // options
  Flags named;                         // those that its line names, as they were when it opened
  bool announced = false;
  bool overdue = false;  // a patch has put it behind; a scene is then skipped, for its tokens
  std::string saved;     // by one of the game's own steps
  StepSketch sketch;     // only in a snapshot

  // These follow from the fields above.
  std::shared_ptr<const Instruction> instruction;
  std::shared_ptr<const Speech> speech;  // once it has the dialogue box
  Way way;
  bool held = false;  // by the stopped clock of its timeline; or it is that timeline

  const ScriptStep& step() const { return *instruction->step; }
  Time heard() const { return std::max(elapsed - unheard, Time()); }  // of its voice
  Time reveal_time() const { return speech ? speech->reveal_time : Time(); }
  // Whether the scheduler could have made this. A snapshot comes from a file that anyone may edit.
  bool is_possible() const;
};

// What became of one step of the script, the last time that it was reached.
struct StepTrace {
  std::uint64_t turn = 0;     // counts the steps started; 0 for never
  std::uint32_t outcome = 0;  // the option taken, from 1; for an if, 1 when it held and else 2
  bool jumped = false;
  std::optional<bool> allowed;  // by its `when`, if it has one
  // A patch has put it ahead again. Next time it has no effect, or comes out as it did.
  bool settled = false;
  bool pending = false;  // only in a snapshot: a timeline that runs has yet to start it

  bool operator==(const StepTrace&) const = default;
};

struct RunState {
  StageState stage;
  CameraState home;       // where the game had it
  std::string following;  // the actor that the camera stays with
  Time clock{};
  std::vector<std::string> lent_marks;  // that a callee put on the stage, and another may replace

  std::uint32_t next = 0;            // in Script::steps
  std::vector<RunningStep> running;  // by id
  StepId last_id = 0;
  StepId awaited = 0;
  bool syncing = false;
  bool closed = false;  // by an end step

  // These are by Script::by_index.
  std::optional<std::uint32_t> reached;  // the step that `next` follows, or the label jumped to
  std::vector<StepTrace> trail;
  std::uint64_t turns = 0;

  bool skipping = false;
  std::uint32_t skipped_steps = 0;
  bool failed = false;  // it skips to its end, and nothing stops that
};

// A run as a snapshot keeps it, with enough of its script to find its place in an edited one.
struct SavedRun {
  RunState state;
  std::vector<std::uint32_t> outline;  // see Script; 0.1.0 saved none, nor a trail or sketches
  bool tokens_fired = false;           // see ScriptRunner::has_tokens_left
};

inline bool uses_box(StepType type) {
  return type == StepType::say || type == StepType::choice || type == StepType::dialog;
}
inline bool plays_scene(StepType type) {
  return type == StepType::play_scene || type == StepType::rewind_scene;
}
inline bool moves_camera(StepType type) {
  return type == StepType::camera || type == StepType::camera_back;
}
// Whether what it does stays done, in the game or on the stage.
bool leaves_mark(StepType type);

}  // namespace flipbook::core
