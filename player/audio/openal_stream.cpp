#include "player/audio/openal_stream.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstring>
#include <mutex>
#include <vector>

#include <AL/alext.h>

#include "player/audio/pulse_default.hpp"
#include "player/platform/shared_library.hpp"

namespace flipbook::core {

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

namespace {

// With no card, ALSA prints a page of complaints. This handler is for the calling thread alone.
void silence_alsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, std::va_list);
  const auto set_handler = reinterpret_cast<Handler (*)(Handler)>(
      SharedLibrary({"libasound.so.2"}).require("snd_lib_error_set_local"));
  if (set_handler)
    set_handler([](const char*, int, const char*, int, const char*, std::va_list) {});
}

// Stereo goes straight to the front speakers, untouched by OpenAL's panning. A mono device has only
// a centre, and an OpenAL that cannot remix drops what has no speaker. There the sound is queued as
// 5.1 with its mean in the centre, which a stereo device drops in turn.
void add_centre(std::span<const float> stereo, std::vector<float>& surround) {
  surround.clear();
  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    const float left = stereo[i], right = stereo[i + 1];
    surround.insert(surround.end(), {left, right, (left + right) / 2, 0, 0, 0});
  }
}

// From later versions of alext.h.
constexpr ALint remix_unmatched = 2;
constexpr ALCenum output_mode = 0x19AC;
constexpr ALCint mono_output = 0x1500;

}  // namespace

AudioDevices list_audio_devices() {
  const OpenAlFunctions al;
  if (!al.complete) return {};
  silence_alsa();
  AudioDevices devices;
  {
    // OpenAL has one list for the process, which each call writes afresh.
    static std::mutex one_list;
    const std::scoped_lock lock(one_list);
    const char* name = al.alcGetString(nullptr, ALC_ALL_DEVICES_SPECIFIER);
    if (name) devices.preferred = name;
    for (; name && *name != '\0'; name += std::strlen(name) + 1) (devices.names += name) += '\n';
  }
  // Devices of one name are numbered from the default on, so the list hides a change among them.
  if (devices.names.find(devices.preferred + " #2\n") != std::string::npos)
    devices.preferred += pulse_default_sink();
  return devices;
}

struct OpenAlStream::Handles : OpenAlFunctions {
  PFNALCSETTHREADCONTEXTPROC set_thread_context = nullptr;
  ALCdevice* device = nullptr;
  ALCcontext* context = nullptr;
  ALuint source = 0;
  int rate = 0;
  bool needs_centre = false;
  std::vector<float> surround;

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
  if (!al->set_thread_context) {
    return Error{ErrorCode::unsupported, "", "",
                 "OpenAL Soft is not installed, so playback is silent"};
  }
  silence_alsa();
  al->device = al->alcOpenDevice(nullptr);
  const std::array<ALCint, 3> attributes{ALC_FREQUENCY, rate, 0};
  if (al->device) al->context = al->alcCreateContext(al->device, attributes.data());
  if (!al->context) {
    if (al->device) al->alcCloseDevice(al->device);
    return Error{ErrorCode::unsupported, "", "",
                 "no audio device could be opened, so playback is silent until there is one"};
  }
  al->rate = rate;
  al->set_thread_context(al->context);
  al->alGenSources(1, &al->source);
  al->needs_centre = al->alIsExtensionPresent("AL_SOFT_direct_channels_remix") == AL_FALSE;
  al->alSourcei(al->source, AL_DIRECT_CHANNELS_SOFT, al->needs_centre ? AL_TRUE : remix_unmatched);
  // The versions that tell of a mono device add the two sides up.
  if (al->device_value(output_mode, 0) == mono_output) al->alSourcef(al->source, AL_GAIN, 0.5F);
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
  const int state = al_->source_value(AL_SOURCE_STATE);
  // A lost device stops its sources. Asking it at other times could wait for a listing to end.
  Progress progress{
      .waiting = -al_->source_value(AL_SAMPLE_OFFSET),
      .ran_dry = state == AL_STOPPED,
      .connected = state == AL_PLAYING || al_->device_value(ALC_CONNECTED, ALC_TRUE) != ALC_FALSE};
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
  if (al_->needs_centre) add_centre(interleaved, al_->surround);
  const std::span<const float> samples = al_->needs_centre ? al_->surround : interleaved;
  al_->alBufferData(buffer, al_->needs_centre ? AL_FORMAT_51CHN32 : AL_FORMAT_STEREO_FLOAT32,
                    samples.data(), static_cast<ALsizei>(samples.size_bytes()), al_->rate);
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
