// One scene being played or rewound: its clock, and which cues are still armed.
#pragma once

#include "player/director/scene_load.hpp"
#include "player/timeline/event.hpp"
#include "player/timeline/forecast.hpp"

namespace flipbook::core {

class Playback {
 public:
  struct Progress {
    Time elapsed{};  // of the player's time
    std::uint32_t next_cue = 0;
    bool holding = false;
  };

  Playback(PlaybackId id, std::shared_ptr<SceneLoad> load, const Request& request);

  PlaybackId id() const { return id_; }
  const std::shared_ptr<SceneLoad>& load() const { return load_; }
  const Timeline& timeline() const { return *timeline_; }

  bool rewinding() const { return rewind_speed_.has_value(); }
  bool holding() const { return holding_; }
  bool skippable() const { return timeline_->skippable || holding_; }

  Time position() const;   // on the scene's clock; passes the end in a hold
  Time time() const;       // the same, but it stops at the end
  Time end_time() const;   // where the scene's clock ends up
  Time remaining() const;  // of the player's time; 0 in a hold
  Playhead playhead() const;

  void advance(Time step) { elapsed_ += step; }
  void begin_hold() { holding_ = true; }
  void seek(Time position);
  void jump_to_end();

  // The next armed cue, or null. A rewind has none.
  const TimedCommand* next_cue() const;
  std::size_t next_cue_index() const { return next_cue_; }
  void disarm_next_cue() { ++next_cue_; }

  // Keeps `command`, which is part of the timeline, alive for an event.
  std::shared_ptr<const Command> share(const Command& command) const {
    return {timeline_, &command};
  }

  Progress progress() const;
  void resume(const Progress& progress);

  // Goes on at the same time in a new version of the scene. What has fired stays fired.
  void replace(std::shared_ptr<SceneLoad> load);

 private:
  Time length() const;  // of the player's time

  PlaybackId id_;
  std::shared_ptr<SceneLoad> load_;
  std::shared_ptr<const Timeline> timeline_;
  std::optional<double> rewind_speed_;
  Time elapsed_{};
  std::size_t next_cue_ = 0;
  bool holding_ = false;
};

// Where a request starts, before there is a Playback.
Playhead first_playhead(const Timeline& timeline, const Request& request);

}  // namespace flipbook::core
