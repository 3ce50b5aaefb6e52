#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include <AL/alext.h>

#include "player/audio/device_stream.hpp"
#include "player/audio/system/pulse_default.hpp"
#include "player/platform/shared_library.hpp"

namespace flipbook::core {
namespace {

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

// Its context is current on its own thread alone.
class OpenAlStream final : public DeviceStream, OpenAlFunctions {
 public:
  explicit OpenAlStream(int rate) : rate_(rate) {}
  ~OpenAlStream() override;
  Status start();  // first

  Progress poll() override;
  std::int64_t period() const override {
    return rate_ / std::max(1, device_value(ALC_REFRESH, 50));
  }
  void queue(std::span<const float> interleaved) override;
  void play() override;
  void clear() override;
  void mute() override { alSourcef(source_, AL_GAIN, 0); }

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

Status OpenAlStream::start() {
  if (complete) {
    set_thread_context_ = reinterpret_cast<PFNALCSETTHREADCONTEXTPROC>(
        alcGetProcAddress(nullptr, "alcSetThreadContext"));
  }
  if (!set_thread_context_) {
    return Error{ErrorCode::unsupported, "", "",
                 "OpenAL Soft is not installed, so playback is silent"};
  }
  silence_alsa();
  device_ = alcOpenDevice(nullptr);
  const std::array<ALCint, 3> attributes{ALC_FREQUENCY, rate_, 0};
  if (device_) context_ = alcCreateContext(device_, attributes.data());
  if (!context_) {
    if (device_) alcCloseDevice(device_);
    return no_audio_device();
  }
  set_thread_context_(context_);
  alGenSources(1, &source_);
  needs_centre_ = alIsExtensionPresent("AL_SOFT_direct_channels_remix") == AL_FALSE;
  alSourcei(source_, AL_DIRECT_CHANNELS_SOFT, needs_centre_ ? AL_TRUE : remix_unmatched);
  // The versions that tell of a mono device add the two sides up.
  if (device_value(output_mode, 0) == mono_output) alSourcef(source_, AL_GAIN, 0.5F);
  return {};
}

int OpenAlStream::source_value(ALenum what) const {
  ALint value = 0;
  alGetSourcei(source_, what, &value);
  return value;
}

int OpenAlStream::device_value(ALCenum what, ALCint otherwise) const {
  alcGetIntegerv(device_, what, 1, &otherwise);
  return otherwise;
}

OpenAlStream::~OpenAlStream() {
  if (!context_) return;
  clear();
  alDeleteSources(1, &source_);
  alDeleteBuffers(static_cast<ALsizei>(spare_.size()), spare_.data());
  set_thread_context_(nullptr);
  alcDestroyContext(context_);
  alcCloseDevice(device_);
}

OpenAlStream::Progress OpenAlStream::poll() {
  for (int done = source_value(AL_BUFFERS_PROCESSED); done > 0; --done) {
    alSourceUnqueueBuffers(source_, 1, &spare_.emplace_back());
    queued_.erase(queued_.begin());
  }
  const int state = source_value(AL_SOURCE_STATE);
  // A lost device stops its sources. Asking it at other times could wait for a listing to end.
  Progress progress{
      .waiting = -source_value(AL_SAMPLE_OFFSET),
      .ran_dry = state == AL_STOPPED,
      .connected = state == AL_PLAYING || device_value(ALC_CONNECTED, ALC_TRUE) != ALC_FALSE};
  if (progress.ran_dry) {
    clear();
    progress.waiting = 0;
  }
  for (const Queued& each : queued_) progress.waiting += each.frames;
  return progress;
}

void OpenAlStream::queue(std::span<const float> interleaved) {
  if (spare_.empty()) alGenBuffers(1, &spare_.emplace_back());
  const ALuint buffer = spare_.back();
  spare_.pop_back();
  if (needs_centre_) add_centre(interleaved, surround_);
  const std::span<const float> samples = needs_centre_ ? surround_ : interleaved;
  alBufferData(buffer, needs_centre_ ? AL_FORMAT_51CHN32 : AL_FORMAT_STEREO_FLOAT32, samples.data(),
               static_cast<ALsizei>(samples.size_bytes()), rate_);
  alSourceQueueBuffers(source_, 1, &buffer);
  queued_.push_back({buffer, std::ssize(interleaved) / 2});
}

// A source that has run dry since the last poll is left alone: it would replay its old buffers.
void OpenAlStream::play() {
  if (!queued_.empty() && source_value(AL_SOURCE_STATE) == AL_INITIAL) alSourcePlay(source_);
}

void OpenAlStream::clear() {
  alSourceRewind(source_);
  alSourcei(source_, AL_BUFFER, 0);
  for (const Queued& each : queued_) spare_.push_back(each.buffer);
  queued_.clear();
}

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

Result<std::unique_ptr<DeviceStream>> DeviceStream::open(int rate) {
  auto stream = std::make_unique<OpenAlStream>(rate);
  if (const Status started = stream->start(); !started) return started.error();
  return {std::move(stream)};
}

}  // namespace flipbook::core
