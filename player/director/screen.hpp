// Runs one scene at a time, on its own or as a step of a script: its cues, its sounds, its hold and
// its way out. The scene is the queue's innermost item. screen_conditions.cpp has each `when`.
#pragma once

#include "player/cutscene/runner.hpp"
#include "player/director/venue.hpp"

namespace flipbook::core {

class Screen {
 public:
  explicit Screen(Venue& venue) : venue_(venue) {}

  // Each gives a reason when the scene is over, for the owner to pass to end().
  std::optional<EndReason> start(SceneLoad::Stage stage);  // once the item's load has come out
  std::optional<EndReason> settle();                       // does all that is due
  // Returns the playback as it ended; none for an item that never started.
  std::optional<Playback> end(EndReason reason);

  bool leave_loop();   // at its next seam. False unless the scene was going to repeat.
  void book_sounds();  // again, after any change of its position or pace
  void load_ahead();
  void read_tracks();  // each `when` that the playback has no answer for
  void reload();
  void finish_reload();  // if the new version is in. One that fails leaves the old playing.

  // During a script's scene, these are the scene's; between its scenes, the script's.
  Time time() const;
  bool skippable() const;

  std::optional<Playback> playback;
  const ScriptRunner* script = nullptr;  // for as long as a cutscene plays
  // For tools: no `when` is read, and each holds unless its text is here, as false.
  std::optional<Flags> assumed;

 private:
  enum class Sought { first_request, last_music };

  bool would_hold(const Condition& when, const Facts& facts) const;  // it reports no fault
  bool allows(const Condition& when, Time time);
  // False for the STOPMUSIC that ends a nested scene, if conditions have left other `music` on.
  static bool is_in_force(const TimedCommand& cue, const SoundSpec* music);
  bool lets_fire(const TimedCommand& cue);  // which is due
  const SoundSpec* own_music() const;
  // Among the cues that are going to fire, unless the game changes a flag first. Null for none.
  const TimedCommand* foresee(Sought sought) const;
  void review_sounds();
  void follow_flags();

  bool is_audible() const;
  bool skipping() const { return script && script->state().skipping; }
  void report_token(const Command& command, Time time, bool skipped);
  void act(const Command& command, PlaybackId owner, Time played = {});
  void fire_remaining_cues(const TimedCommand* last_change);  // of music
  void start_kept_tracks();
  void fire_on_end();

  Venue& venue_;
  // Digests of the flags, and of the conditions ahead, as `follow_flags` last saw them.
  std::uint64_t seen_flags_ = 0, seen_conditions_ = 0;
};

}  // namespace flipbook::core
