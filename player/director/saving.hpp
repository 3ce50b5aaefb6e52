// Takes a snapshot of a player, and puts one in its place.
#pragma once

#include "player/director/performance.hpp"
#include "player/director/snapshot.hpp"

namespace flipbook::core {

Result<Snapshot> take_snapshot(const Venue& venue, const Screen& screen,
                               const Performance* performance);

// It goes in two steps, so that a snapshot which is refused changes nothing.
class Restoration {
 public:
  Restoration(Snapshot saved, Venue& venue, Screen& screen)
      : saved_(std::move(saved)), venue_(venue), screen_(screen) {}

  // Loads what was playing, and finds its place in files that may have changed. If all fits, it
  // drops the waiting events that the snapshot brings again.
  Status reopen();
  void put_in_play(std::unique_ptr<Performance>& performance);  // once nothing else plays

 private:
  std::shared_ptr<SceneLoad> load_now(const Request& request);
  Status reopen_cutscene();
  void reopen_scene();

  Snapshot saved_;
  Venue& venue_;
  Screen& screen_;
  // One whose file is gone or invalid has only its load.
  std::shared_ptr<SceneLoad> cutscene_load_, scene_load_;
  std::unique_ptr<Performance> performance_;
  std::optional<Playback> playback_;
  Repairs repairs_;
  bool scene_left_script_ = false;  // no step plays it any more
};

}  // namespace flipbook::core
