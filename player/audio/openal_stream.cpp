#include "player/audio/openal_stream.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <vector>

#include <AL/alext.h>

#include "player/audio/shared_library.hpp"

namespace flipbook::core {

// Each member is the function of its own name.
struct OpenAlFunctions {
  void* library = load_library({"libopenal.so.1", "libopenal.1.dylib", "soft_oal.dll"});
  bool complete = true;

  void* require(const char* name) {
    void* function = find_function(library, name);
    complete = complete && function != nullptr;
    return function;
  }

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member
#define FLIPBOOK_AL(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(require(#name))
  // NOLINTEND(bugprone-macro-parentheses)
  FLIPBOOK_AL(alcOpenDevice);
  FLIPBOOK_AL(alcCloseDevice);
  FLIPBOOK_AL(alcCreateContext);
  FLIPBOOK_AL(alcDestroyContext);
  FLIPBOOK_AL(alcGetIntegerv);
  FLIPBOOK_AL(alcGetProcAddress);
  FLIPBOOK_AL(alGenSources);
  FLIPBOOK_AL(alDeleteSources);
  FLIPBOOK_AL(alGenBuffers);
  FLIPBOOK_AL(alDeleteBuffers);
  FLIPBOOK_AL(alBufferData);
  FLIPBOOK_AL(alSourcei);
  FLIPBOOK_AL(alSourcef);
  FLIPBOOK_AL(alGetSourcei);
  FLIPBOOK_AL(alSourcePlay);
  FLIPBOOK_AL(alSourceRewind);
  FLIPBOOK_AL(alSourceQueueBuffers);
  FLIPBOOK_AL(alSourceUnqueueBuffers);
#undef FLIPBOOK_AL
};

namespace {

// With no card, ALSA prints a page of complaints. This handler is for the calling thread alone.
void silence_alsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, std::va_list);
  const auto set_handler = reinterpret_cast<Handler (*)(Handler)>(
      find_function(load_library({"libasound.so.2"}), "snd_lib_error_set_local"));
  if (set_handler)
    set_handler([](const char*, int, const char*, int, const char*, std::va_list) {});
}

Error no_sound(const std::string& reason) {
  return {ErrorCode::unsupported, "", "", reason + ", so playback is silent"};
}

}  // namespace

struct OpenAlStream::Handles : OpenAlFunctions {
  PFNALCSETTHREADCONTEXTPROC set_thread_context = nullptr;
  ALCdevice* device = nullptr;
  ALCcontext* context = nullptr;
  ALuint source = 0;
  int rate = 0;

  struct Queued {
    ALuint buffer;
    std::int64_t frames;
  };
  std::vector<Queued> queued;  // oldest first
  std::vector<ALuint> spare;

  int source_value(ALenum what) const {
    ALint value = 0;
    alGetSourcei(source, what, &value);
    return value;
  }
  int device_value(ALCenum what, ALCint otherwise) const {
    alcGetIntegerv(device, what, 1, &otherwise);
    return otherwise;
  }
};

OpenAlStream::OpenAlStream(std::unique_ptr<Handles> handles) : al_(std::move(handles)) {}

Result<std::unique_ptr<OpenAlStream>> OpenAlStream::open(int rate) {
  auto al = std::make_unique<Handles>();
  if (al->complete) {
    al->set_thread_context = reinterpret_cast<PFNALCSETTHREADCONTEXTPROC>(
        al->alcGetProcAddress(nullptr, "alcSetThreadContext"));
  }
  if (!al->set_thread_context) return no_sound("OpenAL Soft is not installed");
  silence_alsa();
  al->device = al->alcOpenDevice(nullptr);
  const std::array<ALCint, 3> attributes{ALC_FREQUENCY, rate, 0};
  if (al->device) al->context = al->alcCreateContext(al->device, attributes.data());
  if (!al->context) {
    if (al->device) al->alcCloseDevice(al->device);
    return no_sound("no audio device could be opened");
  }
  al->rate = rate;
  al->set_thread_context(al->context);
  al->alGenSources(1, &al->source);
  al->alSourcei(al->source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
  return std::unique_ptr<OpenAlStream>(new OpenAlStream(std::move(al)));
}

OpenAlStream::~OpenAlStream() {
  clear();
  al_->alDeleteSources(1, &al_->source);
  al_->alDeleteBuffers(static_cast<ALsizei>(al_->spare.size()), al_->spare.data());
  al_->set_thread_context(nullptr);
  al_->alcDestroyContext(al_->context);
  al_->alcCloseDevice(al_->device);
}

OpenAlStream::Progress OpenAlStream::poll() {
  for (int done = al_->source_value(AL_BUFFERS_PROCESSED); done > 0; --done) {
    al_->alSourceUnqueueBuffers(al_->source, 1, &al_->spare.emplace_back());
    al_->queued.erase(al_->queued.begin());
  }
  Progress progress{.waiting = -al_->source_value(AL_SAMPLE_OFFSET),
                    .ran_dry = al_->source_value(AL_SOURCE_STATE) == AL_STOPPED,
                    .connected = al_->device_value(ALC_CONNECTED, ALC_TRUE) != ALC_FALSE};
  if (progress.ran_dry) {
    clear();
    progress.waiting = 0;
  }
  for (const Handles::Queued& each : al_->queued) progress.waiting += each.frames;
  return progress;
}

std::int64_t OpenAlStream::period() const {
  return al_->rate / std::max(1, al_->device_value(ALC_REFRESH, 50));
}

void OpenAlStream::queue(std::span<const float> interleaved) {
  if (al_->spare.empty()) al_->alGenBuffers(1, &al_->spare.emplace_back());
  const ALuint buffer = al_->spare.back();
  al_->spare.pop_back();
  al_->alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, interleaved.data(),
                    static_cast<ALsizei>(interleaved.size_bytes()), al_->rate);
  al_->alSourceQueueBuffers(al_->source, 1, &buffer);
  al_->queued.push_back({buffer, std::ssize(interleaved) / 2});
}

// A source that has run dry since the last poll is left alone: it would replay its old buffers.
void OpenAlStream::play() {
  if (!al_->queued.empty() && al_->source_value(AL_SOURCE_STATE) == AL_INITIAL) {
    al_->alSourcePlay(al_->source);
  }
}

void OpenAlStream::clear() {
  al_->alSourceRewind(al_->source);
  al_->alSourcei(al_->source, AL_BUFFER, 0);
  for (const Handles::Queued& each : al_->queued) al_->spare.push_back(each.buffer);
  al_->queued.clear();
}

void OpenAlStream::mute() {
  al_->alSourcef(al_->source, AL_GAIN, 0);
}

}  // namespace flipbook::core
