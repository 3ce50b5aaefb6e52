// The SCENEAUDIO tokens that stand for audio tracks and the sound of sprites.
#pragma once

#include "player/timeline/timeline.hpp"

namespace flipbook::core {

inline bool is_audible_speed(double speed) {
  return speed >= min_sound_speed && speed <= max_sound_speed;
}

// Of a file that is `file_length` long.
Time heard_length(const SoundSpec& sound, Time file_length);

// Made from the exact values, since the token's text rounds them.
std::shared_ptr<const Command> scene_audio(const SoundSpec& sound, bool names_bus,
                                           Envelope envelope = {},
                                           std::shared_ptr<const Condition> when = {});

// Makes a SCENEAUDIO cue say what is left of it: from `skipped` into it until it has faded out
// after `room`, at `speed`. False when nothing is.
bool excerpt(TimedCommand& cue, Time skipped, Time room, double speed);

}  // namespace flipbook::core
