// The game's own sound: wind, in an OpenAL context of its own, which the player leaves alone.
#pragma once

#include <AL/al.h>
#include <AL/alc.h>

class Ambience {
 public:
  Ambience();  // silent when there is no sound device
  Ambience(const Ambience&) = delete;
  Ambience& operator=(const Ambience&) = delete;
  ~Ambience();

  void update(double seconds);  // glides to the level that `ducked` asks for

  bool ducked = false;

 private:
  ALCdevice* device_;
  ALCcontext* context_ = nullptr;
  ALuint buffer_ = 0;
  ALuint source_ = 0;
};
