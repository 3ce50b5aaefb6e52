// What is playing and what is next: the queue, flags, ducking, hold, skip, rewind, cutscenes with
// the scenes that they play, triggers and snapshots.
//
// The director reads no file and no clock. Its results do not depend on how time is cut into steps.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "player/director/performance.hpp"
#include "player/director/snapshot.hpp"

namespace flipbook::core {

inline constexpr Time skip_hold_time = std::chrono::milliseconds(1100);
inline constexpr Time hint_delay = std::chrono::seconds(3);  // of holding at the end
inline constexpr int max_starts_at_once = 1000;
inline constexpr int max_fast_forward = 100;
inline constexpr Time max_step = std::chrono::days(30);

class Director final : private ScriptHost {
 public:
  explicit Director(SceneLoader& loader) : loader_(loader) {}
  Director(const Director&) = delete;
  Director& operator=(const Director&) = delete;
  ~Director() = default;

  // Plays it now or, if something is playing, after all that is queued.
  PlaybackId play(Request request);
  void fire(const std::shared_ptr<const Command>& command);  // a token of the game's own
  void set_flag(const std::string& name, const std::optional<FlagValue>& value);  // none clears it

  // `unscaled` fills the skip bar and reveals dialogue. Neither may be negative.
  void update(Time step, Time unscaled);

  void stop();
  void reload();
  void notify(EventKind kind, Error error);  // an error or a warning, about what is current

  // ---- Input
  void skip();
  void hold_skip(bool down);
  void show_hint();
  void advance();
  void move_selection(int by);
  Status choose(int number);  // from 1, among those on offer
  Status finish_dialog(const std::string& label);
  void run_step(const std::shared_ptr<const Instruction>& step);  // when the runner wants one
  // A cutscene is played again up to there, in silence and with the inputs that it had.
  void seek(Time position);
  void set_fast_forward(int factor);  // 1 for off

  // ---- Snapshots. The first `polled` events are left out.
  Result<Snapshot> save(std::size_t polled) const;
  // It fails only for a snapshot that is damaged, or that uses a step type which the game has yet
  // to register, and then changes nothing.
  Status restore(Snapshot saved, std::size_t polled);

  // ---- State
  // The scene that plays, else the closing picture of the last one, else null.
  const Playback* shown() const { return playing_ ? &*playing_ : closing_ ? &*closing_ : nullptr; }
  const Playback* playing() const { return playing_ ? &*playing_ : nullptr; }
  const Performance* performing() const { return performance_ ? &*performance_ : nullptr; }
  // The one that plays, else the last that did, whose final stage a game still has to copy.
  const Performance* cutscene() const { return performance_ || !ended_ ? performing() : &*ended_; }
  const Performance* shown_cutscene() const;  // the same, until something replaces its picture
  const Timeline* shown_timeline() const;     // of the scene, else of that cutscene
  // The item at the head of the queue, whether it is still loading or has started.
  PlaybackId current() const { return queue_.empty() ? 0 : queue_.front().id; }
  SceneLoad* loading() const;  // what time is waiting for
  bool locked() const;
  bool ducked() const { return ducked_by_.has_value(); }

  Time clock() const { return clock_; }  // the sum of all steps while not paused
  int fast_forward() const { return fast_forward_; }
  bool hint_visible() const;
  double skip_progress() const;  // 0 to 1
  // Until something happens after which only an input might move things on. Nothing when only an
  // input can now, or when a cutscene has come round to where it was.
  std::optional<Time> time_to_turning_point() const;
  bool halted() const { return halted_; }

  bool paused = false;
  // For tools: stand still for good where a chain of scenes would come round again.
  bool halt_at_repeat = false;
  bool plays_one = false;  // likewise: tokens queue nothing
  Flags flags;
  GameWorld world;  // where the next cutscene starts from
  std::map<std::string, std::shared_ptr<OwnStepType>, std::less<>> own_types;
  TriggerBoard triggers;
  std::vector<Event> events;  // the owner empties it
  Soundtrack soundtrack;

 private:
  using Stage = SceneLoad::Stage;

  struct Item {
    PlaybackId id = 0;
    Request request;
    std::vector<std::string> ancestors;  // the scenes that led here; only for halt_at_repeat
    std::shared_ptr<SceneLoad> load;
    bool announced = false;           // duck, unduck or lock has been settled
    bool waited = false;              // an update has found it still loading
    bool skip_asked = false;          // while it was loading
    std::vector<std::string> faults;  // that it has reported, which a restore does not repeat
  };

  // What is left of the step that is being worked through, times the fast-forward.
  struct Step {
    Time game{};
    Time unscaled{};
  };

