// What a player reports to the game.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/error.hpp"
#include "player/timeline/command.hpp"

namespace flipbook::core {

using PlaybackId = std::uint64_t;  // from 1; 0 for none

enum class EventKind {
  duck,
  unduck,
  start,
  token,
  hold,
  end,
  error,
  warning,
  reloaded,
  lock,  // this and the rest come from cutscenes alone
  unlock,
  say,
  choice,
  chosen,
  dialog,
  close_dialog,
  spawn,
  despawn,
  ready,
};
enum class EndReason { finished, skipped, rewound, stopped, failed };

struct FinalStage;

// How a line's speaker appears, apart from the name.
struct Role {
  std::string cast;  // its key there; empty for a speaker who is not in the cast
  std::string mood, portrait;
  std::optional<Color> color;  // of the name
};

struct Event {
  EventKind kind = EventKind::token;
  PlaybackId playback = 0;
  Time time{};  // when it was due, on its scene's or cutscene's clock
  Time late{};  // how much of the step was left when it was due

  std::string id;                          // of the scene or cutscene, or of the game's dialog
  std::shared_ptr<const Command> command;  // token
  bool skipped = false;                    // a skip or a failure fired it early
  EndReason reason = EndReason::finished;  // end
  Error error;                             // error and warning

  std::string speaker, text, voice;         // say and choice; chosen has the option's text
  std::vector<std::string> options;         // choice: those on offer
  int option = 0;                           // chosen and close_dialog: from 1, as in the file
  std::string actor, prefab;                // spawn and despawn
  std::shared_ptr<const FinalStage> stage;  // unlock; null when the cutscene never started
  Role role;                                // say and choice
};

const char* name_of(EventKind kind);
const char* name_of(EndReason reason);

}  // namespace flipbook::core
