// Runs the cutscene at the front of the queue, and the scenes in it: in real time, or on a made-up
// clock to skip or to replay.
#pragma once

#include "player/director/screen.hpp"

namespace flipbook::core {

// An input that a cutscene took.
struct Gesture {
  // Auto-advance gives `close`, so that a replay holds whatever the setting has become.
  enum class Kind { advance, reveal, select, choose, finish_dialog, skip, fast_forward, close };

  Kind kind = Kind::advance;
  int number = 0;     // how far to select, which option, or the factor
  std::string label;  // for finish_dialog
  Time at{};
};

// The story as a cutscene found it, for a replay to start from.
struct Prelude {
  Flags flags;
  TriggerState triggers;  // for the journal, and the options that were taken
};

class Performance final : private ScriptHost {
 public:
  // Nothing happens until start() or resume(). A replay starts from this world.
  Performance(Venue& venue, Screen& screen, const SavedItem& item, std::shared_ptr<SceneLoad> from,
              GameWorld world);

  void start(SceneLoad::Stage stage);
  void resume(const Repairs& repairs);  // after the runner has adopted a saved state
  void resume_voice();                  // of the open line, once its sound is loaded
  // Goes from one happening to the next until the step is spent. If the cutscene is over first, it
  // gives the reason, for the owner to pass to end().
  std::optional<EndReason> advance();
  void end_scene(EndReason reason);
  void end(EndReason reason);

  Status take(Gesture gesture);  // applies it, and keeps it for a replay
  void seek(Time position);
  void finish_reload();  // if the new version is in

  // A line, a choice or an input wait takes it first.
  bool advance_leaves_loop() const { return advance_is_for_scene() && scene_is_endless(); }
  bool awaits_advance() const;

  // What auto-advance still waits for before it closes the open line. Empty when it will not.
  struct Countdown {
    std::optional<Time> voice;    // game time
    std::optional<Time> reading;  // unscaled: the text; once that and the voice are over, the delay
    bool is_delay = false;

    bool is_over() const { return reading == Time::zero(); }
  };
  Countdown countdown() const;

  PlaybackId id;
  std::shared_ptr<SceneLoad> load;  // null once it has left the screen
  ScriptRunner runner;
  Prelude prelude;

 private:
  const Flags& script_flags() const override { return venue_.flags; }
  std::uint64_t flags_digest() const override { return venue_.flags_digest; }
  const Facts& facts() const override { return venue_; }
  bool allows(const Expression& when, const std::string& file, const std::string& place) override {
    return venue_.allows(when, file, place, time(), id);
  }
  void note_test(const Instruction& step) override;
  OnceMemory& once_memory() override { return venue_.triggers.state.once; }
  void note_played(const std::string& callee) override;
  Event& report_step(EventKind kind) override;
  void fire_step(const std::shared_ptr<const Command>& command, bool skipped) override;
  void speak(const std::string& voice) override;
  void note_line(const RunningStep& line, const ChoiceOption* chosen) override;
  OwnStepType* own_type(const std::string& name) const override;
  Time scene_time_left() const override;

  Time time() const { return runner.state().clock; }
  bool skipping() const { return runner.state().skipping; }
  bool replaying() const { return venue_.events.replaying; }
  bool advance_is_for_scene() const;
  bool scene_is_endless() const { return screen_.playback && screen_.playback->endless(); }
  std::optional<Time> due() const;  // until the next cue, the scene's end, or a step's
  void pass(Slice slice);
  void pass_live();  // as much of the update's step as comes before anything is due
  void linger(Time unscaled);
  bool start_scene();
  void skip_on();
  Status apply(const Gesture& gesture);
  void go_live();
  void replay(Time position);
  void replay_on();
  bool change_script();

  Venue& venue_;
  Screen& screen_;
  const Instruction* foreseen_ = nullptr;  // the scene that was last loaded ahead

  GameWorld world_before_;
  std::vector<Gesture> gestures_;
  Time replay_to_{};
  std::size_t replayed_ = 0;  // gestures
  // Those that the last replay stopped short of. A scrub finds them again until play goes on.
  std::vector<Gesture> undone_;
};

}  // namespace flipbook::core