  // The scene that the game's ambient sound is ducked for.
  struct Ducker {
    PlaybackId id = 0;
    Time ended_at{};
  };

  // director.cpp
  PlaybackId enqueue(Request request);
  std::shared_ptr<SceneLoad> load_of(const Request& request);
  void load_ahead();
  void announce(Item& item, Stage stage);
  void unduck();
  std::optional<Stage> await(Item& item);
  bool try_to_start();
  void start_scene(const Item& item, Stage stage);
  void stop_scene();
  void close_scene(EndReason reason, Time time);
  void pop_item(EndReason reason);
  void clear_closing_picture();
  void finish_reload();
  void book_sounds();
  void act(const Command& command, PlaybackId owner, Time played = {});
  Event& report(EventKind kind, Time time);
  void report_end(EndReason reason, Time time);
  void report_diagnostics(SceneLoad& load);
  void report_faults(Item& item, std::vector<Error> errors);
  const Item& scene_item() const { return inner_ ? *inner_ : queue_.front(); }

  // director_clock.cpp
  bool await_trigger();
  bool advance_playing();
  bool settle_scene();
  std::optional<Time> time_to_next() const;
  Step next_slice() const;
  void consume(Step slice, bool playing);
  void pass(Step time);
  void report_token(const Command& command, Time time, bool skipped);
  bool survives_rush(const Command& command);
  void fire_due_cues();
  void fire_remaining_cues();
  void start_kept_tracks();
  void finish(EndReason reason);

  // director_cutscene.cpp
  void start_cutscene(const Item& item, Stage stage);
  bool advance_cutscene();
  bool start_inner();
  void close_inner(EndReason reason);
  void skip_on();
  void end_cutscene(EndReason reason);
  void close_cutscene(EndReason reason, Time time, std::shared_ptr<const FinalStage> left,
                      bool tokens_left);
  void replay(Time position);
  void replay_on();
  void finish_cutscene_reload();
  const Flags& script_flags() const override { return flags; }
  std::uint64_t flags_digest() const override { return flags_digest_; }
  Event& report_step(EventKind kind) override;
  void fire_step(const std::shared_ptr<const Command>& command, bool skipped) override;
  void speak(const std::string& voice) override;
  OwnStepType* own_type(const std::string& name) const override;
  Time scene_time_left() const override { return playing_ ? playing_->remaining() : Time(); }
  Time cutscene_time() const { return performance_ ? performance_->runner.state().clock : Time(); }
  bool skipping() const { return performance_ && performance_->runner.state().skipping; }
  bool replaying() const { return performance_ && performance_->replay_to; }

  // director_input.cpp
  Status take(Gesture gesture);
  Status apply(const Gesture& gesture);
  void let_go_of_skip();
  bool skippable() const;
  bool skip_bar_runs() const { return skip_held_ && skippable(); }

  // director_snapshot.cpp
  struct Reopened;
  std::shared_ptr<SceneLoad> reopen(const Request& request);
  Status reopen_cutscene(Snapshot& saved, Reopened& reopened);
  void reopen_scene(const Snapshot& saved, Reopened& reopened);
  void take_over(Snapshot saved);
  void drop_inner();
  bool try_to_resume();

  SceneLoader& loader_;
  std::deque<Item> queue_;  // the front one is loading or playing
  std::optional<Playback> playing_;
  std::optional<Playback> closing_;
  std::optional<Item> expected_;  // loaded ahead, for a token or a step that is still to come
  std::shared_ptr<SceneLoad> reloading_;
  bool resuming_ = false;  // what a snapshot has put in play is still decoding

  std::optional<Performance> performance_;
  std::optional<Performance> ended_;
  std::optional<Item> inner_;                   // the scene that the cutscene is loading or playing
  bool awaits_code_ = false;                    // for its next step, which starts at this instant
  Step owed_;                                   // what was left of the step meanwhile
  std::optional<std::ptrdiff_t> rushed_music_;  // in `events`, during one update
  Event unheard_;

  Time clock_{};
  Step left_;
  int fast_forward_ = 1;
  PlaybackId last_id_ = 0;
  int starts_at_once_ = 0;
  std::optional<Ducker> ducked_by_;
  bool halted_ = false;
  std::uint64_t flags_digest_ = 0;  // of the changes that set_flag has made

  bool touched_ = false;    // a key or click during this item
  bool skip_down_ = false;  // the input, as the game reports it
  bool skip_held_ = false;  // and it went down during this item
  Time skip_fill_{};
};

}  // namespace flipbook::core
