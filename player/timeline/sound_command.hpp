// What the director asks of a mixer.
#pragma once

#include <cstdint>
#include <variant>

#include "formats/base/time.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

using VoiceId = std::uint64_t;                      // never reused
inline constexpr VoiceId every_voice = UINT64_MAX;  // to stop them all at once

// Times are on the player's clock: the sum of the steps given to `update` while not paused. They
// may lie ahead of it (a scene books its sounds when it starts) or, within one step, behind it.

struct StartVoice {
  VoiceId voice = 0;
  Time at{};
  Time played{};  // how far into the sound it is at `at`; not 0 after a seek
  SoundSpec sound;
};

// Fades linearly to silence from `at`. A voice that has not started by then never does.
struct StopVoice {
  VoiceId voice = 0;
  Time at{};
  Time fade{};  // the mixer lengthens 0 just enough to avoid a click
};

using SoundCommand = std::variant<StartVoice, StopVoice>;

}  // namespace flipbook::core
