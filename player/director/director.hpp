// What is playing and what is next: the queue, flags, ducking, hold, skip and rewind.
//
// The director reads no file and no clock. Its results do not depend on how time is cut into steps.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "player/director/playback.hpp"
#include "player/director/soundtrack.hpp"

namespace flipbook::core {

inline constexpr Time skip_hold_time = std::chrono::milliseconds(1100);
inline constexpr Time hint_delay = std::chrono::seconds(3);  // of holding at the end
inline constexpr int max_starts_at_once = 1000;
inline constexpr int max_fast_forward = 100;
inline constexpr Time max_step = std::chrono::days(30);

using Flags = std::map<std::string, FlagValue, std::less<>>;

class Director {
 public:
  explicit Director(SceneLoader& loader) : loader_(loader) {}

  // Plays it now or, if something is playing, after all that is queued.
  PlaybackId play(Request request);
  void fire(const std::shared_ptr<const Command>& command);  // a token of the game's own

  // `unscaled` fills the skip bar. Neither may be negative.
  void update(Time step, Time unscaled);

  void stop();
  void skip();
  void hold_skip(bool down);
  void show_hint();
  void seek(Time position);
  void reload();
  void set_fast_forward(int factor);  // 1 for off

  void notify(EventKind kind, Error error);  // an error or a warning, about what is current

  // What is on screen: the scene that plays, else the closing picture of the last one, else null.
  const Playback* shown() const { return playing_ ? &*playing_ : closing_ ? &*closing_ : nullptr; }
  const Playback* playing() const { return playing_ ? &*playing_ : nullptr; }
  // The item at the head of the queue, whether it is still loading or has started.
  PlaybackId current() const { return queue_.empty() ? 0 : queue_.front().id; }
  SceneLoad* loading() const {
    return queue_.empty() || playing_ ? nullptr : queue_.front().load.get();
  }

  Time clock() const { return clock_; }  // the sum of all steps while not paused
  int fast_forward() const { return fast_forward_; }
  bool hint_visible() const;
  double skip_progress() const;  // 0 to 1
  // Until the scene ends or begins to hold, or the skip bar is full. Nothing when neither is
  // coming.
  std::optional<Time> time_to_turning_point() const;
  bool halted() const { return halted_; }

  bool paused = false;
  // For tools: stand still for good where a chain of scenes would come round again.
  bool halt_at_repeat = false;
  Flags flags;
  std::vector<Event> events;  // the owner empties it
  Soundtrack soundtrack;

 private:
  struct Item {
    PlaybackId id = 0;
    Request request;
    std::vector<std::string> ancestors;  // the scenes that led here; only for halt_at_repeat
    std::shared_ptr<SceneLoad> load;
    bool announced = false;   // duck, or unduck, has been settled
    bool waited = false;      // an update has found it still loading
    bool skip_asked = false;  // while it was loading
  };

  // What is left of the step that is being worked through.
  struct Step {
    Time game{};
    Time unscaled{};
  };

  // The scene that the game's ambient sound is ducked for.
  struct Ducker {
    PlaybackId id = 0;
    Time ended_at{};
  };

  PlaybackId enqueue(Request request);
  void load_ahead();
  void announce(Item& item, SceneLoad::Stage stage);
  void unduck();
  bool try_to_start();
  void close_item(EndReason reason, Time time);
  void finish_reload();
  void book_sounds();
  void act(const Command& command, PlaybackId owner, Time played = {});

  bool advance_playing();
  Step next_slice() const;
  void consume(Step slice, bool playing);
  void fire_due_cues();
  void fire_remaining_cues();
  void finish(EndReason reason);

  Event& report(EventKind kind, Time time);
  void report_token(const Command& command, Time time, bool skipped);
  void report_diagnostics(SceneLoad& load);
  bool skip_bar_runs() const { return skip_held_ && playing_ && playing_->skippable(); }

  SceneLoader& loader_;
  std::deque<Item> queue_;  // the front one is loading or playing
  std::optional<Playback> playing_;
  std::optional<Playback> closing_;
  std::optional<Item> expected_;  // loaded ahead, for a token that has not fired yet
  std::shared_ptr<SceneLoad> reloading_;

  Time clock_{};
  Step left_;
  int fast_forward_ = 1;
  PlaybackId last_id_ = 0;
  int starts_at_once_ = 0;
  std::optional<Ducker> ducked_by_;
  bool halted_ = false;

  bool touched_ = false;    // a key or click during this item
  bool skip_down_ = false;  // the input, as the game reports it
  bool skip_held_ = false;  // and it went down during this item
  Time skip_fill_{};
};

}  // namespace flipbook::core
