// Where a scene's sound stands at a playhead. Like the picture, that is a pure function of time.
#pragma once

#include <optional>

#include "player/timeline/sound_command.hpp"
#include "player/timeline/timeline.hpp"

namespace flipbook::core {

// Rounding at odd speeds and the inclusive `out` leave stretches this short, which mean nothing.
inline constexpr Time sliver{256};

// All but `keyed` is in the player's time.
struct SoundCourse {
  bool on = false;  // its own end aside
  Time played{};
  Time keyed{};  // for its keyframes
  double keyed_rate = 1;
  Time steady_for = Time::max();
  bool scene_ends = false;  // after that: a nested one that holds it
};

SoundCourse sound_course_at(const Timeline& timeline, const TimedSound& sound,
                            const Playhead& playhead);

SoundSpec spec_of(const TimedSound& sound);  // at the speed at which it is heard

// What plays the score's sound from there on, with no id yet. Nothing when it is over for good.
std::optional<StartVoice> voice_for(Score score);

}  // namespace flipbook::core
