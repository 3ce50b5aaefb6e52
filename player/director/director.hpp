// What is playing and what is next. The director gives each update and each input to the scene on
// the Screen or to the cutscene's Performance, and starts the next item of the queue when that
// ends. Both act on the Venue.
//
// It reads no file and no clock. Its results do not depend on how time is cut into steps.
#pragma once

#include "player/director/performance.hpp"
#include "player/director/snapshot.hpp"

namespace flipbook::core {

inline constexpr int max_starts_at_once = 1000;
inline constexpr int max_fast_forward = 100;
inline constexpr Time usual_auto_advance = std::chrono::seconds(1);
inline constexpr Time max_auto_advance = std::chrono::minutes(10);
inline constexpr Time max_step = std::chrono::days(30);

class Director final : private Venue {
 public:
  using Venue::Venue;

  // Plays it now or, if something is playing, after all that is queued.
  PlaybackId play(Request request);
  void fire(const std::shared_ptr<const Command>& command);  // a token of the game's own

  // `unscaled` fills the skip bar and reveals dialogue. Neither may be negative.
  void update(Time step, Time unscaled);

  void stop();
  void fail_scene() {  // the one that plays cannot go on
    if (playing()) end_scene(EndReason::failed);
  }
  void reload();
  // An error or a warning, about what is current.
  void notify(EventKind kind, Error error) {
    report(kind, screen_.time()).error = std::move(error);
  }

  // ---- Input
  void skip();
  void hold_skip(bool down) { skip_input.set(down, !queue.empty()); }
  void show_hint() { skip_input.touched |= !queue.empty(); }
  void advance();
  void move_selection(int by);
  Status choose(int number);  // from 1, among those on offer
  Status finish_dialog(std::string label);
  void run_step(const std::shared_ptr<const Instruction>& step);  // when the runner wants one
  // A cutscene is played again up to there, in silence and with the inputs that it had.
  void seek(Time position);
  void set_fast_forward(int factor);  // 1 for off

  // ---- Snapshots
  Result<Snapshot> save() const;
  // It fails only for a snapshot that is damaged, or that uses a step type which the game has yet
  // to register, and then changes nothing.
  Status restore(Snapshot saved);

  // ---- State
  const Playback* playing() const { return screen_.playback ? &*screen_.playback : nullptr; }
  // The scene that plays, else the closing picture of the last one, else null.
  const Playback* shown() const { return playing() || !closing_ ? playing() : &*closing_; }
  const Performance* performing() const { return performance_.get(); }
  // The one that plays, else the last that did, whose final stage a game still has to copy.
  const Performance* cutscene() const { return (performance_ ? performance_ : ended_).get(); }
  const Performance* shown_cutscene() const;  // the same, until something replaces its picture
  const Timeline* shown_timeline() const;     // of the scene, else of that cutscene
  // The item at the head of the queue, whether it is still loading or has started.
  PlaybackId current() const { return queue.current(); }
  SceneLoad* loading() const;  // what time is waiting for
  bool locked() const;

  Time clock() const { return step_clock.now(); }  // the sum of all steps while not paused
  int fast_forward() const { return step_clock.fast_forward; }
  bool skippable() const { return screen_.skippable(); }
  bool looping() const { return playing() && playing()->looping(); }
  bool hint_visible() const;
  double skip_progress() const { return skip_input.progress(); }  // 0 to 1
  // Until something happens after which only an input might move things on. Nothing when only an
  // input can now, or when a cutscene or a scene's loop has come round to where it was.
  std::optional<Time> time_to_turning_point() const;
  bool halted() const { return halted_; }
  const Facts& facts() const { return *this; }

  void assume(std::optional<Flags> answers) { screen_.assumed = std::move(answers); }

  bool paused = false;
  using Venue::events, Venue::soundtrack, Venue::triggers, Venue::flags, Venue::set_flag;
  using Venue::onlooker, Venue::ignores_loops, Venue::backlog, Venue::auto_advance;
  using Venue::world, Venue::own_types, Venue::halt_at_repeat, Venue::plays_one;

 private:
  // Each is true when there is more to do in this step.
  bool await_trigger();
  bool try_to_start();
  bool try_to_resume();
  bool advance_scene();
  bool advance_cutscene();

  void end_scene(EndReason reason);
  void end_cutscene(EndReason reason);
  void clear_closing_picture();
  Status take(Gesture gesture);

  Screen screen_{*this};
  std::optional<Playback> closing_;
  std::unique_ptr<Performance> performance_, ended_;
  bool halted_ = false;
};

}  // namespace flipbook::core
