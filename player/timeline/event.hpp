// What a player reports to the game.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "formats/error.hpp"
#include "player/timeline/command.hpp"

namespace flipbook::core {

using PlaybackId = std::uint64_t;  // from 1; 0 for none

enum class EventKind { duck, unduck, start, token, hold, end, error, warning, reloaded };
enum class EndReason { finished, skipped, rewound, stopped, failed };

struct Event {
  EventKind kind = EventKind::token;
  PlaybackId playback = 0;
  Time time{};  // when it was due, on its scene's clock
  Time late{};  // how much of the step was left when it was due

  std::string id;                          // start, hold, end and reloaded: the scene's
  std::shared_ptr<const Command> command;  // token
  bool skipped = false;                    // token: a skip or a failure fired it early
  EndReason reason = EndReason::finished;  // end
  Error error;                             // error and warning
};

const char* name_of(EventKind kind);
const char* name_of(EndReason reason);

}  // namespace flipbook::core
