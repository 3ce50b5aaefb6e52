// One scene being played or rewound: its clock, its laps, and which cues are still armed.
#pragma once

#include <span>

#include "player/director/answers.hpp"
#include "player/director/scene_load.hpp"
#include "player/timeline/forecast.hpp"

namespace flipbook::core {

class Playback {
 public:
  // One of the scene's lasting tokens.
  struct TokenTrace {
    std::uint32_t key = 0;
    std::optional<Time> time;  // none in onEnd
    bool fired = false;        // or was sought past
    std::size_t index = 0;     // among the cues and then onEnd; not in a snapshot
    std::uint32_t when = 0;    // a key of the conditions that it depends on
  };

  struct Progress {
    Time elapsed{};  // of the player's time, less its laps
    std::uint32_t next_cue = 0;
    bool holding = false;
    // What it takes to go on in a scene that has changed. 0.1.0 saved neither.
    std::optional<Time> duration;
    std::vector<TokenTrace> tokens;

    std::optional<Time> seam;  // its `loopTo`
    std::uint64_t laps = 0;    // how often it has gone back there
    bool leaving = false;      // and it will not again

    Flags answers;  // Answers::by_text
  };

  Playback(std::shared_ptr<SceneLoad> load, const Request& request, bool ignores_loop = false);

  const std::shared_ptr<SceneLoad>& load() const { return load_; }
  const Timeline& timeline() const { return *timeline_; }

  bool rewinding() const { return rewind_speed_.has_value(); }
  bool holding() const { return holding_; }
  bool endless() const { return laps_ == endless_laps; }  // until leave_loop()
  bool looping() const;                                   // that, and it is in the stretch
  bool skippable() const { return timeline_->skippable || holding_; }

  Time position() const;  // on the scene's running clock: it runs on through laps and a hold
  Time unlapped() const;  // less its laps
  Time time() const;      // the same, but it stops at the end
  // Where the running clock first comes to that time of the scene; Time::max() for never, as yet.
  Time position_of(Time time) const;
  Time remaining() const;           // of the player's time, with no further lap; 0 in a hold
  std::optional<Time> due() const;  // until the next cue or the end; none if that takes an input
  Playhead playhead() const;

  void advance(Time step) { elapsed_ += step; }
  bool leave_loop();  // at the next seam. False unless it was endless.
  void begin_hold() { holding_ = true; }
  void seek(Time position);
  void jump_to_end();

  // From the next that is armed. A rewind has none.
  std::span<const TimedCommand> cues_ahead() const {
    return std::span(timeline_->cues).subspan(next_cue_);
  }
  bool is_armed(const TimedCommand& cue) const;  // one of the timeline's
  // Its track is not left out, and its own `when`, if it has one, has held.
  bool is_heard(const TimedCommand& cue) const;
  // Disarms that one, unless it comes after this position; else null.
  const TimedCommand* take_cue(Time until);
  // Before a patch moved it there.
  bool has_fired_on_end(std::size_t index) const {
    return is_spent(timeline_->cues.size() + index);
  }

  // Keeps `command`, which is part of the timeline, alive for an event.
  std::shared_ptr<const Command> share(const Command& command) const {
    return {timeline_, &command};
  }

  Progress progress() const;
  // Goes on at the same time. Each lasting token fires once in all, wherever it now stands.
  void resume(const Progress& progress, bool same_file);

  // Goes on at the same time in a new version of the scene. What has fired stays fired.
  void replace(std::shared_ptr<SceneLoad> load);

  Answers answers;

 private:
  Time length() const;      // of the player's time
  const Lap* loop() const;  // null if it plays straight through
  Time lapped() const { return moment_at(*timeline_, playhead()).lapped; }
  std::int64_t laps_so_far() const { return loop() ? lapped() / loop()->period() : 0; }
  void go_on_from(const Progress& before);
  bool is_spent(std::size_t index) const { return !spent_.empty() && spent_[index]; }
  void arm_from(std::size_t cue);
  std::vector<TokenTrace> lasting_tokens() const;
  void spend(const std::vector<TokenTrace>& before);

  std::shared_ptr<SceneLoad> load_;
  std::shared_ptr<const Timeline> timeline_;
  std::optional<double> rewind_speed_;
  bool ignores_loop_;
  Time elapsed_{};
  std::int64_t laps_ = 0;  // endless, or all that it has made
  std::size_t next_cue_ = 0;
  std::vector<bool> spent_;  // by cue and then onEnd: never to fire, though it may be ahead
  bool holding_ = false;
};

// Where a request starts, before there is a Playback.
Playhead first_playhead(const Timeline& timeline, const Request& request);

}  // namespace flipbook::core
