// What the conditions of one playing of a scene came to.
#pragma once

#include <functional>

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

struct Answers {
  using Reader = std::function<bool(const Condition&)>;

  // Shuts the gates of the tracks that are left out. It reads only what it has no answer for, and
  // nothing behind a gate that is shut.
  void read_tracks(const Timeline& timeline, const Reader& read);

  // Of a cue that has a `when` and a sound, which may outlast a seek, a reload or a restore.
  std::optional<bool> of(const TimedCommand& cue) const;
  void note(const TimedCommand& cue, std::optional<bool> answer);  // none forgets it

  // A track's is under the text of its condition. All are read at one instant, so that is enough
  // to tell them apart, and it outlasts any edit that moves them.
  Flags by_text;
  ShutGates shut;
};

}  // namespace flipbook::core
