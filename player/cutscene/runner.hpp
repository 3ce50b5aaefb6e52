// Runs a script: one scheduler for watching, hurrying and skipping.
//
// Its owner alternates settle(), which does all that is due, with pass(), which never goes beyond
// the next thing that is. The stage is a function of each step's elapsed time, so nothing depends
// on how time is cut. A skip is the same loop with time that is made up.
#pragma once

#include <algorithm>
#include <ranges>
#include <set>

#include "formats/base/names.hpp"
#include "player/cutscene/rejoin.hpp"
#include "player/timeline/event.hpp"

namespace flipbook::core {

inline constexpr std::uint32_t max_skipped_steps = 10'000;
inline constexpr std::size_t max_running_steps = 4096;
inline constexpr std::size_t max_jumps_at_once = 10'000;
inline constexpr std::size_t max_steps_at_once = 100'000;  // in a loop
// A loop that counts never comes round to where it was. `watches_laps` gives it so many laps with
// no input, and fewer once they have taken so long.
inline constexpr std::size_t max_watched_laps = 10'000, max_long_laps = 100;
inline constexpr Time long_laps = std::chrono::minutes(10);
constexpr bool is_too_long_to_watch(std::size_t laps, Time taken) {
  return laps > (taken < long_laps ? max_watched_laps : max_long_laps);
}
inline constexpr Time shortest_lap{flicks_per_second / 10'000};  // a quicker loop takes no time
inline constexpr Time fast_forward_linger = std::chrono::seconds(1);  // before it is sped up

struct OwnStep {
  const RunningStep& running;
  bool skipping = false;
  bool stopped = false;  // the cutscene was stopped, or has failed, under it
};

// A type of step that a game has registered.
class OwnStepType {
 public:
  virtual ~OwnStepType() = default;

  // Each gives true when the step is over, which ends one with a duration early.
  virtual bool start(const OwnStep& step) = 0;
  virtual bool update(const OwnStep& step) = 0;
  virtual void finish(const OwnStep& step) = 0;  // sets the final state; once a start
  virtual std::string save(const OwnStep& step) = 0;
  virtual void restore(const OwnStep& step) = 0;  // from `running.saved`, in place of start
};

// What a runner needs from whoever plays it.
class ScriptHost {
 public:
  virtual const Flags& script_flags() const = 0;
  virtual std::uint64_t flags_digest() const = 0;  // the same whenever they are, within one run
  virtual const Facts& facts() const = 0;
  virtual bool allows(const Expression& when, const std::string& file,
                      const std::string& place) = 0;
  virtual void note_test(const Instruction& /*step*/) {}  // that is about to read the flags
  virtual OnceMemory& once_memory() = 0;
  virtual void note_played(const std::string& callee) = 0;
  virtual Event& report_step(EventKind kind) = 0;
  virtual void fire_step(const std::shared_ptr<const Command>& command, bool skipped) = 0;
  virtual void speak(const std::string& voice) = 0;  // stops the one before; empty for silence
  virtual void note_line(const RunningStep& line, const ChoiceOption* chosen) = 0;  // see Backlog
  virtual OwnStepType* own_type(const std::string& name) const = 0;
  virtual Time scene_time_left() const = 0;  // 0 when none plays, or it holds

 protected:
  ~ScriptHost() = default;
};

class ScriptRunner {
 public:
  // With `open_ended`, it asks for more steps when the script's own have run out.
  ScriptRunner(std::shared_ptr<const Script> script, bool open_ended, ScriptHost& host)
      : script_(std::move(script)), host_(&host), open_ended_(open_ended) {
    state_.trail.resize(script_->by_index.size());
  }

  void set_stage(const GameWorld& world);  // first, unless it adopts a state

  // ---- Time
  void settle();
  std::optional<Time> due() const;          // game time until something is; none while it waits
  std::optional<Time> reading_due() const;  // likewise, on the clock that reveals text
  void pass(Time game, Time reading);
  bool over() const;
  bool aborted() const { return aborted_; }  // it is over, short of the script's end
  // Whether a lasting token, a scene or one of the game's own steps has yet to have its turn.
  bool has_tokens_left() const;
  void release(bool clears_fade);  // the way out, whichever it is

  // ---- Input. Call settle() after each.
  void advance();
  bool reveal();      // shows the whole line; false when there was no more to show
  void close_line();  // for auto-advance, which is no way out of a loop
  void move_selection(int by);
  Status choose(int number);  // from 1, among those on offer
  Status finish_dialog(const std::string& label);

  // ---- Skipping. The owner passes all time that is due, and answers only when none is.
  void begin_skip();
  void end_skip();
  bool answer();  // false when nothing waits for the player or the game
  void fail();    // skips to the end, past whatever would stop a skip

  // ---- Scenes, which the owner plays.
  const Instruction* scene() const;  // the one that should be on screen
  bool scene_is_overdue() const;
  const Instruction* next_scene() const;
  void finish_scene(bool by_input);

  // ---- Steps from code
  bool open_ended() const { return open_ended_; }  // only the game's code can play it again
  bool wants_step() const { return asked_; }
  // A call takes the place of the script, so no step of that may be running.
  void run(const std::shared_ptr<const Instruction>& instruction);

  // ---- Snapshots
  SavedRun save() const;
  bool adopt(RunState state);  // false when it does not fit the script; the host hears nothing
  void resume(const Repairs& repairs);  // after adopt(): gives the game its own steps back
  void replace(std::shared_ptr<const Script> script);  // the same steps, resolved again

  const Script& script() const { return *script_; }
  const RunState& state() const { return state_; }
  const Scope& scope() const;           // that it has got to
  const RunningStep* dialogue() const;  // the open say, choice or dialog
  RunningStep* dialogue();
  const RunningStep* input_wait() const;  // the open waitForInput
  bool awaits_advance() const;  // to close a line that is all there, or to end an input wait
  // With `watches_laps`: it has come round to where it was, and only an input can change that.
  bool goes_round() const { return goes_round_; }
  bool still_counts() const { return still_counts_; }  // that is only assumed, after too many laps

  bool fast_forward = false;  // lines close by themselves
  bool watches_laps = false;

 private:
  using Phase = RunningStep::Phase;

  // runner.cpp
  bool do_one_thing();
  bool start_next_step();
  void start(const std::shared_ptr<const Instruction>& instruction, StepId parent);
  void take_turn(const Instruction& instruction);
  StepTrace& trace_of(const Instruction& instruction);
  void finish(std::size_t position);
  void jump(const Instruction& from, const std::string& label);
  void note_lap(const Instruction& from, const std::string& label);
  void abort(const Instruction& at, std::string message);
  void fault(const Instruction& at, const char* field, std::string message);
  void hurry();
  void note_input();
  void elapse(RunningStep& running, Time game);
  std::optional<Time> due(const RunningStep& running) const;
  void mark_held();
  bool is_within(const RunningStep& running, StepId ancestor) const;
  const RunningStep* find(StepId id) const;
  template <class Test>
  RunningStep* first(Test test) {
    const auto found = std::ranges::find_if(state_.running, test);
    return found == state_.running.end() ? nullptr : &*found;
  }
  // The message for a name that is in none of the `maps`.
  static std::string unknown(const char* kind, const std::string& name, const auto&... maps) {
    std::vector<std::string> known;
    (std::ranges::copy(std::views::keys(maps), std::back_inserter(known)), ...);
    return std::string("unknown ") + kind + " \"" + name + '"' + did_you_mean(name, known);
  }
  bool is_rushed() const { return state_.skipping || hurrying_; }

  // runner_story.cpp
  void note_test(const Instruction& at);
  bool allows(const Instruction& at);
  bool admit(const Instruction& instruction);
  void branch(const Instruction& instruction);
  void set_flag(const Instruction& instruction);
  bool& was_taken(const Instruction& choice, std::uint32_t option);  // one that is offered once
  std::vector<std::uint32_t> options_on_offer(const Instruction& choice);  // from 0, as in the file
  bool waits_to_sync() const;
  void enter_call(const Scope& callee);
  void leave_call(const Scope& callee);
  void end_script(const Instruction& end);

  // runner_dialogue.cpp
  bool open_next();
  void open_dialogue(RunningStep& running);
  void fill_line(RunningStep& running);
  void announce(RunningStep& running);
  void close_dialog(const RunningStep& running, bool skipped);
  void pick(RunningStep& running, std::uint32_t option);
  bool stops_skip(const RunningStep& running) const;
  RunningStep* open_choice();
  std::optional<Time> reading_due(const RunningStep& running) const;

  // runner_restore.cpp
  void repair(const Repairs& repairs);
  bool is_reached(const Instruction& instruction);

  // runner_stage.cpp
  bool begin(RunningStep& running);  // false when it is over at once, or cannot run
  bool begin_actor_step(RunningStep& running, ActorState& actor);
  bool begin_travel(RunningStep& running, Vec3 from, Time usual);
  bool begin_camera(RunningStep& running);
  void begin_effect(RunningStep& running);
  bool begin_leg(RunningStep& running);
  void show(const RunningStep& running);
  void show_camera();
  void leave(const RunningStep& running);
  void take_over(const ScriptStep& by);
  void animate(ActorState& actor, const std::string& animation) const;
  ActorState* actor_of(const Instruction& at, const char* field, const std::string& name);
  void add_stand_ins(const Scope& scope);
  const Cutscene& source_of(const RunningStep& running) const {
    return *script_->scope_of(*running.instruction).source;
  }
  std::optional<Vec3> locate(const Instruction& at, const char* field, const Spot& spot, double z);

  std::shared_ptr<const Script> script_;
  ScriptHost* host_;
  RunState state_;
  bool open_ended_;
  StepTrace untraced_;  // of a step from code
  bool asked_ = false;
  bool aborted_ = false;
  bool hurrying_ = false;
  std::uint64_t steps_taken_ = 0;  // by the script itself, not its timelines
  // The jumps back that it has made.
  struct Laps {
    std::set<std::uint64_t> seen;  // fingerprints of where it was
    std::size_t count = 0;
    Time began{};

    bool repeats(const std::string& place, std::uint64_t flags, std::uint64_t last_test);
  };
  Laps jumps_now_, laps_;        // at this instant, and since the last input
  std::size_t effort_now_ = 0;   // in steps, since the first of `jumps_now_`
  std::uint64_t last_test_ = 0;  // a fingerprint of the last step to read the flags, and of them
  bool goes_round_ = false, still_counts_ = false;
};

}  // namespace flipbook::core
