// All that a player has to remember to carry on in another process, and its JSON.
#pragma once

#include "player/cutscene/run_state.hpp"
#include "player/cutscene/trigger_board.hpp"
#include "player/director/backlog.hpp"
#include "player/director/ducking.hpp"
#include "player/director/performance.hpp"
#include "player/director/play_queue.hpp"
#include "player/director/soundtrack.hpp"

namespace flipbook::core {

struct Snapshot {
  Flags flags;
  GameWorld world;  // for a cutscene that follows before the game has set it again
  TriggerState triggers;
  std::vector<OngoingSound> sounds;
  std::vector<Event> events;  // that the game had not polled

  std::vector<SavedItem> queue;
  std::optional<SavedRun> cutscene;         // of the queue's front
  std::optional<Prelude> prelude;           // of that, if playing it twice would count twice
  std::optional<SavedItem> inner;           // the scene that it is loading or playing
  std::optional<Playback::Progress> scene;  // of that, else of the queue's front
  PlaybackId last_id = 0;
  Ducking ducking;
  bool touched = false;
  Backlog backlog;

  SavedItem& innermost() { return inner ? *inner : queue[0]; }
};

// One line, without the fields that are empty or zero.
std::string write_snapshot(Snapshot snapshot);

// Gives it ids that follow `last_used`, with none left out, so that no number of restores can use
// them up. A player that has given out none keeps those that the game may have stored.
void renumber(Snapshot& snapshot, PlaybackId last_used);

// Any text gives a snapshot whose every value is in range, or an error. Whether its parts fit the
// project's files is for Director::restore to say.
Result<Snapshot> read_snapshot(std::string_view text);

}  // namespace flipbook::core
