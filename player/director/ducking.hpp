// Tells the game to lower its ambient sound once for a chain of scenes, and to raise it once.
#pragma once

#include "player/director/event_log.hpp"

namespace flipbook::core {

struct Ducking {
  void duck(PlaybackId scene, EventLog& events) {
    if (by == 0) events.add(EventKind::duck, scene, {});
    *this = {scene};
  }
  void note_end(Time time) {
    if (by != 0) ended_at = time;
  }
  void unduck(EventLog& events) {
    if (by != 0) events.add(EventKind::unduck, by, ended_at);
    *this = {};
  }

  PlaybackId by = 0;  // the latest scene of the chain
  Time ended_at{};    // on its clock
};

}  // namespace flipbook::core
