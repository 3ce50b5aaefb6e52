// The preview's player: what it plays, what it prints, and reloading on save.
#pragma once

#include <set>

#include <flipbook/flipbook.hpp>

#include "tools/common/watched_files.hpp"
#include "tools/preview/preview.hpp"

namespace flipbook::preview {

class Session {
 public:
  Session(const Settings& options, core::Console& console);

  void update(std::chrono::duration<double> elapsed);
  void rewind();  // from here to the start, and then plays again
  void toggle_auto_advance();

  Player& player() { return player_; }
  const std::vector<std::string>& errors() const { return errors_; }  // since the last save
  int exit_status() const { return exit_status_; }

 private:
  void play(const std::string& target, PlayOptions how);
  void play_again();
  void handle(const Event& event);

  const Settings& options_;
  core::Console& console_;
  core::WatchedFiles files_;
  Player player_;
  Playback lap_ = 0;       // the latest playing of the target
  std::string target_id_;  // once it has started
  std::vector<std::string> errors_;
  std::set<std::string> warned_;  // each lap and reload reports its warnings again
  bool locked_ = false;           // as of the event in hand
  bool auto_advances_ = false;
  int last_error_status_ = 1;
  int exit_status_ = 0;
};

}  // namespace flipbook::preview
