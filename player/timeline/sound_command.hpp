// What the director asks of a mixer.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "formats/base/time.hpp"
#include "formats/token.hpp"
#include "player/timeline/clocks.hpp"
#include "player/timeline/command.hpp"

namespace flipbook::core {

struct TimedSound;

using VoiceId = std::uint64_t;                      // never reused
inline constexpr VoiceId every_voice = UINT64_MAX;  // to stop them all at once

// Times are on the player's clock: the sum of the steps given to `update` while not paused. They
// may lie ahead of it (a scene books its sounds when it starts) or, within one step, behind it.

// A scene that a voice follows by itself, so that no number of laps or passes takes a command.
struct Score {
  std::shared_ptr<const Timeline> timeline;  // null for a sound that plays straight through
  const TimedSound* sound = nullptr;         // one of its own
  Playhead playhead;
  Time at{};  // when it stands there
};

struct StartVoice {
  VoiceId voice = 0;
  Time at{};      // with a score, it may be first heard later
  Time played{};  // for how long it has played at `at`; not 0 after a seek
  SoundSpec sound;
  Envelope envelope;  // from `at`
  Score score;
};

// Fades linearly to silence from `at`. A voice that has not started by then never does.
struct StopVoice {
  VoiceId voice = 0;
  Time at{};
  Time fade{};  // the mixer lengthens 0 just enough to avoid a click
};

// Tells a voice with a score how many laps its scene makes in all. With no number, the scene is
// over at `at`, and what is heard then plays straight on.
struct SteerVoice {
  VoiceId voice = 0;
  Time at{};
  std::optional<std::int64_t> laps;
};

using SoundCommand = std::variant<StartVoice, StopVoice, SteerVoice>;

}  // namespace flipbook::core
