#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <AL/alext.h>

#include "formats/base/error.hpp"
#include "player/platform/shared_library.hpp"

namespace flipbook::core {

// What the system offers. Asking may take as long as opening a device.
struct AudioDevices {
  std::string names;
  std::string preferred;  // changes when the default device does; empty when there is none

  bool operator==(const AudioDevices&) const = default;
};
AudioDevices list_audio_devices();
// The unique name of PulseAudio's default output, or empty where there is no such server.
std::string pulse_default_sink();

// Each member is the function of its own name.
struct OpenAlFunctions : SharedLibrary {
  OpenAlFunctions() : SharedLibrary({"libopenal.so.1", "libopenal.1.dylib", "soft_oal.dll"}) {}

  FLIPBOOK_IMPORT(alcOpenDevice);
  FLIPBOOK_IMPORT(alcCloseDevice);
  FLIPBOOK_IMPORT(alcCreateContext);
  FLIPBOOK_IMPORT(alcDestroyContext);
  FLIPBOOK_IMPORT(alcGetIntegerv);
  FLIPBOOK_IMPORT(alcGetProcAddress);
  FLIPBOOK_IMPORT(alcGetString);
  FLIPBOOK_IMPORT(alIsExtensionPresent);
  FLIPBOOK_IMPORT(alGenSources);
  FLIPBOOK_IMPORT(alDeleteSources);
  FLIPBOOK_IMPORT(alGenBuffers);
  FLIPBOOK_IMPORT(alDeleteBuffers);
  FLIPBOOK_IMPORT(alBufferData);
  FLIPBOOK_IMPORT(alSourcei);
  FLIPBOOK_IMPORT(alSourcef);
  FLIPBOOK_IMPORT(alGetSourcei);
  FLIPBOOK_IMPORT(alSourcePlay);
  FLIPBOOK_IMPORT(alSourceRewind);
  FLIPBOOK_IMPORT(alSourceQueueBuffers);
  FLIPBOOK_IMPORT(alSourceUnqueueBuffers);
};

// One queue of stereo floats on the default device. It belongs to the thread that opens it, and
// its context is current on that thread alone.
class OpenAlStream : OpenAlFunctions {
 public:
  explicit OpenAlStream(int rate) : rate_(rate) {}
  OpenAlStream(const OpenAlStream&) = delete;
  OpenAlStream& operator=(const OpenAlStream&) = delete;
  ~OpenAlStream();
  Status open();  // first

  struct Progress {
    std::int64_t waiting = 0;  // frames that the device has not taken yet
    bool ran_dry = false;      // it stopped for lack of them, and the queue is now empty
    bool connected = true;
  };
  Progress poll();

  // How many frames the device takes at a time.
  std::int64_t period() const { return rate_ / std::max(1, device_value(ALC_REFRESH, 50)); }
  void queue(std::span<const float> interleaved);
  void play();  // unless it is playing, or nothing is queued
  void clear();
  void mute() { alSourcef(source_, AL_GAIN, 0); }  // over the next period

 private:
  struct Queued {
    ALuint buffer;
    std::int64_t frames;
  };

  int source_value(ALenum what) const;
  int device_value(ALCenum what, ALCint otherwise) const;

  int rate_;
  PFNALCSETTHREADCONTEXTPROC set_thread_context_ = nullptr;
  ALCdevice* device_ = nullptr;
  ALCcontext* context_ = nullptr;
  ALuint source_ = 0;
  bool needs_centre_ = false;
  std::vector<float> surround_;
  std::vector<Queued> queued_;  // oldest first
  std::vector<ALuint> spare_;
};

}  // namespace flipbook::core
