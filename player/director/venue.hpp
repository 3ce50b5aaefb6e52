// All that outlasts one scene or cutscene, and that either acts on. It knows neither.
#pragma once

#include "player/cutscene/runner.hpp"
#include "player/cutscene/trigger_board.hpp"
#include "player/director/backlog.hpp"
#include "player/director/ducking.hpp"
#include "player/director/play_queue.hpp"
#include "player/director/skip_input.hpp"
#include "player/director/soundtrack.hpp"

namespace flipbook::core {

class Onlooker;

struct Venue : Facts {
  explicit Venue(SceneLoader& loader) : queue(loader) {}
  Venue(const Venue&) = delete;
  Venue& operator=(const Venue&) = delete;
  virtual ~Venue() = default;

  // ---- Events, about the queue's innermost item
  Event& report(EventKind kind, Time time);
  // With `known`, it leaves out the errors that are listed there, and lists the rest.
  void report(Diagnostics found, Time time, std::vector<std::string>* known = nullptr);
  void report_end(EndReason reason, Time time);

  // ---- Conditions
  const FlagValue* flag(std::string_view name) const override { return find_flag(flags, name); }
  std::uint32_t times_played(std::string_view id) const override {
    return triggers.times_played(id);
  }
  // A fault is an error event at `place`, which is that of the field, and counts as false. It is
  // about the innermost item, unless it is `of` another.
  bool allows(const Expression& when, const std::string& file, const std::string& place, Time time,
              PlaybackId of = 0);
  void review_triggers();  // after a change to the flags or the journal
  void report_trigger_faults();

  // ---- Tokens
  void set_flag(const std::string& name, const std::optional<FlagValue>& value);  // none clears it
  // True when it asks for a scene or a cutscene. For the rest, see Soundtrack::perform.
  bool act(const Command& command, PlaybackId owner, Time played = {});

  // ---- Time
  // Takes from the step up to what is due first: on either of these clocks, a trigger, or a skip.
  Slice take_slice(std::optional<Time> game, std::optional<Time> unscaled, bool skippable);
  void idle();  // the rest of the step passes, and nothing plays in it

  // ---- The way of an item in and out
  void announce(SceneLoad::Stage stage);
  // How the innermost's load came out; nothing while time must wait for it. A skip needs no frames.
  std::optional<SceneLoad::Stage> await(bool skipping, Time time);
  void close_inner();
  void close_cutscene(EndReason reason, Time time, std::shared_ptr<const FinalStage> left,
                      bool tokens_left);
  void close_front(EndReason reason);

  StepClock step_clock;
  EventLog events{step_clock};
  PlayQueue queue;
  Ducking ducking;
  SkipInput skip_input;
  Soundtrack soundtrack;
  Backlog backlog;
  std::optional<Time> auto_advance;  // its delay; none for off
  TriggerBoard triggers;
  Flags flags;
  std::uint64_t flags_digest = 0;  // of the changes that set_flag and calls have made
  GameWorld world;                 // where the next cutscene starts from
  std::map<std::string, std::shared_ptr<OwnStepType>, std::less<>> own_types;

  // For tools: stand still for good where a chain of scenes would come round again.
  bool halt_at_repeat = false;
  bool plays_one = false;        // likewise: tokens queue nothing
  bool ignores_loops = false;    // likewise: scenes play straight through their `loopTo`
  Onlooker* onlooker = nullptr;  // likewise
};

}  // namespace flipbook::core
